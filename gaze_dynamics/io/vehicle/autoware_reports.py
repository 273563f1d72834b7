"""Autoware's four vehicle reports. They are duck-typed, so rclpy's and rosbags' both serve."""

from collections.abc import Callable
from typing import Any

from gaze_dynamics.core.records import ControlMode, TurnSignal, VehicleReport
from gaze_dynamics.io.messages.convert import nanoseconds_of

_TURN_SIGNALS = {1: TurnSignal.OFF, 2: TurnSignal.LEFT, 3: TurnSignal.RIGHT}
# With only the steering or only the speed automated, a person still drives. That stays unknown,
# which neither confirms Front nor excuses looking away.
_CONTROL_MODES = {1: ControlMode.AUTOMATED, 4: ControlMode.MANUAL}


def velocity(message: Any) -> VehicleReport:
    return _report(message.header.stamp, "speed", message.longitudinal_velocity)


def steering(message: Any) -> VehicleReport:
    return _report(message.stamp, "tyre_angle", message.steering_tire_angle)


def turn_indicators(message: Any) -> VehicleReport:
    signal = _TURN_SIGNALS.get(message.report, TurnSignal.UNKNOWN)
    return _report(message.stamp, "turn_signal", signal)


def control_mode(message: Any) -> VehicleReport:
    mode = _CONTROL_MODES.get(message.mode, ControlMode.UNKNOWN)
    return _report(message.stamp, "control_mode", mode)


def _report(time: Any, signal: str, value: float) -> VehicleReport:
    return VehicleReport(stamp=nanoseconds_of(time), signal=signal, value=float(value))


DECODERS: dict[str, Callable[[Any], VehicleReport | None]] = {
    "autoware_vehicle_msgs/msg/VelocityReport": velocity,
    "autoware_vehicle_msgs/msg/SteeringReport": steering,
    "autoware_vehicle_msgs/msg/TurnIndicatorsReport": turn_indicators,
    "autoware_vehicle_msgs/msg/ControlModeReport": control_mode,
}
