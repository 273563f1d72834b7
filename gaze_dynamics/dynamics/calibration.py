"""From the trees' scores to the chance that a maneuver follows within the horizon."""

from dataclasses import dataclass

import numpy as np

from gaze_dynamics.core.records.base import Floats

_MOST = 0.999  # all maneuvers together, so that ordinary driving keeps some odds


@dataclass(frozen=True)
class Calibration:
    """A rising curve: a straight line between log odds, scaled to end at `ceiling`."""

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

    def apply(self, scores: Floats) -> Floats:
        """For one row of scores or many. The first label gets what the maneuvers leave."""
        chances = self.chance(scores)
        total = chances.T[1:].sum(axis=0)
        chances.T[1:] /= np.maximum(total / _MOST, 1)
        chances.T[0] = 1 - np.minimum(total, _MOST)
        return chances
