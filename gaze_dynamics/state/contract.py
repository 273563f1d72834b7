"""The planner's question, answered from the last readiness message alone."""

from gaze_dynamics.core.records import Readiness, TakeoverReadiness
from gaze_dynamics.core.stamps import JUMP


def can_take_over(
    readiness: TakeoverReadiness | None, budget_s: float, now: int
) -> tuple[bool, tuple[str, ...]]:
    """The answer, and why not. `now` is on the clock of the message's stamp."""
    if not budget_s >= 0:
        return False, ("invalid_budget",)
    if readiness is None:
        return False, ("no_message",)
    # A message from far ahead was sent before the clock jumped back.
    if not readiness.stamp - JUMP <= now <= readiness.valid_until:
        return False, ("expired",)
    if readiness.readiness != Readiness.READY:
        return False, readiness.reasons or (readiness.readiness.label,)
    if not readiness.takeover_time_p95 <= budget_s:
        return False, ("over_budget",)
    return True, ()
