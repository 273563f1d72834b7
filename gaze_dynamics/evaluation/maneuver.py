"""Maneuver forecasts in continuous driving, with one driver left out at a time.

Neither a model nor its threshold ever sees the driver that it is scored on.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from gaze_dynamics.core.records.base import Floats
from gaze_dynamics.dynamics.alarms import Forecast, Tally, lowest_threshold, tally
from gaze_dynamics.dynamics.drives import WindowedDrive, latest_at
from gaze_dynamics.dynamics.features import Features
from gaze_dynamics.dynamics.training import (
    FALSE_ALARMS_PER_HOUR,
    LANE_CHANGES,
    Learner,
    Scorer,
    fit_behaviours,
    fitness_features,
    forecast,
    out_of_fold,
    tree_learner,
)

TICK_S = 0.2
FIRST_TICK_S = 5.0
LAST_TICK_S = 299.0  # DR(eye)VE's drives last five minutes
BUDGETS = (FALSE_ALARMS_PER_HOUR, 60.0)
_BEST_FIT = 0.5  # the margin at which a maneuver fits as well as ordinary driving


def evaluate_lane_changes(
    drives: Sequence[WindowedDrive], variants: Mapping[str, Sequence[WindowedDrive]]
) -> dict[str, dict[str, Any]]:
    """Figures by model and setting. `variants` are the same drives read another way, by name.

    The trees are also scored on each variant, with no refitting and the same threshold.
    """
    results: dict[str, dict[str, Tally]] = defaultdict(dict)
    learners = {"trees": tree_learner(LANE_CHANGES), "paper": _margin_learner(checked_only=False)}
    for driver in sorted({drive.driver for drive in drives}):
        rest = [drive for drive in drives if drive.driver != driver]
        scorers = {name: learn(rest) for name, learn in learners.items()}
        scorers["fitness"] = _margin_learner(checked_only=True)(rest)
        live = {name: _forecasts(drives, driver, scorer) for name, scorer in scorers.items()}
        for name in ("paper", "fitness"):
            results[f"{name}, best fit"][driver] = _on_ticks(live[name], _BEST_FIT)
        thresholds = {}
        for name, learn in learners.items():
            inner = out_of_fold(rest, learn)
            for budget in BUDGETS:
                thresholds[name, budget] = threshold = lowest_threshold(inner, LANE_CHANGES, budget)
                results[f"{name}, set for {budget:g}/h"][driver] = _on_ticks(live[name], threshold)
        threshold = thresholds["trees", FALSE_ALARMS_PER_HOUR]
        shipped = f"trees, set for {FALSE_ALARMS_PER_HOUR:g}/h"
        results[f"{shipped}, every message"][driver] = tally(live["trees"], LANE_CHANGES, threshold)
        for name, variant in variants.items():
            forecasts = _forecasts(variant, driver, scorers["trees"])
            results[f"{shipped}, {name}"][driver] = _on_ticks(forecasts, threshold)
    return {name: _figures(by_driver) for name, by_driver in results.items()}


def _margin_learner(checked_only: bool) -> Learner:
    """The paper's model, scored by how much nearer a maneuver is than ordinary driving."""
    features = Features(fitness_features("accumulation"))

    def learn(drives: Sequence[WindowedDrive]) -> Scorer:
        behaviours = fit_behaviours(drives, LANE_CHANGES, "accumulation", checked_only)

        def score(flat: Floats) -> Floats:
            distances = behaviours.squared_distances(features(flat))
            margins: Floats = _BEST_FIT + np.arctan((distances[:, :1] - distances) / 20) / np.pi
            return margins

        return score

    return learn


def _forecasts(drives: Sequence[WindowedDrive], driver: str, scorer: Scorer) -> list[Forecast]:
    return [forecast(drive, scorer) for drive in drives if drive.driver == driver]


def _on_ticks(forecasts: Sequence[Forecast], threshold: float) -> Tally:
    """Scores the latest forecast at each tick."""
    sampled = []
    for times, scores, events in forecasts:
        last = min(LAST_TICK_S, times[-1])
        ticks = np.arange(FIRST_TICK_S, last + TICK_S / 2, TICK_S).round(9)
        sampled.append(Forecast(ticks, scores[latest_at(times, ticks)], events))
    return tally(sampled, LANE_CHANGES, threshold)


def _figures(by_driver: Mapping[str, Tally]) -> dict[str, Any]:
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
