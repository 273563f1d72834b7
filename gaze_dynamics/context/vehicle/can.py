"""Decodes CAN frames into the readings of a vehicle's signals."""

from collections.abc import Collection, Iterable, Mapping
from typing import Any

from cantools.database import DecodeError, Message

from gaze_dynamics.context.vehicle.signals import Rule
from gaze_dynamics.core.errors import InputError
from gaze_dynamics.core.records import CanFrame


class CanDecoder:
    """Decodes the frames of some DBC messages into readings named MESSAGE.SIGNAL.

    `rules` give VehicleState's fields from those readings. `origin` names the vehicle file in
    errors. The messages in `summed` end in Toyota's checksum.
    """

    def __init__(
        self,
        messages: Iterable[Message],
        rules: Mapping[str, Rule],
        bus: str | None,
        origin: str,
        summed: Collection[str] = (),
    ) -> None:
        self.rules = rules
        self.bad_frames = 0
        self._messages = {(m.frame_id, m.is_extended_frame): m for m in messages}
        self._summed = summed
        self._bus = bus
        self._origin = origin
        self._heard_on: dict[str, str] = {}

    def read(self, frame: CanFrame) -> dict[str, float]:
        """Return a frame's readings, or none if it is irrelevant, short or corrupt.

        A frame with a multiplexer value that the DBC lacks counts as corrupt.
        """
        message = self._messages.get((frame.identifier, frame.extended))
        if message is None or not self._is_our_bus(frame.bus, message.name):
            return {}
        try:
            values: Mapping[str, Any] = message.decode_simple(frame.data, decode_choices=False)
        except DecodeError:
            self.bad_frames += 1
            return {}
        if message.name in self._summed and not _has_toyota_sum(message, frame.data):
            self.bad_frames += 1
            return {}
        return {f"{message.name}.{name}": value for name, value in values.items()}

    def _is_our_bus(self, bus: str, message: str) -> bool:
        """Filter by bus. Identifiers differ between buses, so ambiguity raises InputError."""
        if self._bus is not None:
            return bus in ("", self._bus)
        first = self._heard_on.setdefault(message, bus)
        if bus != first:
            raise InputError(
                f"{self._origin}: the identifier of {message} is on the buses {first} and {bus}; "
                f"add a line such as `bus: {first}` to say which one the DBC describes"
            )
        return True


def _has_toyota_sum(message: Message, data: bytes) -> bool:
    """Check that the last byte is the sum of the others, the identifier's bytes and the length."""
    *content, last = data[: message.length]
    total = sum(message.frame_id.to_bytes(4, "big")) + message.length + sum(content)
    return bool(total % 256 == last)
