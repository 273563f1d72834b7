"""A trained maneuver model, and the `Forecaster` that applies it to one moment.

Boosted trees score the maneuvers from the driver's checks. The speed effect reweights those scores,
a refinement may add trends, and a calibration turns the result into probabilities. The Gaussian
behaviours of Martin et al. give the fitness.
"""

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

_MOST = 0.999  # caps the maneuvers' total probability, so that ordinary driving keeps some
_RANKING = 0.01  # the raw score's weight in the result; it breaks ties where the curve is flat

# A refinement keeps at least this share of the odds from checks. Steady gaze on the road is
# evidence against a maneuver, but must not outweigh a thorough check.
CHECKS_FLOOR = 0.7


@dataclass(frozen=True)
class Polyline:
    """A piecewise linear calibration, from a score to the probability that a maneuver follows.

    It is constant beyond its first and last points.
    """

    scores: tuple[float, ...]
    chances: tuple[float, ...]

    def __post_init__(self) -> None:
        if not 0 < len(self.scores) == len(self.chances):
            raise ValueError("the calibration needs one chance for each score")
        if not all((np.diff([0, *values, 1]) >= 0).all() for values in (self.scores, self.chances)):
            raise ValueError("the calibration must rise, from 0 to 1 at most")

    def chance(self, scores: Floats) -> Floats:
        """Map scores from 0 to 1 to probabilities, in an array of the same shape."""
        chances: Floats = np.interp(scores, *self._line) + _RANKING * scores
        return chances

    @cached_property
    def _line(self) -> tuple[Floats, Floats]:
        return np.array(self.scores), (1 - _RANKING) * np.array(self.chances)


@dataclass(frozen=True)
class Sigmoid:
    """A calibration that is linear in log odds and scaled to `ceiling`. Older models use it."""

    slope: float
    shift: float
    ceiling: float

    def __post_init__(self) -> None:
        if not (0 < self.slope <= 10 and abs(self.shift) <= 100 and 0 < self.ceiling <= 1):
            raise ValueError("the calibration is out of range")

    def chance(self, scores: Floats) -> Floats:
        """Map scores from 0 to 1 to probabilities, in an array of the same shape."""
        raised = np.exp(self.shift) * scores**self.slope
        chances: Floats = self.ceiling * raised / (raised + abs(1 - scores) ** self.slope)
        return chances


Calibration = Polyline | Sigmoid


def calibrated(scores: Floats, calibration: Calibration | None) -> Floats:
    """Turn scores (..., labels) into probabilities. The first label gets the remainder."""
    if calibration is None:
        return scores
    chances = calibration.chance(scores)
    total = chances.T[1:].sum(axis=0)
    chances.T[1:] /= np.maximum(total / _MOST, 1)
    chances.T[0] = 1 - np.minimum(total, _MOST)
    return chances


@dataclass(frozen=True)
class Refinement:
    """Trees that read trends as well as glances, and are used when those trends are known.

    The constructor raises ValueError if the parts are inconsistent.
    """

    cues: tuple[str, ...]  # the inputs that it needs besides speed, as `Maneuver.cues` names them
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
        """Return a function from flattened dynamics and trends to the trees' input.

        The caller must check that input for NaN before it uses the trees.
        """
        features, picked = Features(self.features, mirrored), TrendFeatures(self.trends)
        return lambda flat, trends: np.concatenate((features(flat), picked(trends)), axis=-1)

    def probabilities(
        self, inputs: Floats, from_checks: Floats, order: Any = slice(None)
    ) -> Floats:
        """Refine and calibrate the scores from checks, for one moment or for rows of many.

        `order` rearranges the trees' labels into those of `from_checks`.
        """
        own = self.trees.probabilities(inputs)[..., order]
        return calibrated(combined(own, from_checks, self.odds), self.calibration)


@compiled
def combined(refined: Floats, from_checks: Floats, odds: float) -> Floats:
    """Merge a refinement's scores with those from checks; both are (..., labels).

    Each maneuver's odds are the larger of its refined odds and CHECKS_FLOOR times its odds from
    checks, multiplied by `odds`.
    """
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


@dataclass(frozen=True)
class SpeedEffect:
    """How the vehicle's speed changes the odds of every maneuver against ordinary driving.

    The factors are given at increasing speeds in m/s. They are interpolated linearly, and are
    constant beyond the ends.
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
        """Return a copy with every factor multiplied by `odds`."""
        return SpeedEffect(self.speeds, tuple(odds * factor for factor in self.factors))

    def apply(self, probabilities: Floats, speed: Floats | float) -> Floats:
        """Reweight probabilities (..., labels) by speed in m/s. A NaN speed changes nothing."""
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
    """Everything that a maneuver forecast needs. Inconsistent parts raise ValueError."""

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
    for_camera: "ManeuverModel | None" = None  # used instead when a camera estimated the zones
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
        """Return the variant for a camera's zones if that is wanted and exists, else this model."""
        return self.for_camera if from_camera and self.for_camera else self


class Answer(NamedTuple):
    """The calibrated probabilities of the labels at one moment."""

    probabilities: Floats
    threshold: float  # at which a label alarms
    cues: tuple[str, ...] = ()  # the cues of the refinement that was used, if any


def is_whole(features: Floats) -> bool:
    """Return whether every value in a vector is finite."""
    return isfinite(sum(features.tolist()))


class Forecaster:
    """Applies one model's trees, refinements and calibrations to one moment.

    With `mirrored`, for a car of the other drive side, left and right are swapped in the model's
    input and swapped back in its answer.
    """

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
        """Return the scores from checks, and the fitness, both in the order of `labels`."""
        split = len(self._model.features)
        behaviours, window = self._model.behaviours, features[split:]
        if self._trees:
            scores = self._model.trees.probabilities(features[:split])
        else:
            scores = behaviours.probabilities(window)
        return scores[self._columns], behaviours.fitness(window)[self._columns]

    def plain(self, from_checks: Floats) -> Answer:
        """Calibrate the scores from checks, without any refinement."""
        return Answer(calibrated(from_checks, self._calibration), self._threshold)

    def refined(self, from_checks: Floats, flat: Floats, trends: Floats) -> Answer:
        """Apply the first refinement whose inputs are all known, or else fall back to `plain`."""
        for refinement, read in self._refinements:
            if is_whole(inputs := read(flat, trends)):
                chances = refinement.probabilities(inputs, from_checks, self._columns)
                return Answer(chances, self._threshold_or(refinement.threshold), refinement.cues)
        return self.plain(from_checks)

    def _threshold_or(self, fitted: float) -> float:
        return fitted if self._given_threshold is None else self._given_threshold
