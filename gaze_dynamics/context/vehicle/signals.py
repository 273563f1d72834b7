"""The rules that turn readings into VehicleState's fields. Importing this needs no CAN library.

A reading is one signal of a DBC file, or one of Autoware's reports.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from math import inf, isfinite, nan

_OVERSHOOT = 0.1  # a pedal's sensor may read a little past either end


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
class Travel(Sum):
    """A rule for a pedal, from 0 to 1. A value far outside that range is a fault, and gives NaN."""

    def value(self, values: Sequence[float]) -> float:
        travel = super().value(values)
        return min(max(travel, 0.0), 1.0) if -_OVERSHOOT <= travel <= 1 + _OVERSHOOT else nan


@dataclass(frozen=True)
class Cases:
    """A rule for an enum or a switch. `cases` maps each value to the readings that it requires."""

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
