"""The stage that forecasts maneuvers from gaze dynamics and the vehicle's context."""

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
from gaze_dynamics.dynamics.forecast.alarms import alarming
from gaze_dynamics.dynamics.forecast.context import SIDES, Context, Cues
from gaze_dynamics.dynamics.forecast.features import Checks, flatten, known_share
from gaze_dynamics.dynamics.forecast.model import Forecaster, ManeuverModel, is_whole, reweighted
from gaze_dynamics.dynamics.forecast.parameters import PredictorParameters
from gaze_dynamics.dynamics.forecast.sides import side_of
from gaze_dynamics.dynamics.trends import Trends

# The rear-view mirror does not show a vehicle alongside.
_SHOWS_SIDE = {"left": (Zone.LEFT, Zone.LEFT_SHOULDER), "right": (Zone.RIGHT, Zone.RIGHT_SHOULDER)}


class ManeuverPredictor(Stage):
    """Gives one Maneuver per GazeDynamics. Other inputs are stored as context and give no output.

    In a car whose drive side differs from the model's, the input is mirrored and the answer is
    mirrored back, so left and right are always the vehicle's.
    """

    def __init__(
        self, model: ManeuverModel, parameters: PredictorParameters, drive_side: DriveSide = "left"
    ) -> None:
        mirrored = drive_side != model.drive_side
        self._exact = Forecaster(model, parameters, mirrored)
        for_camera = model.for_camera and Forecaster(model.for_camera, parameters, mirrored)
        self._for_camera = for_camera or self._exact
        self.labels = self._exact.labels
        self._sides = ("", *map(side_of, self.labels[1:]))
        self._parameters = parameters
        self._checks, self._trends = Checks(), Trends()
        self._leftward = -1.0 if mirrored else 1.0
        self._context = Context(
            nanoseconds(parameters.context_timeout_s), parameters.drift_horizon_s
        )

    def step(
        self, record: GazeDynamics | VehicleState | LaneState | Surroundings
    ) -> list[Maneuver]:
        if not isinstance(record, GazeDynamics):
            self._context.add(record)
            return []
        forecaster, cues = self._forecaster_for(record), self._context.at(record.stamp)
        if forecaster.speed_effect is None:
            cues.speed = nan
        flat = flatten(record, self._checks)
        features = forecaster.features(flat)
        known = known_share(record) >= self._parameters.min_known and is_whole(features)
        if known:
            checks, fitness = forecaster.score(features)
        else:
            checks = fitness = np.full(len(self.labels), np.nan)
        trends = self._follow(record, cues)
        gaze = forecaster.plain(checks)
        # A turn signal or a drift bypasses the refinements, because their odds factors were chosen
        # for the forecast from checks.
        declared = cues.signal or cues.drift
        start = forecaster.without_checks if declared and not known else checks
        if forecaster.speed_effect and isfinite(cues.speed):
            start = forecaster.speed_effect.apply(start, cues.speed)
            if known and not declared and (self._trends.road_seen or isfinite(cues.steering)):
                answer = forecaster.refined(start, flat, trends)
            else:
                answer = forecaster.plain(start)
        else:
            answer = gaze if start is checks else forecaster.plain(start)
        names = cues.names() + answer.cues
        gaze_alarm = self._alarm(gaze.probabilities, gaze.threshold)
        intended, likely = self._sharpen(answer.probabilities, cues)
        alarm = self._alarm(likely, answer.threshold) if names else gaze_alarm
        intent = alarm if intended is likely else self._alarm(intended, answer.threshold)
        return [
            Maneuver(
                stamp=record.stamp,
                frame_id=record.frame_id,
                labels=self.labels,
                probabilities=likely.astype(np.float32),
                fitness=fitness.astype(np.float32),
                alarm=alarm,
                gaze_probabilities=gaze.probabilities.astype(np.float32),
                gaze_alarm=gaze_alarm,
                cues=names,
                unchecked_side=self._unchecked(record, cues, (intent, alarm, gaze_alarm)),
            )
        ]

    def _forecaster_for(self, dynamics: GazeDynamics) -> Forecaster:
        zones = self._parameters.zones
        from_camera = dynamics.frame_id if zones == "auto" else zones == "camera"
        return self._for_camera if from_camera else self._exact

    def _follow(self, dynamics: GazeDynamics, cues: Cues) -> Floats:
        azimuth, steering = self._leftward * dynamics.road_azimuth, self._leftward * cues.steering
        return self._trends.add(dynamics.stamp, azimuth, cues.speed, steering)

    def _alarm(self, probabilities: Floats, threshold: float) -> str:
        if max(probabilities.tolist()[1:]) < threshold:  # the usual case, and faster than NumPy
            return ""
        column = alarming(probabilities, threshold)
        return self.labels[column] if column else ""

    def _sharpen(self, probabilities: Floats, cues: Cues) -> tuple[Floats, Floats]:
        """Return two sets of probabilities: what the driver intends, and what is likely.

        The first applies the turn signal and the drift. The second also applies solid markings and
        occupied lanes.
        """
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

    def _unchecked(self, dynamics: GazeDynamics, cues: Cues, alarms: tuple[str, ...]) -> Side:
        """Return the occupied side that the driver is heading for without having checked it.

        `alarms` includes the alarm on intent alone, because an occupied side lowers the final
        forecast and could otherwise suppress its own warning.
        """
        if not (cues.occupied or cues.free):
            return Side.UNKNOWN
        forecast = map(side_of, alarms)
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
