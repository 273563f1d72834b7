"""Every number in the driver's state and readiness."""

from typing import Any

from gaze_dynamics.core.parameters import Parameters, parameter

_FITTED = "Fitted on the data of Massoz et al. 2018"
_CHOSEN = "Our choice, on the data of Massoz et al. 2018"

KMH = 3.6  # in one m/s
_NCAP = "Euro NCAP"
_ATTEND = "AttenD, Kircher and Ahlström 2009"
_R157 = "UN R157"
_ZHANG = "Zhang et al. 2019"
_MERAT = "Merat et al. 2014"
_PETERMANN = "Petermann-Stock et al. 2013"
_OURS = "Our choice"


class DrowsinessParameters(Parameters):
    """The numbers behind the drowsiness level."""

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


def _seconds(default: float, text: str, source: str, low: float = 0.05, high: float = 600) -> Any:
    return parameter(default, text, unit="s", low=low, high=high, source=source)


def _count(default: int, text: str) -> Any:
    return parameter(default, text, low=1, high=100, source=_OURS)


class StateParameters(DrowsinessParameters):
    # Inputs
    timeout_s: float = _seconds(0.3, "Silence after which the cabin is missing", _OURS, high=10)
    context_timeout_s: float = _seconds(1.0, "Age at which an optional input is missing", _OURS)
    flicker_s: float = _seconds(0.25, "A shorter look ends no glance or closure", _OURS, high=1)
    bridge_s: float = _seconds(0.5, "Loss of tracking through which a glance counts on", _OURS)
    no_driver_s: float = _seconds(1.0, "Time without a face that means an empty seat", _R157)
    degraded_s: float = _seconds(
        5.0, "Time without visible eyes that means degraded sensing", f"{_NCAP}: within 10 s"
    )
    life_s: float = _seconds(15.0, "How long a sign of life in the pictures holds", _OURS)
    unseen_s: float = _seconds(
        9.0, "Time without the driver, or their eyes, that alerts", f"{_NCAP}: within 10 s"
    )
    unseen_long_s: float = _seconds(15.0, "The same for level 2, in a car known to move", _OURS)
    left_seat_s: float = _seconds(
        60.0, "Time without the driver after which they have left, unless the car moves", _OURS
    )

    # Distraction
    long_glance_s: float = _seconds(3.0, "One look away that is a distraction", _NCAP)
    check_s: float = _seconds(
        2.0, "From here a look at a mirror, shoulder or the speedometer is a stare", "NHTSA 2013"
    )
    check_chain_s: float = _seconds(
        4.0, "Longest run of checks, or look through a side windshield", _NCAP
    )
    bend_steering_deg: float = parameter(
        20.0,
        "Steering wheel angle from which the windshield on that side is the road",
        unit="deg",
        low=1,
        high=720,
        source=_OURS,
    )
    check_weight: float = parameter(
        1.0, "Share of a check that counts as time sharing", low=0, high=1, source=_NCAP
    )
    time_sharing_s: float = _seconds(10.0, "Sum of looks away that is a distraction", _NCAP)
    time_sharing_window_s: float = _seconds(30.0, "Window of that sum, and of lap looks", _NCAP)
    time_sharing_reset_s: float = _seconds(2.0, "Time on the road that restarts the sum", _NCAP)
    buffer_s: float = _seconds(2.0, "Size of the attention buffer", _ATTEND)
    buffer_latency_s: float = _seconds(0.1, "Time on the road before it refills", _ATTEND, low=0)
    buffer_grace_s: float = _seconds(1.0, "Time in a check before it drains", _ATTEND, low=0)
    lap_look_s: float = _seconds(0.5, "Shortest look at the lap that counts", _OURS)
    lap_looks: int = _count(3, "Looks at the lap within the window that suggest a phone")
    lap_hold_s: float = _seconds(5.0, "How long that holds after the last one", _OURS)

    # Drowsiness
    blink_s: float = _seconds(0.5, "Longest closure that is a blink", _OURS, high=1)
    microsleep_s: float = _seconds(1.0, "Closure that is a microsleep", _NCAP)
    sleep_s: float = _seconds(3.0, "Closure that is sleep", _NCAP)
    unresponsive_s: float = _seconds(6.0, "Closure that is unresponsiveness", _NCAP)
    perclos_window_s: float = _seconds(
        60.0, "Time with visible eyes behind PERCLOS and the blink duration", "PERCLOS P80", low=5
    )
    perclos_limit: float = parameter(
        0.15, "PERCLOS that is drowsy", low=0.01, high=1, source="Common use: 0.10 to 0.15"
    )
    closures_window_s: float = _seconds(10.0, "Window in which short closures are summed", _OURS)
    closures_limit: float = parameter(
        0.35, "Their share of it that is drowsy", low=0.05, high=1, source=_OURS
    )
    yawn_opening: float = parameter(
        0.3, "Gap between the lips in a yawn, over the mouth's width", low=0.1, high=3, source=_OURS
    )
    yawn_peak: float = parameter(0.5, "The gap that it must reach", low=0.1, high=3, source=_OURS)
    yawn_s: float = _seconds(1.2, "Shortest yawn", _OURS)
    longest_yawn_s: float = _seconds(10.0, "A mouth open for longer excuses no closure", _OURS)
    yawn_closure_s: float = _seconds(4.0, "Longest closure that a yawn excuses", _OURS, low=0)
    yawn_window_s: float = _seconds(300.0, "Window in which yawns are counted", _OURS, high=3600)
    drowsy_hold_s: float = _seconds(10.0, "How long drowsiness outlasts its signs", _OURS)

    # Alerts
    alert_speed_kmh: float = parameter(
        20.0, "No alert starts below this known speed", unit="km/h", low=0, high=300, source=_NCAP
    )
    drowsy_speed_kmh: float = parameter(
        50.0, "The same for drowsiness without sleep", unit="km/h", low=0, high=300, source=_NCAP
    )
    alert_hold_s: float = _seconds(2.0, "Time on the road that ends an alert", _NCAP)
    unanswered_s: float = _seconds(3.0, "Looking away after an alert that is unresponsive", _NCAP)
    notice_s: float = _seconds(5.0, "How long a warning of drowsiness or hidden eyes sounds", _OURS)
    notice_rest_s: float = _seconds(300.0, "How long it then rests", _OURS, low=0, high=3600)
    alert_under_automation: bool = parameter(
        True, "Whether looking away alerts while the car drives itself", source=_OURS
    )
    alert_on_empty_buffer: bool = parameter(
        False, "Whether an empty attention buffer alerts by itself", source=_OURS
    )

    # Readiness
    settle_s: float = _seconds(2.0, "Time with visible eyes before the driver is ready", _OURS)
    road_look_s: float = _seconds(2.0, "A ready driver has seen the road within this", _ATTEND)
    after_task_s: float = _seconds(2.0, "Time on the road before a task stops counting", _NCAP)
    after_unchecked_task_s: float = _seconds(4.0, "The same without a recent control glance", _OURS)
    after_unwatched_task_s: float = _seconds(
        30.0, "The same for a task in front of the road, if eye movements are lost", _OURS
    )
    control_glance_lately_s: float = _seconds(15.0, "A control glance within this is recent", _OURS)
    mirror_look_s: float = _seconds(5.0, "A mirror or blind spot seen within this is known", _OURS)
    availability_window_s: float = _seconds(30.0, "Window for two activities", _R157)
    valid_s: float = _seconds(0.3, "How long a readiness message holds", _OURS, low=0.1, high=2)
    waking_s: float = _seconds(30.0, "How long after any sleep a drowsy time is given", _OURS)
    attentive_time_s: float = _seconds(2.72, "Takeover time when attentive", f"{_ZHANG}: mean")
    attentive_bound_s: float = _seconds(10.0, "Its 95% bound", _PETERMANN)
    distracted_time_s: float = _seconds(
        4.05, "Takeover time when distracted", f"{_ZHANG}: mean, plus a device in the hand"
    )
    distracted_bound_s: float = _seconds(15.0, "Its 95% bound", _MERAT, low=10)
    drowsy_time_s: float = _seconds(
        3.91, "Takeover time when drowsy", f"{_ZHANG}: mean, plus closed eyes"
    )
    drowsy_bound_s: float = _seconds(15.0, "Its 95% bound", _MERAT, low=10)
    asleep_time_s: float = _seconds(15.0, "Takeover time when asleep or unresponsive", _OURS)
    asleep_bound_s: float = _seconds(
        40.0, "Its 95% bound", f"{_OURS}, from the time to stable control in {_MERAT}", low=10
    )
    least_fitted_bound_s: float = _seconds(
        10.0, "A fitted bound is raised to this unless the driver is attentive", _PETERMANN
    )
