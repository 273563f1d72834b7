"""The vehicle stage's parameters. A CAN signal's timeout is in the vehicle file instead."""

from typing import Any

from gaze_dynamics.core.parameters import Parameters, parameter

LIVE_RATE_HZ = 25.0  # four nodes subscribe, and none needs more


def _timeout(default: float, report: str) -> Any:
    description = f"Autoware's {report} report is unknown once it is this old"
    return parameter(default, description, unit="s", low=0.01, high=3600)


class VehicleParameters(Parameters):
    """How Autoware's reports are read, and how often the state is given."""

    steering_ratio: float = parameter(
        15.0,
        "Steering wheel angle over tyre angle, for Autoware's steering report",
        low=1,
        high=50,
        source="Typical of a passenger car",
    )
    speed_timeout_s: float = _timeout(0.5, "velocity")
    steering_timeout_s: float = _timeout(0.5, "steering")
    turn_signal_timeout_s: float = _timeout(2.0, "turn indicator")
    control_mode_timeout_s: float = _timeout(2.0, "control mode")
    max_rate_hz: float | None = parameter(
        None,
        "Highest rate of states that only update a number; unset gives one for each reading of "
        f"speed or steering offline, and {LIVE_RATE_HZ:g} in a node",
        unit="Hz",
        low=10,
        high=10_000,
    )
