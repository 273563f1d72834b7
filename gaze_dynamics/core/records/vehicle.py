"""What the vehicle is doing."""

from dataclasses import dataclass
from math import nan

from gaze_dynamics.core.records.base import Choice, Record, Trait


class TurnSignal(Choice):
    UNKNOWN = 0
    OFF = 1
    LEFT = 2
    RIGHT = 3


class ControlMode(Choice):
    UNKNOWN = 0
    MANUAL = 1
    AUTOMATED = 2


class Grip(Choice):
    UNKNOWN = 0
    HANDS_OFF = 1
    HANDS_ON = 2


class Belt(Choice):
    UNKNOWN = 0
    OPEN = 1
    FASTENED = 2


@dataclass(slots=True, kw_only=True, eq=False)
class VehicleState(Record):
    """What the vehicle is doing. The angle is in radians, and an unknown number is NaN."""

    traits = Trait.BUSY

    speed: float = nan  # m/s, forward positive
    steering_wheel_angle: float = nan  # left positive
    turn_signal: TurnSignal = TurnSignal.UNKNOWN
    control_mode: ControlMode = ControlMode.UNKNOWN
    steering_torque: float = nan  # the driver's, in N m, left positive
    grip: Grip = Grip.UNKNOWN
    accelerator: float = nan  # 0 to 1: how far the driver presses the pedal
    brake: float = nan
    belt: Belt = Belt.UNKNOWN


@dataclass(slots=True, kw_only=True, eq=False)
class CanFrame(Record):
    """A classic or FD data frame; it travels as the standard CAN types."""

    traits = Trait.BUSY | Trait.REPEATS_STAMPS

    identifier: int
    extended: bool
    data: bytes
    bus: str = ""  # its name in a log; empty on a topic, which carries only one bus


@dataclass(slots=True, kw_only=True, eq=False)
class VehicleReport(Record):
    """One of Autoware's reports: a single signal, in SI units or as a choice's number."""

    signal: str  # speed, tyre_angle, turn_signal or control_mode
    value: float
