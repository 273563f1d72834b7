"""A trained maneuver model: the paper's behaviours for fitness, and trees for the alarm."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from gaze_dynamics.core.parameters import DriveSide
from gaze_dynamics.core.trees import TreeEnsemble
from gaze_dynamics.dynamics.calibration import Calibration
from gaze_dynamics.dynamics.forecast.behaviours import Behaviours
from gaze_dynamics.dynamics.forecast.features import Features
from gaze_dynamics.dynamics.refinement import Refinement
from gaze_dynamics.dynamics.speed import SpeedEffect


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
