"""The driver's state in a few words, for the terminal and the overlay."""

from gaze_dynamics.core.records import DriverState, Readiness, TakeoverReadiness

_READINESS = {
    Readiness.UNKNOWN: "readiness unknown",
    Readiness.NOT_READY: "not ready",
    Readiness.READY: "ready",
}


def state_text(state: DriverState, readiness: TakeoverReadiness) -> str:
    alert = [f"ALERT {state.alert}"] if state.alert else []
    known = [choice.label for choice in (state.attention, state.drowsiness) if choice]
    return ", ".join([*alert, *known, _READINESS[readiness.readiness]])


def reasons_text(state: DriverState, readiness: TakeoverReadiness) -> str:
    return ", ".join(dict.fromkeys((*state.reasons, *readiness.reasons))).replace("_", " ")
