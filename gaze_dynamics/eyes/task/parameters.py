"""The secondary task stage's settings."""

from typing import Literal

from gaze_dynamics.core.parameters import Parameters, parameter

_OURS = "Our choice"


class TaskParameters(Parameters):
    # Eye movements
    sure_probability: float = parameter(
        0.8,
        "Probability that a label needs to be reported. If only all tasks together reach it, the "
        "task is visual_task, and otherwise it is unknown",
        low=0,
        high=1,
        source=_OURS,
    )
    contrary_probability: float = parameter(
        0.9,
        "Task probability that is needed to start a task while the zones show the eyes on the road",
        low=0,
        high=1,
        source=_OURS,
    )
    timeout_s: float = parameter(
        5.0,
        "Eye movements are no longer used after this long without an eye event",
        unit="s",
        low=1,
        high=60,
        source=_OURS,
    )

    # Zones
    hand_task_s: float = parameter(
        3.0,
        "Time with a hand at the head from which that is a task",
        unit="s",
        low=0.1,
        high=600,
        source="Euro NCAP's long distraction",
    )
    zone_window_s: float = parameter(
        10.0,
        "Window over which the task is estimated from zones",
        unit="s",
        low=2,
        high=600,
        source=_OURS,
    )
    visual_share: float = parameter(
        0.5,
        "Share of the zone window spent on the centre stack, the lap or elsewhere inside the cabin "
        "at which a visual task starts",
        low=0.05,
        high=1,
        source=_OURS,
    )

    # Control glances
    correct_by_control_glances: bool = parameter(
        True,
        "Whether control glances change the task from none or unknown to watching",
        source="Braunagel et al., 4.3",
    )
    display: Literal["center_stack", "lap", "speedometer"] = parameter(
        "center_stack", "The zone where films are shown", source="Braunagel et al., 4.1"
    )
    control_window_s: float = parameter(
        120.0,
        "Window in which control glances are sought",
        unit="s",
        low=10,
        high=600,
        source="Braunagel et al., 4.3",
    )
    control_glance_s: float = parameter(
        2.0,
        "Longest control glance; a longer look at the road ends the task",
        unit="s",
        low=0.3,
        high=10,
        source="Euro NCAP: ends a distraction",
    )
    direction_tolerance_deg: float = parameter(
        25.0,
        "How far a control glance may deviate from the direction from display to road",
        unit="deg",
        low=1,
        high=90,
        source=_OURS,
    )
    cluster_radius: float = parameter(
        0.2,
        "DBSCAN's eps, as a share of the distance from display to road",
        low=0.01,
        high=1,
        source=_OURS,
    )
    cluster_saccades: int = parameter(
        3, "DBSCAN's minimum number of points in a cluster", low=2, high=100, source=_OURS
    )
