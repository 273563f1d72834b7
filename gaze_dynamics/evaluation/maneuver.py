"""Maneuver forecasts in continuous driving, with one driver left out at a time.

Neither a model nor its threshold ever sees the driver that it is scored on.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from gaze_dynamics.core.records.base import Floats
from gaze_dynamics.dynamics.forecast.alarms import Tally
from gaze_dynamics.dynamics.forecast.boosting import CHECKS
from gaze_dynamics.dynamics.forecast.drives import WindowedDrive
from gaze_dynamics.dynamics.forecast.features import Features, feature_name
from gaze_dynamics.dynamics.forecast.folds import Scorer
from gaze_dynamics.dynamics.forecast.sides import side_of
from gaze_dynamics.dynamics.training import FALSE_ALARMS_PER_HOUR

BUDGETS = (FALSE_ALARMS_PER_HOUR, 60.0)
MIRROR_RULE_S = 0.4


def leave_one_out(
    drives: Sequence[WindowedDrive],
) -> Iterator[tuple[str, list[WindowedDrive], list[WindowedDrive]]]:
    """Each driver, the others' drives, and the driver's own."""
    for driver in sorted({drive.driver for drive in drives}):
        own = [drive for drive in drives if drive.driver == driver]
        yield driver, [drive for drive in drives if drive.driver != driver], own


def mirror_rule(labels: Sequence[str]) -> Scorer:
    """No training: a glance at a side's mirrors scores 1 for that side, until MIRROR_RULE_S after.

    Of two labels that score, the earlier alarms.
    """
    since = Features([feature_name("since_seen", zones) for zones in CHECKS.values()])

    def score(drive: WindowedDrive) -> Floats:
        checked = dict(zip(CHECKS, (since(drive.flat) < MIRROR_RULE_S).T, strict=True))
        never = np.zeros(len(drive.times))
        return np.column_stack([never, *(checked.get(side_of(x), never) for x in labels[1:])])

    return score


def figures(by_driver: Mapping[str, Tally]) -> dict[str, Any]:
    """Pooled, and for each driver."""
    pooled = sum(by_driver.values(), Tally())
    return {
        "maneuvers": len(pooled.leads),
        "hours": round(pooled.hours, 2),
        **_rates(pooled),
        "by_driver": {driver: _rates(counts) for driver, counts in by_driver.items()},
    }


def _rates(counts: Tally) -> dict[str, float | None]:
    return {
        "recall": round(counts.recall(), 3) if counts.leads else None,
        "recall_1s_early": round(counts.recall(1.0), 3) if counts.leads else None,
        "false_alarms_per_hour": round(counts.false_per_hour, 1),
    }
