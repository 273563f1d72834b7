"""The numbers behind the drowsiness level."""

from gaze_dynamics.core.parameters import Parameters, parameter

_FITTED = "Fitted on the data of Massoz et al. 2018"
_CHOSEN = "Our choice, on the data of Massoz et al. 2018"


class DrowsinessParameters(Parameters):
    slow_blink_from_s: float = parameter(
        0.4, "A longer blink begins to count as slow", unit="s", low=0.1, high=2, source=_CHOSEN
    )
    slow_blink_memory_s: float = parameter(
        120.0,
        "Time with visible eyes in which a slow blink fades to 37%",
        unit="s",
        low=5,
        high=3600,
        source=_CHOSEN,
    )
    drowsy_blinks: float = parameter(
        2.01, "Count of slow blinks that is drowsy", low=0.1, high=1000, source=_FITTED
    )
    drowsy_yawns: int = parameter(
        6,
        "Yawns within `yawn_window_s` that are drowsy with no slow blink; fewer count in part",
        low=1,
        high=100,
        source="Our choice",
    )
