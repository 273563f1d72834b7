"""A trained maneuver model: the paper's behaviours for fitness, and trees for the alarm."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from math import isfinite
from typing import Any, NamedTuple

import numpy as np

from gaze_dynamics.core.compiled import compiled
from gaze_dynamics.core.parameters import DriveSide
from gaze_dynamics.core.records.base import Floats
from gaze_dynamics.core.trees import TreeEnsemble
from gaze_dynamics.dynamics.forecast.behaviours import Behaviours
from gaze_dynamics.dynamics.forecast.features import Features, eyes_ahead
from gaze_dynamics.dynamics.forecast.parameters import PredictorParameters
from gaze_dynamics.dynamics.forecast.sides import mirror_label
from gaze_dynamics.dynamics.trends import TrendFeatures, Trends

_MOST = 0.999  # all maneuvers together, so that ordinary driving keeps some odds
_RANKING = 0.01  # the score's own share in a chance, which keeps a level stretch rising

# Steady gaze on the road speaks against a maneuver, but must not outweigh a thorough check.
CHECKS_FLOOR = 0.7


# From the trees' scores to the chance that a maneuver follows within the horizon.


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


# Trees that see trends as well as glances, and take over when those trends are known.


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


# How the vehicle's speed changes the odds of a maneuver.


@dataclass(frozen=True)
class SpeedEffect:
    """Factors on the odds of every maneuver against ordinary driving, at rising speeds in m/s.

    They are joined by straight lines, and stay level beyond the ends.
    """

    speeds: tuple[float, ...]
    factors: tuple[float, ...]

    def __post_init__(self) -> None:
        if not 0 < len(self.speeds) == len(self.factors):
            raise ValueError("the speed effect needs one factor for each speed")
        if not (np.isfinite(self.speeds).all() and (np.diff(self.speeds) > 0).all()):
            raise ValueError("the speed effect's speeds must rise")
        if not all(1e-9 <= factor <= 1e9 for factor in self.factors):
            raise ValueError("a factor of the speed effect is out of range")

    def times(self, odds: float) -> "SpeedEffect":
        return SpeedEffect(self.speeds, tuple(odds * factor for factor in self.factors))

    def apply(self, probabilities: Floats, speed: Floats | float) -> Floats:
        """For one row of probabilities and its speed, or many. An unknown speed changes nothing."""
        weights = np.empty(probabilities.shape)
        weights.T[0] = 1.0
        weights.T[1:] = np.where(np.isfinite(speed), np.interp(speed, *self._line), 1.0)
        return reweighted(probabilities, weights)

    @cached_property
    def _line(self) -> tuple[Floats, Floats]:
        return np.array(self.speeds), np.array(self.factors)


def reweighted(probabilities: Floats, weights: Floats) -> Floats:
    """Bayes' rule, with `weights` as each label's likelihood of what was seen."""
    product = probabilities * weights
    shares: Floats = product / np.add.reduce(product, axis=-1, keepdims=True)
    return shares


@dataclass(frozen=True)
class ManeuverModel:
    """Parts that do not fit together raise ValueError."""

    labels: tuple[str, ...]  # the first is ordinary driving, which never alarms
    features: tuple[str, ...]  # the trees' input
    trees: TreeEnsemble
    fitness_features: tuple[str, ...]  # the behaviours' input
    behaviours: Behaviours
    threshold: float  # the probability at which a label alarms, from checks and speed
    drive_side: DriveSide  # of the cars that it was trained in
    speed_effect: SpeedEffect | None = None  # scaled so that the same threshold serves
    refinements: tuple[Refinement, ...] = ()  # the first whose inputs are known is used
    calibration: Calibration | None = None  # without it, the scores only rank moments
    for_camera: "ManeuverModel | None" = None  # takes over for zones that a camera estimated
    card: Mapping[str, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if len(self.labels) < 2:
            raise ValueError("a maneuver model needs at least two labels")
        if self.behaviours.means.shape != (len(self.labels), len(self.fitness_features)):
            raise ValueError("the behaviours do not match the listed features and labels")
        if any(each.trees.classes != len(self.labels) for each in self.refinements):
            raise ValueError("a refinement's trees do not match the labels")
        Features(self.features + self.fitness_features)  # refuses a name that it does not know
        if self.for_camera:
            trees = self.for_camera.trees
            if trees.classes != len(self.labels) or trees.features_needed > len(self.features):
                raise ValueError("the camera's trees do not match the listed features and labels")

    def suited_to(self, from_camera: bool) -> "ManeuverModel":
        return self.for_camera if from_camera and self.for_camera else self


# One model's trees, speed effect and calibrations, applied to one moment.


class Answer(NamedTuple):
    probabilities: Floats
    threshold: float  # at which a label alarms
    cues: tuple[str, ...] = ()  # those of the refinement that gave it


def is_whole(features: Floats) -> bool:
    return isfinite(sum(features.tolist()))


class Forecaster:
    """A `mirrored` model sees the cabin in a mirror, and its answer is mirrored back."""

    def __init__(
        self, model: ManeuverModel, parameters: PredictorParameters, mirrored: bool
    ) -> None:
        names = tuple(map(mirror_label, model.labels)) if mirrored else model.labels
        self.labels = model.labels if set(names) == set(model.labels) else names
        self._columns = np.array([names.index(label) for label in self.labels])
        self._model = model
        self._trees = trees = parameters.method == "trees"
        self._given_threshold = parameters.threshold
        self._threshold = self._threshold_or(model.threshold if trees else 0.5)
        self._calibration = model.calibration if trees else None
        refinements = model.refinements if trees and parameters.use_trends else ()
        self._refinements = [(each, each.reader(mirrored)) for each in refinements]
        self.speed_effect = model.speed_effect if trees and parameters.use_speed else None
        self.features = Features(model.features + model.fitness_features, mirrored)
        self.without_checks, _ = self.score(self.features(eyes_ahead()))
        # Each kernel runs once here, so that no live answer waits for the compiler.
        self.refined(self.without_checks, eyes_ahead(), Trends().add(0, 0.0, 0.0, 0.0))

    def score(self, features: Floats) -> tuple[Floats, Floats]:
        """The scores from checks, and the fitness, in the order of `labels`."""
        split = len(self._model.features)
        behaviours, window = self._model.behaviours, features[split:]
        if self._trees:
            scores = self._model.trees.probabilities(features[:split])
        else:
            scores = behaviours.probabilities(window)
        return scores[self._columns], behaviours.fitness(window)[self._columns]

    def plain(self, from_checks: Floats) -> Answer:
        return Answer(calibrated(from_checks, self._calibration), self._threshold)

    def refined(self, from_checks: Floats, flat: Floats, trends: Floats) -> Answer:
        """By the first refinement whose inputs are known, if there is one."""
        for refinement, read in self._refinements:
            if is_whole(inputs := read(flat, trends)):
                own = refinement.trees.probabilities(inputs)[self._columns]
                scores = combined(own, from_checks, refinement.odds)
                threshold = self._threshold_or(refinement.threshold)
                return Answer(
                    calibrated(scores, refinement.calibration), threshold, refinement.cues
                )
        return self.plain(from_checks)

    def _threshold_or(self, fitted: float) -> float:
        return fitted if self._given_threshold is None else self._given_threshold
