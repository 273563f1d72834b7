"""The stage that forecasts maneuvers from gaze dynamics, sharpened by the vehicle's context."""

from math import isfinite, nan

import numpy as np

from gaze_dynamics.core.parameters import DriveSide
from gaze_dynamics.core.records import (
    GazeDynamics,
    LaneState,
    Maneuver,
    Side,
    Surroundings,
    VehicleState,
    Zone,
)
from gaze_dynamics.core.records.base import Floats
from gaze_dynamics.core.stage import Stage
from gaze_dynamics.core.stamps import nanoseconds
from gaze_dynamics.dynamics.alarms import alarming
from gaze_dynamics.dynamics.checks import Checks
from gaze_dynamics.dynamics.context import SIDES, Context, Cues
from gaze_dynamics.dynamics.features import Features, eyes_ahead, flatten, known_share
from gaze_dynamics.dynamics.model import ManeuverModel
from gaze_dynamics.dynamics.parameters import PredictorParameters
from gaze_dynamics.dynamics.refinement import combined
from gaze_dynamics.dynamics.sides import mirror_label, side_of
from gaze_dynamics.dynamics.speed import reweighted
from gaze_dynamics.dynamics.trends import Trends

# The rear-view mirror does not show a vehicle alongside.
_SHOWS_SIDE = {"left": (Zone.LEFT, Zone.LEFT_SHOULDER), "right": (Zone.RIGHT, Zone.RIGHT_SHOULDER)}


def _is_whole(features: Floats) -> bool:
    return isfinite(sum(features.tolist()))


class ManeuverPredictor(Stage):
    """Gives one Maneuver per GazeDynamics. The other inputs are kept for it, and answer nothing.

    In a car of the other drive side the model sees the cabin in a mirror, and its answer is
    mirrored back, so left and right stay the vehicle's.
    """

    def __init__(
        self, model: ManeuverModel, parameters: PredictorParameters, drive_side: DriveSide = "left"
    ) -> None:
        mirrored = drive_side != model.drive_side
        names = tuple(map(mirror_label, model.labels)) if mirrored else model.labels
        self.labels = model.labels if set(names) == set(model.labels) else names
        self._columns = np.array([names.index(label) for label in self.labels])
        self._sides = ("", *map(side_of, self.labels[1:]))
        self._model = model
        self._parameters = parameters
        self._features = Features(model.features + model.fitness_features, mirrored)
        trees = parameters.method == "trees"
        own = model.threshold if trees else 0.5
        self._threshold = own if parameters.threshold is None else parameters.threshold
        self._speed_effect = model.speed_effect if trees and parameters.use_speed else None
        refinements = model.refinements if trees and parameters.use_trends else ()
        self._refinements = [(each, each.reader(mirrored)) for each in refinements]
        self._calibration = model.calibration if trees else None
        self._checks, self._trends = Checks(), Trends()
        self._leftward = -1.0 if mirrored else 1.0
        self._context = Context(
            nanoseconds(parameters.context_timeout_s), parameters.drift_horizon_s
        )
        self._without_checks, _ = self._score(self._features(eyes_ahead()))
        self._warm_up()

    def _warm_up(self) -> None:
        """Run each kernel once, so that no live answer waits for the compiler."""
        self._refine(self._without_checks, eyes_ahead(), Trends().add(0, 0.0, 0.0, 0.0))

    def step(
        self, record: GazeDynamics | VehicleState | LaneState | Surroundings
    ) -> list[Maneuver]:
        if not isinstance(record, GazeDynamics):
            self._context.add(record)
            return []
        cues = self._context.at(record.stamp)
        if self._speed_effect is None:
            cues.speed = nan
        flat = flatten(record, self._checks)
        features = self._features(flat)
        known = known_share(record) >= self._parameters.min_known and _is_whole(features)
        if known:
            gaze, fitness = self._score(features)
        else:
            gaze = fitness = np.full(len(self.labels), np.nan)
        names = cues.names()
        trends = self._follow(record, cues)
        # The factors for a signal and a drift are chosen for the forecast from checks.
        declared = cues.signal or cues.drift
        start = self._without_checks if declared and not known else gaze
        if self._speed_effect and isfinite(cues.speed):
            start = self._speed_effect.apply(start, cues.speed)
            if known and not declared and (self._trends.road_seen or isfinite(cues.steering)):
                start, used = self._refine(start, flat, trends)
                names += used
        if self._calibration:
            alone = self._calibration.apply(gaze)
            gaze, start = alone, alone if start is gaze else self._calibration.apply(start)
        gaze_alarm = self._alarm(gaze)
        intended, likely = self._sharpen(start, cues)
        alarm = self._alarm(likely) if names else gaze_alarm
        return [
            Maneuver(
                stamp=record.stamp,
                frame_id=record.frame_id,
                labels=self.labels,
                probabilities=likely.astype(np.float32),
                fitness=fitness.astype(np.float32),
                alarm=alarm,
                gaze_probabilities=gaze.astype(np.float32),
                gaze_alarm=gaze_alarm,
                cues=names,
                unchecked_side=self._unchecked(record, cues, intended, (alarm, gaze_alarm)),
            )
        ]

    def _score(self, features: Floats) -> tuple[Floats, Floats]:
        """Probabilities and fitness, in the order of `labels`."""
        split = len(self._model.features)
        behaviours, window = self._model.behaviours, features[split:]
        if self._parameters.method == "trees":
            probabilities = self._model.trees.probabilities(features[:split])
        else:
            probabilities = behaviours.probabilities(window)
        return probabilities[self._columns], behaviours.fitness(window)[self._columns]

    def _follow(self, dynamics: GazeDynamics, cues: Cues) -> Floats:
        azimuth, steering = self._leftward * dynamics.road_azimuth, self._leftward * cues.steering
        return self._trends.add(dynamics.stamp, azimuth, cues.speed, steering)

    def _refine(
        self, from_checks: Floats, flat: Floats, trends: Floats
    ) -> tuple[Floats, tuple[str, ...]]:
        """The answer of the first refinement whose inputs are known, and its cues."""
        for refinement, read in self._refinements:
            if _is_whole(inputs := read(flat, trends)):
                answer = refinement.trees.probabilities(inputs)[self._columns]
                return combined(answer, from_checks, refinement.odds), refinement.cues
        return from_checks, ()

    def _alarm(self, probabilities: Floats) -> str:
        if max(probabilities.tolist()[1:]) < self._threshold:  # nearly always, and far quicker
            return ""
        column = alarming(probabilities, self._threshold)
        return self.labels[column] if column else ""

    def _sharpen(self, probabilities: Floats, cues: Cues) -> tuple[Floats, Floats]:
        """What the driver means to do, and what is likely given what stands in the way."""
        if not cues.sided:
            return probabilities, probabilities
        intent, obstacles = np.array([self._factors(side, cues) for side in self._sides]).T
        intended = reweighted(probabilities, intent)
        return intended, reweighted(intended, obstacles)

    def _factors(self, side: str, cues: Cues) -> tuple[float, float]:
        odds, intent, obstacles = self._parameters, 1.0, 1.0
        if side and cues.signal:
            intent *= odds.signal_odds if side == cues.signal else odds.opposite_signal_odds
        if side and side == cues.drift:
            intent *= odds.drift_odds
        if side in cues.solid:
            obstacles *= odds.solid_marking_odds
        if side in cues.occupied:
            obstacles *= odds.occupied_odds
        return intent, obstacles

    def _unchecked(
        self, dynamics: GazeDynamics, cues: Cues, intended: Floats, alarms: tuple[str, ...]
    ) -> Side:
        """Goes by intent, since an occupied side lowers the very forecast that should flag it."""
        if not (cues.occupied or cues.free):
            return Side.UNKNOWN
        forecast = map(side_of, (self._alarm(intended), *alarms))
        within = self._parameters.checked_within_s
        unchecked = [
            side
            for side in (cues.drift, cues.signal, *forecast)
            if side in SIDES
            and not any(dynamics.since_seen[zone] <= within for zone in _SHOWS_SIDE[side])
        ]
        for side in unchecked:
            if side in cues.occupied:
                return Side[side.upper()]
        return Side.NEITHER if set(unchecked) <= set(cues.free) else Side.UNKNOWN
