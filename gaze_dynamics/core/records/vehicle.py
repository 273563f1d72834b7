"""What the vehicle is doing."""

from dataclasses import dataclass
from math import nan

from gaze_dynamics.core.records.base import Choice, Record


class TurnSignal(Choice):
    UNKNOWN = 0
    OFF = 1
    LEFT = 2
    RIGHT = 3


class ControlMode(Choice):
    UNKNOWN = 0
    MANUAL = 1
    AUTOMATED = 2


@dataclass(slots=True, kw_only=True, eq=False)
class VehicleState(Record):
    speed: float = nan  # m/s, forward positive
    steering_wheel_angle: float = nan  # left positive
    turn_signal: TurnSignal = TurnSignal.UNKNOWN
    control_mode: ControlMode = ControlMode.UNKNOWN
