"""Decodes CAN frames, and defines the rules that turn readings into VehicleState's fields.

A reading is one signal of a DBC file, or one of Autoware's reports.
"""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from math import inf, isfinite, nan
from typing import Any

from cantools.database import DecodeError, Message

from gaze_dynamics.core.errors import InputError
from gaze_dynamics.core.records import CanFrame


@dataclass(frozen=True)
class Sum:
    """A rule for a numeric field: the sum of its readings, times `scale`, plus `offset`.

    A reading whose magnitude exceeds `limit` is a fault code, and gives NaN. `timeout` is in
    nanoseconds.
    """

    readings: tuple[str, ...]
    timeout: int
    scale: float = 1.0
    offset: float = 0.0
    limit: float = inf

    def value(self, values: Sequence[float]) -> float:
        total = sum(values) * self.scale + self.offset
        return total if isfinite(total) and max(map(abs, values)) <= self.limit else nan


@dataclass(frozen=True)
class Cases:
    """A rule for an enum field. `cases` maps each member to the readings that it requires."""

    readings: tuple[str, ...]
    timeout: int
    cases: Mapping[int, Mapping[str, Collection[float]]]

    def value(self, values: Sequence[float]) -> float:
        """Return the member whose case holds, or NaN unless exactly one does."""
        read = dict(zip(self.readings, values, strict=True))
        holding = [
            choice
            for choice, required in self.cases.items()
            if all(read[name] in allowed for name, allowed in required.items())
        ]
        return holding[0] if len(holding) == 1 else nan


Rule = Sum | Cases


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
