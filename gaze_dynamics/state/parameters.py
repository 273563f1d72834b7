"""Every number in the driver's state and readiness."""

from gaze_dynamics.core.parameters import Parameters, parameter


class StateParameters(Parameters):
    timeout_s: float = parameter(
        0.3, "Silence after which the cabin input is missing", unit="s", low=0.05, high=10
    )
