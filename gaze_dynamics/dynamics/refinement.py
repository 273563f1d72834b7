"""Trees that see trends as well as glances, and take over when those trends are known."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from gaze_dynamics.core.compiled import compiled
from gaze_dynamics.core.records.base import Floats
from gaze_dynamics.core.trees import TreeEnsemble
from gaze_dynamics.dynamics.calibration import Calibration
from gaze_dynamics.dynamics.forecast.features import Features
from gaze_dynamics.dynamics.trends import TrendFeatures

# Steady gaze on the road speaks against a maneuver, but must not outweigh a thorough check.
CHECKS_FLOOR = 0.7


@dataclass(frozen=True)
class Refinement:
    """Parts that do not fit together raise ValueError."""

    cues: tuple[str, ...]  # what it needs beside speed, as `Maneuver.cues` names it
    features: tuple[str, ...]
    trends: tuple[str, ...]  # the trees' input is the features, then these
    trees: TreeEnsemble
    odds: float = 1.0  # a factor on every maneuver's odds
    threshold: float = 1.0  # this and the calibration replace the model's
    calibration: Calibration | None = None

    def __post_init__(self) -> None:
        if not self.features or self.trees.features_needed > len(self.features + self.trends):
            raise ValueError("a refinement's trees do not match its features")
        if not 1e-9 <= self.odds <= 1e9:
            raise ValueError("a refinement's odds are out of range")
        self.reader()  # refuses a name that it does not know

    def reader(self, mirrored: bool = False) -> Callable[[Floats, Floats], Floats]:
        """Gives the trees' input from flattened dynamics and trends; it must hold no NaN."""
        features, picked = Features(self.features, mirrored), TrendFeatures(self.trends)
        return lambda flat, trends: np.concatenate((features(flat), picked(trends)), axis=-1)


@compiled
def combined(refined: Floats, from_checks: Floats, odds: float) -> Floats:
    """Each maneuver's odds are the refined ones, or most of those from checks if that is more."""
    if refined.shape != from_checks.shape:
        raise ValueError("the two forecasts differ in shape")
    shares, shape = refined.copy(), (-1, refined.shape[-1])
    rows, checks = shares.reshape(shape), from_checks.copy().reshape(shape)
    for row, weights in enumerate(rows):
        for label in range(1, len(weights)):
            floor = CHECKS_FLOOR * checks[row, label] * weights[0]
            weights[label] = odds * np.maximum(weights[label] * checks[row, 0], floor)
        weights[0] *= checks[row, 0]
        weights /= weights.sum()
    return shares
