"""What a monitor hands to its successor, so that a restart makes no driver look fresh."""

from typing import NamedTuple


class Memory(NamedTuple):
    stamp: int
    alert_causes: frozenset[str]
    drowsiness_signs: frozenset[str]
    slow_blinks: float
