"""The vehicle stage's parameters. A CAN signal's timeout is in the vehicle file instead."""

from typing import Any

from pydantic import model_validator

from gaze_dynamics.core.parameters import Parameters, parameter

LIVE_RATE_HZ = 25.0  # four nodes subscribe, and none needs more
_FROM_RAV4 = "Our choice, on one minute of a RAV4"


def _timeout(default: float, report: str) -> Any:
    description = f"Autoware's {report} report is unknown once it is this old"
    return parameter(default, description, unit="s", low=0.01, high=3600)


class VehicleParameters(Parameters):
    """How Autoware's reports are read, when torque means a grip, and how often to publish."""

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
    hands_on_nm: float = parameter(
        0.6,
        "Steering torque from which the hands are on the wheel, if no signal says so directly",
        unit="N m",
        low=0.05,
        high=20,
        source=_FROM_RAV4,
    )
    hands_off_nm: float = parameter(
        0.25,
        "Steering torque under which the wheel may be free",
        unit="N m",
        low=0.01,
        high=20,
        source=_FROM_RAV4,
    )
    hands_off_s: float = parameter(
        3.0,
        "Time under `hands_off_nm` after which the hands are off the wheel",
        unit="s",
        low=0.1,
        high=60,
        source="Our choice",
    )

    @model_validator(mode="after")
    def _in_order(self) -> "VehicleParameters":
        if self.hands_off_nm > self.hands_on_nm:
            raise ValueError("hands_off_nm must not exceed hands_on_nm")
        return self
