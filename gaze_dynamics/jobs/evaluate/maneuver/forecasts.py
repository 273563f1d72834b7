"""Forecasts a study's drives with our maneuver model, and with a mirror-glance baseline.

In the held-out forecasts, neither a model nor its threshold is fitted to the driver that it is
scored on.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
from tqdm import tqdm

from gaze_dynamics.core.errors import InputError
from gaze_dynamics.core.records.base import Floats
from gaze_dynamics.dynamics.forecast.alarms import Forecast, Tally
from gaze_dynamics.dynamics.forecast.boosting import CHECKS
from gaze_dynamics.dynamics.forecast.drives import WindowedDrive
from gaze_dynamics.dynamics.forecast.features import Features, feature_name
from gaze_dynamics.dynamics.forecast.folds import Scorer, forecast
from gaze_dynamics.dynamics.forecast.model import ManeuverModel
from gaze_dynamics.dynamics.forecast.sides import side_of
from gaze_dynamics.dynamics.training import (
    FALSE_ALARMS_PER_HOUR,
    fit_models,
    scorer_of,
    thresholds_of,
)
from gaze_dynamics.jobs.evaluate.findings import Lacking, require_drivers

BUDGETS = (FALSE_ALARMS_PER_HOUR, 60.0)
MIRROR_RULE_S = 0.4

Forecasts = dict[str, Sequence[tuple[Forecast, Floats | float]]]  # by model; with thresholds


def leave_one_out(
    drives: Sequence[WindowedDrive],
) -> Iterator[tuple[str, list[WindowedDrive], list[WindowedDrive]]]:
    """Yield each driver, the other drivers' drives, and the driver's own drives."""
    for driver in sorted({drive.driver for drive in drives}):
        own = [drive for drive in drives if drive.driver == driver]
        yield driver, [drive for drive in drives if drive.driver != driver], own


def mirror_rule(labels: Sequence[str]) -> Scorer:
    """An untrained baseline that predicts a maneuver to the side whose mirrors were just checked.

    That side scores 1 during the glance and for `MIRROR_RULE_S` after it. If two labels score, the
    first in `labels` raises the alarm.
    """
    since = Features([feature_name("since_seen", zones) for zones in CHECKS.values()])

    def score(drive: WindowedDrive) -> Floats:
        checked = dict(zip(CHECKS, (since(drive.flat) < MIRROR_RULE_S).T, strict=True))
        never = np.zeros(len(drive.times))
        return np.column_stack([never, *(checked.get(side_of(x), never) for x in labels[1:])])

    return score


def figures(by_driver: Mapping[str, Tally]) -> dict[str, Any]:
    """Recall and false alarms, pooled and for each driver."""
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


def given_forecasts(drives: Sequence[WindowedDrive], model: ManeuverModel) -> Forecasts:
    """Forecast each drive with `model` as it is, and with the mirror rule as a baseline."""
    own = [_forecast(drive, model) for drive in drives]
    return {"This model": own, **_mirror_rule(drives, model.labels)}


def held_out_forecasts(drives: Sequence[WindowedDrive], labels: Sequence[str]) -> Forecasts:
    """Forecast each drive with models that were trained without its driver.

    There is one model for each budget of false alarms an hour, and the mirror rule as a baseline.
    """
    require_drivers([drive.driver for drive in drives])
    models, folds = {}, list(leave_one_out(drives))
    for driver, others, _ in tqdm(folds, "leaving out", disable=None, leave=False, unit=" drivers"):
        try:
            models[driver] = fit_models(others, labels, "accumulation", BUDGETS)
        except InputError as error:
            raise Lacking(f"Our model cannot be trained without {driver}: {error}.") from None
    found: Forecasts = {
        f"Ours, set for {budget:g} an hour": [_forecast(d, models[d.driver][index]) for d in drives]
        for index, budget in enumerate(BUDGETS)
    }
    return found | _mirror_rule(drives, labels)


def _forecast(drive: WindowedDrive, model: ManeuverModel) -> tuple[Forecast, Floats | float]:
    return forecast(drive, scorer_of(model)), thresholds_of(model, drive)


def _mirror_rule(drives: Sequence[WindowedDrive], labels: Sequence[str]) -> Forecasts:
    """The baseline's forecasts; none unless each label has a side, and no two share one."""
    sides = [side_of(label) for label in labels[1:]]
    if not all(sides) or len(set(sides)) < len(sides):
        return {}
    return {"Any mirror glance": [(forecast(drive, mirror_rule(labels)), 1.0) for drive in drives]}
