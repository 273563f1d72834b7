"""Picks a vehicle's signals out of CAN frames."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from math import inf, isfinite, nan
from typing import Any

from cantools.database import DecodeError, Message

from gaze_dynamics.core.errors import InputError
from gaze_dynamics.core.records import CanFrame

# How a field of VehicleState follows from readings: a DBC's signals, or Autoware's reports.


@dataclass(frozen=True)
class Sum:
    """A number. A reading beyond `limit`, of either sign, is a fault code."""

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
    """A choice's number. Each case lists, for some readings, the values that it requires."""

    readings: tuple[str, ...]
    timeout: int
    cases: Mapping[int, Mapping[str, Collection[float]]]

    def value(self, values: Sequence[float]) -> float:
        """Unknown unless exactly one case holds."""
        read = dict(zip(self.readings, values, strict=True))
        holding = [
            choice
            for choice, required in self.cases.items()
            if all(read[name] in allowed for name, allowed in required.items())
        ]
        return holding[0] if len(holding) == 1 else nan


Rule = Sum | Cases


class CanDecoder:
    """`rules` give VehicleState's fields from readings named MESSAGE.SIGNAL.

    `origin` names the vehicle file in errors. The `summed` messages end in Toyota's checksum.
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
        """Nothing for a frame of no interest, a short or corrupt one, or one of an unknown page."""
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
        """An identifier means something else on each bus, and only the user knows which is ours."""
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
    """Its last byte is the sum of the others, the identifier's bytes and the length."""
    *content, last = data[: message.length]
    total = sum(message.frame_id.to_bytes(4, "big")) + message.length + sum(content)
    return bool(total % 256 == last)
