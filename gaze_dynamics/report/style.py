"""The colours and state texts that the report, the overlay and the terminal share."""

from gaze_dynamics.core.records import DriverState, Movement, Readiness, TakeoverReadiness, Zone
from gaze_dynamics.core.records.eyes import NO_TASK, UNKNOWN_TASK, VISUAL_TASK

# In the order of a scanpath's lanes: the vehicle's left above Front, its right below.
ZONE_COLOURS = {
    Zone.LEFT_SHOULDER: "#1d4ed8",
    Zone.LEFT: "#3b82f6",
    Zone.LEFT_WINDSHIELD: "#7db8f7",
    Zone.FRONT: "#22a06b",
    Zone.RIGHT_WINDSHIELD: "#f8c266",
    Zone.RIGHT: "#f08c1c",
    Zone.RIGHT_SHOULDER: "#c2570c",
    Zone.REARVIEW: "#14b8c4",
    Zone.SPEEDOMETER: "#a78bfa",
    Zone.CENTER_STACK: "#8b3fd9",
    Zone.LAP: "#e0479e",
    Zone.OTHER: "#a08a6c",
    Zone.EYES_CLOSED: "#dc2626",
    Zone.UNKNOWN: "#9aa3af",
}
_MANEUVER_COLOURS = {
    "keep": ZONE_COLOURS[Zone.FRONT],
    "left": ZONE_COLOURS[Zone.LEFT],
    "right": ZONE_COLOURS[Zone.RIGHT],
}
STATE_COLOURS = {
    **dict.fromkeys(("attentive", "awake", "ready"), ZONE_COLOURS[Zone.FRONT]),
    **dict.fromkeys(("drowsy", "level 1"), "#eab308"),
    **dict.fromkeys(("distracted", "microsleep", "level 2", "not_ready"), "#f0701c"),
    **dict.fromkeys(("unresponsive", "asleep", "level 3"), ZONE_COLOURS[Zone.EYES_CLOSED]),
    "unknown": ZONE_COLOURS[Zone.UNKNOWN],
    "none": "none",
}
MOVEMENT_COLOURS = {
    Movement.FIXATION: "#3b82f6",
    Movement.SACCADE: "#f08c1c",
    Movement.PURSUIT: "#22a06b",
    Movement.BLINK: "#a78bfa",
    Movement.CLOSURE: ZONE_COLOURS[Zone.EYES_CLOSED],
    Movement.LOSS: ZONE_COLOURS[Zone.UNKNOWN],
    Movement.UNKNOWN: ZONE_COLOURS[Zone.OTHER],
}
_TASK_COLOURS = {
    NO_TASK: ZONE_COLOURS[Zone.FRONT],
    UNKNOWN_TASK: ZONE_COLOURS[Zone.UNKNOWN],
    VISUAL_TASK: STATE_COLOURS["distracted"],
    "watching": ZONE_COLOURS[Zone.CENTER_STACK],
    "reading": ZONE_COLOURS[Zone.LAP],
    "browsing": ZONE_COLOURS[Zone.REARVIEW],
}
_SPARE_COLOURS = ("#8b3fd9", "#e0479e", "#14b8c4", "#a08a6c")

_READINESS = {
    Readiness.UNKNOWN: "readiness unknown",
    Readiness.NOT_READY: "not ready",
    Readiness.READY: "ready",
}


def task_colour(label: str, index: int) -> str:
    return _TASK_COLOURS.get(label, _SPARE_COLOURS[index % len(_SPARE_COLOURS)])


def maneuver_colour(label: str, index: int) -> str:
    """`index` is the label's place in its model, which may have any labels."""
    return _MANEUVER_COLOURS.get(label, _SPARE_COLOURS[index % len(_SPARE_COLOURS)])


def state_text(state: DriverState, readiness: TakeoverReadiness) -> str:
    """The driver's state in a few words, for the terminal and the overlay."""
    alert = [f"ALERT {state.alert}"] if state.alert else []
    known = [choice.label for choice in (state.attention, state.drowsiness) if choice]
    return ", ".join([*alert, *known, _READINESS[readiness.readiness]])


def reasons_text(state: DriverState, readiness: TakeoverReadiness) -> str:
    return ", ".join(dict.fromkeys((*state.reasons, *readiness.reasons))).replace("_", " ")
