"""The stamped records that stages exchange. Units follow REP-103; NaN is a missing number."""

from gaze_dynamics.core.records.base import Record
from gaze_dynamics.core.records.dynamics import GazeDynamics, Glance, Maneuver
from gaze_dynamics.core.records.face import EyeState, Face, Tracking
from gaze_dynamics.core.records.gaze import (
    FrontStatus,
    GazeBasis,
    GazeSample,
    GazeZone,
    Zone,
    ZoneReason,
)
from gaze_dynamics.core.records.image import Frame, Intrinsics
from gaze_dynamics.core.records.vehicle import ControlMode, TurnSignal, VehicleState

__all__ = [
    "ControlMode",
    "EyeState",
    "Face",
    "Frame",
    "FrontStatus",
    "GazeBasis",
    "GazeDynamics",
    "GazeSample",
    "GazeZone",
    "Glance",
    "Intrinsics",
    "Maneuver",
    "Record",
    "Tracking",
    "TurnSignal",
    "VehicleState",
    "Zone",
    "ZoneReason",
]
