"""From the trees' scores to the chance that a maneuver follows within the horizon."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gaze_dynamics.core.records.base import Floats

_MOST = 0.999  # all maneuvers together, so that ordinary driving keeps some odds
_RANKING = 0.01  # the score's own share in a chance, which keeps a level stretch rising


@dataclass(frozen=True)
class Polyline:
    """Chances at rising scores, joined by straight lines. They stay level beyond the ends."""

    scores: tuple[float, ...]
    chances: tuple[float, ...]

    def __post_init__(self) -> None:
        if not 0 < len(self.scores) == len(self.chances):
            raise ValueError("the calibration needs one chance for each score")
        if not all((np.diff([0, *values, 1]) >= 0).all() for values in (self.scores, self.chances)):
            raise ValueError("the calibration must rise, from 0 to 1 at most")

    def chance(self, scores: Floats) -> Floats:
        chances: Floats = np.interp(scores, *self._line) + _RANKING * scores
        return chances

    @cached_property
    def _line(self) -> tuple[Floats, Floats]:
        return np.array(self.scores), (1 - _RANKING) * np.array(self.chances)


@dataclass(frozen=True)
class Sigmoid:
    """A straight line between log odds, scaled to end at `ceiling`. Older models hold one."""

    slope: float
    shift: float
    ceiling: float

    def __post_init__(self) -> None:
        if not (0 < self.slope <= 10 and abs(self.shift) <= 100 and 0 < self.ceiling <= 1):
            raise ValueError("the calibration is out of range")

    def chance(self, scores: Floats) -> Floats:
        raised = np.exp(self.shift) * scores**self.slope
        chances: Floats = self.ceiling * raised / (raised + abs(1 - scores) ** self.slope)
        return chances


Calibration = Polyline | Sigmoid


def calibrated(scores: Floats, calibration: Calibration | None) -> Floats:
    """For one row of scores or many. The first label gets what the maneuvers leave."""
    if calibration is None:
        return scores
    chances = calibration.chance(scores)
    total = chances.T[1:].sum(axis=0)
    chances.T[1:] /= np.maximum(total / _MOST, 1)
    chances.T[0] = 1 - np.minimum(total, _MOST)
    return chances
