"""The stage that forecasts maneuvers from gaze dynamics."""

import numpy as np

from gaze_dynamics.core.parameters import DriveSide, Parameters, parameter
from gaze_dynamics.core.records import GazeDynamics, LaneState, Maneuver, Surroundings, VehicleState
from gaze_dynamics.core.stage import Stage
from gaze_dynamics.dynamics.alarms import alarming
from gaze_dynamics.dynamics.features import Features, flatten, known_share
from gaze_dynamics.dynamics.model import ManeuverModel
from gaze_dynamics.dynamics.sides import mirror_label


class PredictorParameters(Parameters):
    """When to forecast, and when to alarm."""

    threshold: float | None = parameter(
        None,
        "Probability at which a maneuver alarms; unset means the model's own, which in the "
        "shipped model is set for 20 false alarms an hour",
        low=0,
        high=1,
    )
    min_known: float = parameter(
        0.3, "Share of the window that must hold known gaze; with less, no forecast", low=0, high=1
    )


class ManeuverPredictor(Stage):
    """Gives one Maneuver per GazeDynamics, and keeps no state.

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
        self._names = names  # of the model's columns
        self._model = model
        self._features = Features(model.features + model.fitness_features, mirrored)
        self._min_known = parameters.min_known
        self._threshold = model.threshold if parameters.threshold is None else parameters.threshold

    def step(
        self, record: GazeDynamics | VehicleState | LaneState | Surroundings
    ) -> list[Maneuver]:
        if not isinstance(record, GazeDynamics):
            return []
        forecast = Maneuver(stamp=record.stamp, frame_id=record.frame_id, labels=self.labels)
        features = self._features(flatten(record))
        if not (known_share(record) >= self._min_known and np.isfinite(features).all()):
            forecast.probabilities = forecast.fitness = np.full(len(self.labels), np.nan, "f4")
            forecast.gaze_probabilities = forecast.probabilities
            return [forecast]
        split = len(self._model.features)
        probabilities = self._model.trees.probabilities(features[:split])
        fitness = self._model.behaviours.fitness(features[split:])
        forecast.probabilities = probabilities[self._columns].astype(np.float32)
        forecast.fitness = fitness[self._columns].astype(np.float32)
        if column := alarming(probabilities, self._threshold):
            forecast.alarm = self._names[column]
        forecast.gaze_probabilities, forecast.gaze_alarm = forecast.probabilities, forecast.alarm
        return [forecast]
