from dataclasses import replace
from math import inf, nan

import pytest

from gaze_dynamics.core.records import Readiness, TakeoverReadiness
from gaze_dynamics.core.stamps import SECOND, TICK
from gaze_dynamics.state.contract import can_take_over

NOW = 50 * SECOND
READY = TakeoverReadiness(
    stamp=NOW, readiness=Readiness.READY, takeover_time_p95=10.0, valid_until=NOW + 3 * TICK
)


@pytest.mark.parametrize("budget_s", [10, 60, inf])
def test_a_ready_driver_within_the_budget(budget_s):
    assert can_take_over(READY, budget_s, NOW + TICK) == (True, ())


@pytest.mark.parametrize(
    ("readiness", "budget_s", "now", "reason"),
    [
        (READY, 9.9, NOW, "over_budget"),
        (replace(READY, takeover_time_p95=nan), 60, NOW, "over_budget"),
        (READY, nan, NOW, "invalid_budget"),
        (READY, -1, NOW, "invalid_budget"),
        (None, 60, NOW, "no_message"),
        (READY, 60, NOW + 4 * TICK, "expired"),
        (READY, 60, NOW - 5 * SECOND, "expired"),
        (replace(READY, readiness=Readiness.UNKNOWN), 60, NOW, "unknown"),
        (replace(READY, readiness=Readiness.NOT_READY, reasons=("asleep",)), 60, NOW, "asleep"),
    ],
)
def test_everything_else_is_a_no(readiness, budget_s, now, reason):
    assert can_take_over(readiness, budget_s, now) == (False, (reason,))
