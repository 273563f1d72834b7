"""One model's trees, speed effect and calibrations, applied to one moment."""

from math import isfinite
from typing import NamedTuple

import numpy as np

from gaze_dynamics.core.records.base import Floats
from gaze_dynamics.dynamics.calibration import calibrated
from gaze_dynamics.dynamics.forecast.features import Features, eyes_ahead
from gaze_dynamics.dynamics.forecast.model import ManeuverModel
from gaze_dynamics.dynamics.forecast.parameters import PredictorParameters
from gaze_dynamics.dynamics.forecast.sides import mirror_label
from gaze_dynamics.dynamics.refinement import combined
from gaze_dynamics.dynamics.trends import Trends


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
