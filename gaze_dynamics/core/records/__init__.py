"""The stamped records that stages exchange. Units follow REP-103; NaN is a missing number."""

from gaze_dynamics.core.records.base import Record
from gaze_dynamics.core.records.dynamics import GazeDynamics, Glance, Maneuver
from gaze_dynamics.core.records.eyes import EyeEvent, Movement, Pupil, SecondaryTask, TaskBasis
from gaze_dynamics.core.records.face import EyeState, Face, GazeMethod, Tracking
from gaze_dynamics.core.records.gaze import (
    FrontStatus,
    GazeBasis,
    GazeSample,
    GazeSource,
    GazeUnit,
    GazeZone,
    Zone,
    ZoneReason,
)
from gaze_dynamics.core.records.image import Frame, Intrinsics
from gaze_dynamics.core.records.lane import LaneState, Marking, Side
from gaze_dynamics.core.records.state import (
    Attention,
    Availability,
    DriverState,
    Drowsiness,
    Readiness,
    TakeoverReadiness,
    TimeSource,
)
from gaze_dynamics.core.records.surroundings import (
    Cloud,
    Objects,
    Occupancy,
    Sector,
    StaticTransforms,
    Surroundings,
    SurroundingsReason,
    Transforms,
)
from gaze_dynamics.core.records.vehicle import (
    CanFrame,
    ControlMode,
    TurnSignal,
    VehicleReport,
    VehicleState,
)

__all__ = [
    "Attention",
    "Availability",
    "CanFrame",
    "Cloud",
    "ControlMode",
    "DriverState",
    "Drowsiness",
    "EyeEvent",
    "EyeState",
    "Face",
    "Frame",
    "FrontStatus",
    "GazeBasis",
    "GazeDynamics",
    "GazeMethod",
    "GazeSample",
    "GazeSource",
    "GazeUnit",
    "GazeZone",
    "Glance",
    "Intrinsics",
    "LaneState",
    "Maneuver",
    "Marking",
    "Movement",
    "Objects",
    "Occupancy",
    "Pupil",
    "Readiness",
    "Record",
    "SecondaryTask",
    "Sector",
    "Side",
    "StaticTransforms",
    "Surroundings",
    "SurroundingsReason",
    "TakeoverReadiness",
    "TaskBasis",
    "TimeSource",
    "Tracking",
    "Transforms",
    "TurnSignal",
    "VehicleReport",
    "VehicleState",
    "Zone",
    "ZoneReason",
]
