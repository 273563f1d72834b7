"""Maneuver forecasts in continuous driving, with one driver left out at a time.

Neither a model nor its threshold ever sees the driver that it is scored on.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain
from typing import Any

import numpy as np

from gaze_dynamics.core.records.base import Floats
from gaze_dynamics.dynamics.alarms import Forecast, Tally, lowest_threshold, tally
from gaze_dynamics.dynamics.drives import WindowedDrive, latest_at
from gaze_dynamics.dynamics.features import Features
from gaze_dynamics.dynamics.speed import SpeedEffect
from gaze_dynamics.dynamics.training import (
    FALSE_ALARMS_PER_HOUR,
    LANE_CHANGES,
    Learner,
    Scorer,
    fit_behaviours,
    fit_speed_effect,
    fitness_features,
    fold_scorers,
    forecast,
    out_of_fold,
    tree_learner,
    with_speed,
)

TICK_S = 0.2
FIRST_TICK_S = 5.0
LAST_TICK_S = 299.0  # DR(eye)VE's drives last five minutes
BUDGETS = (FALSE_ALARMS_PER_HOUR, 60.0)
_BEST_FIT = 0.5  # the margin at which a maneuver fits as well as ordinary driving
_Rows = Iterator[tuple[str, Tally]]


def evaluate_lane_changes(
    drives: Sequence[WindowedDrive], variants: Mapping[str, Sequence[WindowedDrive]]
) -> dict[str, dict[str, Any]]:
    """Figures by model and setting. `variants` are the same drives read another way, by name.

    The trees are also scored on each variant, with no refitting: at the same threshold, and at
    one reset for the variant.
    """
    results: dict[str, dict[str, Tally]] = defaultdict(dict)
    for driver in sorted({drive.driver for drive in drives}):
        rest, own = _split(drives, driver)
        for name, counts in chain(_paper_rows(rest, own), _tree_rows(driver, drives, variants)):
            results[name][driver] = counts
    return {name: _figures(by_driver) for name, by_driver in results.items()}


def _paper_rows(rest: Sequence[WindowedDrive], own: Sequence[WindowedDrive]) -> _Rows:
    learn = _margin_learner(checked_only=False)
    live, inner = _forecasts(own, learn(rest)), out_of_fold(rest, learn)
    yield "paper, best fit", _on_ticks(live, _BEST_FIT)
    fitness = _forecasts(own, _margin_learner(checked_only=True)(rest))
    yield "fitness, best fit", _on_ticks(fitness, _BEST_FIT)
    for budget in BUDGETS:
        threshold = lowest_threshold(inner, LANE_CHANGES, budget)
        yield f"paper, set for {budget:g}/h", _on_ticks(live, threshold)


def _tree_rows(
    driver: str, drives: Sequence[WindowedDrive], variants: Mapping[str, Sequence[WindowedDrive]]
) -> _Rows:
    rest, own = _split(drives, driver)
    learn, budget = tree_learner(LANE_CHANGES), FALSE_ALARMS_PER_HOUR
    scorer, inner_scorers = learn(rest), fold_scorers(rest, learn)

    def inner(others: Sequence[WindowedDrive], effect: SpeedEffect | None) -> list[Forecast]:
        return [with_speed(forecast(d, inner_scorers[d.driver]), d, effect) for d in others]

    gaze_only, live = inner(rest, None), _forecasts(own, scorer)
    thresholds = {each: lowest_threshold(gaze_only, LANE_CHANGES, each) for each in BUDGETS}
    for each, threshold in thresholds.items():
        yield f"trees, set for {each:g}/h", _on_ticks(live, threshold)
    shipped, threshold = f"trees, set for {budget:g}/h", thresholds[budget]
    yield f"{shipped}, every message", tally(live, LANE_CHANGES, threshold)
    fitted = fit_speed_effect(rest, gaze_only, LANE_CHANGES, threshold, budget)
    yield f"{shipped}, with speed", _on_ticks(_forecasts(own, scorer, fitted), threshold)
    for name, variant in variants.items():
        rest, own = _split(variant, driver)
        for suffix, effect in (("", None), (", with speed", fitted)):
            live = _forecasts(own, scorer, effect)
            yield f"{shipped}, {name}{suffix}", _on_ticks(live, threshold)
            reset = lowest_threshold(inner(rest, effect), LANE_CHANGES, budget)
            yield f"trees, reset for {budget:g}/h, {name}{suffix}", _on_ticks(live, reset)


def _split(
    drives: Sequence[WindowedDrive], driver: str
) -> tuple[list[WindowedDrive], list[WindowedDrive]]:
    """The others' drives, and the driver's own."""
    return [d for d in drives if d.driver != driver], [d for d in drives if d.driver == driver]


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


def _forecasts(
    drives: Sequence[WindowedDrive], scorer: Scorer, effect: SpeedEffect | None = None
) -> list[Forecast]:
    return [with_speed(forecast(drive, scorer), drive, effect) for drive in drives]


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
