"""The settings for the driver's state, the alerts and takeover readiness."""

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
        0.4,
        "Duration from which a blink starts to count as slow",
        unit="s",
        low=0.1,
        high=2,
        source=_CHOSEN,
    )
    slow_blink_memory_s: float = parameter(
        120.0,
        "Time with visible eyes in which the count of slow blinks decays to 37%",
        unit="s",
        low=5,
        high=3600,
        source=_CHOSEN,
    )
    drowsy_blinks: float = parameter(
        2.01,
        "Count of slow blinks from which the driver is drowsy",
        low=0.1,
        high=1000,
        source=_FITTED,
    )
    drowsy_yawns: int = parameter(
        6,
        "Yawns within `yawn_window_s` that alone mean drowsiness; fewer count in proportion",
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
    timeout_s: float = _seconds(
        0.3, "Time without a gaze zone after which the cabin input is missing", _OURS, high=10
    )
    context_timeout_s: float = _seconds(1.0, "Age at which an optional input is missing", _OURS)
    flicker_s: float = _seconds(
        0.25,
        "Debounce time: a shorter interruption does not end a look away or a closure",
        _OURS,
        high=1,
    )
    bridge_s: float = _seconds(
        0.5, "Longest loss of tracking that the look-away and closure timers bridge", _OURS
    )
    no_driver_s: float = _seconds(1.0, "Time without a face that means an empty seat", _R157)
    degraded_s: float = _seconds(
        5.0, "Time without visible eyes that means degraded sensing", f"{_NCAP}: within 10 s"
    )
    life_s: float = _seconds(
        15.0, "Time without a sign of life after which the face may be only a picture", _OURS
    )
    unseen_s: float = _seconds(
        9.0,
        "Time without seeing the driver, or their eyes, before an alert",
        f"{_NCAP}: within 10 s",
    )
    unseen_long_s: float = _seconds(
        15.0,
        "Time without seeing the driver before a level 2 alert, if the car is known to move",
        _OURS,
    )
    left_seat_s: float = _seconds(
        60.0,
        "Time unseen after which the driver is taken to have left, unless the car moves",
        _OURS,
    )

    # Distraction
    long_glance_s: float = _seconds(
        3.0, "Duration from which one look away is a long distraction", _NCAP
    )
    check_s: float = _seconds(
        2.0,
        "Longest look at a mirror, shoulder or the speedometer that counts as a check",
        "NHTSA 2013",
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
    time_sharing_s: float = _seconds(
        10.0, "Total time looking away, within the window, that is a short distraction", _NCAP
    )
    time_sharing_window_s: float = _seconds(
        30.0, "Window in which looks away are summed and looks at the lap are counted", _NCAP
    )
    time_sharing_reset_s: float = _seconds(
        2.0, "Time on the road that resets the sum of looks away", _NCAP
    )
    buffer_s: float = _seconds(2.0, "Size of the attention buffer", _ATTEND)
    buffer_latency_s: float = _seconds(
        0.1, "Time on the road before the attention buffer refills", _ATTEND, low=0
    )
    buffer_grace_s: float = _seconds(
        1.0, "Time in a check before the attention buffer drains", _ATTEND, low=0
    )
    lap_look_s: float = _seconds(0.5, "Shortest look at the lap that counts", _OURS)
    lap_looks: int = _count(3, "Looks at the lap within the window that suggest a phone")
    lap_hold_s: float = _seconds(
        5.0, "How long `repeated_lap_looks` holds after the last look at the lap", _OURS
    )

    # Drowsiness
    blink_s: float = _seconds(0.5, "Longest closure that is a blink", _OURS, high=1)
    microsleep_s: float = _seconds(1.0, "Duration from which shut eyes are a microsleep", _NCAP)
    sleep_s: float = _seconds(3.0, "Duration from which shut eyes are sleep", _NCAP)
    unresponsive_s: float = _seconds(
        6.0, "Duration from which shut eyes mean an unresponsive driver", _NCAP
    )
    perclos_window_s: float = _seconds(
        60.0,
        "Window for PERCLOS and the mean blink duration, in time with visible eyes",
        "PERCLOS P80",
        low=5,
    )
    perclos_limit: float = parameter(
        0.15,
        "PERCLOS from which the driver is drowsy",
        low=0.01,
        high=1,
        source="Common use: 0.10 to 0.15",
    )
    closures_window_s: float = _seconds(10.0, "Window in which short closures are summed", _OURS)
    closures_limit: float = parameter(
        0.35,
        "Share of `closures_window_s` in short closures from which the driver is drowsy",
        low=0.05,
        high=1,
        source=_OURS,
    )
    yawn_opening: float = parameter(
        0.3, "Gap between the lips in a yawn, over the mouth's width", low=0.1, high=3, source=_OURS
    )
    yawn_peak: float = parameter(
        0.5,
        "Gap between the lips that a yawn must reach at its widest",
        low=0.1,
        high=3,
        source=_OURS,
    )
    yawn_s: float = _seconds(1.2, "Shortest yawn", _OURS)
    longest_yawn_s: float = _seconds(
        10.0, "Longest time for which an open mouth counts as a yawn that excuses shut eyes", _OURS
    )
    yawn_closure_s: float = _seconds(4.0, "Longest closure that a yawn excuses", _OURS, low=0)
    yawn_window_s: float = _seconds(300.0, "Window in which yawns are counted", _OURS, high=3600)
    drowsy_hold_s: float = _seconds(10.0, "How long drowsiness outlasts its signs", _OURS)

    # Alerts
    alert_speed_kmh: float = parameter(
        20.0, "No alert starts below this known speed", unit="km/h", low=0, high=300, source=_NCAP
    )
    drowsy_speed_kmh: float = parameter(
        50.0,
        "No drowsiness warning starts below this known speed; sleep uses `alert_speed_kmh`",
        unit="km/h",
        low=0,
        high=300,
        source=_NCAP,
    )
    alert_hold_s: float = _seconds(2.0, "Time on the road that ends an alert", _NCAP)
    unanswered_s: float = _seconds(
        3.0, "Time still looking away after an alert from which the driver is unresponsive", _NCAP
    )
    notice_s: float = _seconds(
        5.0, "How long a warning of drowsiness, hidden eyes or a hand sounds", _OURS
    )
    notice_rest_s: float = _seconds(
        300.0,
        "Cooldown before such a warning sounds again",
        _OURS,
        low=0,
        high=3600,
    )
    alert_under_automation: bool = parameter(
        True, "Whether looking away alerts while the car drives itself", source=_OURS
    )
    alert_on_empty_buffer: bool = parameter(
        False, "Whether an empty attention buffer alerts by itself", source=_OURS
    )

    # Readiness
    settle_s: float = _seconds(2.0, "Time with visible eyes before the driver is ready", _OURS)
    road_look_s: float = _seconds(
        2.0, "Longest time since the last look at the road for a ready driver", _ATTEND
    )
    after_task_s: float = _seconds(2.0, "Time on the road before a task stops counting", _NCAP)
    after_unchecked_task_s: float = _seconds(
        4.0, "Replaces `after_task_s` if there was no recent control glance", _OURS
    )
    after_unwatched_task_s: float = _seconds(
        30.0,
        "Replaces `after_task_s` for a task in line with the road, if eye movements are lost",
        _OURS,
    )
    control_glance_lately_s: float = _seconds(
        15.0, "How long a control glance counts as recent", _OURS
    )
    mirror_look_s: float = _seconds(
        5.0, "How long a look at a mirror or blind spot counts as recent", _OURS
    )
    availability_window_s: float = _seconds(
        30.0, "Window in which an available driver shows two kinds of activity", _R157
    )
    ready_without_eyes: bool = parameter(
        False,
        "Whether a driver with hidden eyes is ready once they take the wheel after a request",
        source=_OURS,
    )
    without_eyes_margin_s: float = _seconds(
        5.0, "Added to the takeover time and its bound when ready with hidden eyes", _OURS
    )
    valid_s: float = _seconds(
        0.3, "How long a state or readiness message holds", _OURS, low=0.1, high=2
    )
    waking_s: float = _seconds(
        30.0, "How long after any sleep the takeover time stays at least the drowsy one", _OURS
    )
    attentive_time_s: float = _seconds(2.72, "Takeover time when attentive", f"{_ZHANG}: mean")
    attentive_bound_s: float = _seconds(
        10.0, "95% bound on the takeover time when attentive", _PETERMANN
    )
    distracted_time_s: float = _seconds(
        4.05, "Takeover time when distracted", f"{_ZHANG}: mean, plus a device in the hand"
    )
    distracted_bound_s: float = _seconds(
        15.0, "95% bound on the takeover time when distracted", _MERAT, low=10
    )
    drowsy_time_s: float = _seconds(
        3.91, "Takeover time when drowsy", f"{_ZHANG}: mean, plus closed eyes"
    )
    drowsy_bound_s: float = _seconds(
        15.0, "95% bound on the takeover time when drowsy", _MERAT, low=10
    )
    asleep_time_s: float = _seconds(15.0, "Takeover time when asleep or unresponsive", _OURS)
    asleep_bound_s: float = _seconds(
        40.0,
        "95% bound on the takeover time when asleep",
        f"{_OURS}, from the time to stable control in {_MERAT}",
        low=10,
    )
    least_fitted_bound_s: float = _seconds(
        10.0, "A fitted bound is raised to this unless the driver is attentive", _PETERMANN
    )
