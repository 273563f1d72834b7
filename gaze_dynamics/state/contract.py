"""Answers "can the driver take over in time?" from the latest readiness message alone."""

from gaze_dynamics.core.records import DriverState, Readiness, TakeoverReadiness
from gaze_dynamics.core.stamps import JUMP


def is_valid(record: DriverState | TakeoverReadiness, now: int) -> bool:
    # A message from far ahead was sent before the clock jumped back.
    return record.stamp - JUMP <= now <= record.valid_until


def can_take_over(
    readiness: TakeoverReadiness | None, budget_s: float, now: int
) -> tuple[bool, tuple[str, ...]]:
    """Return whether the driver can take over within `budget_s` seconds, and the reasons if not.

    The answer is True only if the message is still valid, says `ready`, and has a 95% bound within
    the budget. `now` is in nanoseconds, on the same clock as the message's stamp.
    """
    if not budget_s >= 0:
        return False, ("invalid_budget",)
    if readiness is None:
        return False, ("no_message",)
    if not is_valid(readiness, now):
        return False, ("expired",)
    if readiness.readiness != Readiness.READY:
        return False, readiness.reasons or (readiness.readiness.label,)
    if not readiness.takeover_time_p95 <= budget_s:
        return False, ("over_budget",)
    return True, ()
