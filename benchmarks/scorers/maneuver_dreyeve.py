"""The lane-change forecast on DR(eye)VE, by the protocol in docs/accuracy.md."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import zip_longest
from typing import Any

import numpy as np

from benchmarks.scorers.maneuver_camera import through_a_camera
from gaze_dynamics.dynamics.forecast.alarms import Forecast, Tally, tally
from gaze_dynamics.dynamics.forecast.drives import Drive, WindowedDrive, latest_at, run_windower
from gaze_dynamics.dynamics.forecast.folds import Scorer, forecast
from gaze_dynamics.dynamics.forecast.model import ManeuverModel
from gaze_dynamics.dynamics.training import LANE_CHANGES, fit_models, scorer_of, thresholds_of
from gaze_dynamics.dynamics.windower.stage import WindowerParameters
from gaze_dynamics.jobs.evaluate.maneuver.forecasts import BUDGETS, figures, leave_one_out

TICK_S = 0.2
FIRST_TICK_S = 5.0
LAST_TICK_S = 299.0  # the drives last five minutes
TRAINING_DRAWS, TRAINING_SEED = 2, 1  # errors for scoring are drawn with other seeds
Row = tuple[str, str, Tally]  # a setting, a driver, and that driver's counts


def windowed(drives: Iterable[Drive], window_s: float = 5.0) -> list[WindowedDrive]:
    return [run_windower(drive, WindowerParameters(window_s=window_s)) for drive in drives]


def on_ticks(live: Forecast) -> Forecast:
    """The latest forecast at each tick."""
    last = min(LAST_TICK_S, live.times[-1])
    ticks = np.arange(FIRST_TICK_S, last + TICK_S / 2, TICK_S).round(9)
    return Forecast(ticks, live.scores[latest_at(live.times, ticks)], live.events)


def ticked(drives: Sequence[WindowedDrive], scorer: Scorer) -> list[Forecast]:
    return [on_ticks(forecast(drive, scorer)) for drive in drives]


def table(rows: Iterable[Row]) -> dict[str, dict[str, Any]]:
    by_setting: dict[str, dict[str, Tally]] = defaultdict(dict)
    for setting, driver, counts in rows:
        by_setting[setting][driver] = counts
    return {setting: figures(by_driver) for setting, by_driver in by_setting.items()}


def filmed(drives: Sequence[Drive]) -> list[WindowedDrive]:
    """What the trees for cameras learn from: each drive, with several draws of the errors."""
    rng = np.random.default_rng(TRAINING_SEED)
    return windowed(through_a_camera(d, rng) for _ in range(TRAINING_DRAWS) for d in drives)


def fit_lane_changes(
    drives: Sequence[WindowedDrive], budgets: Sequence[float]
) -> list[ManeuverModel]:
    """A model for each budget. Any drives from a camera teach its part for cameras."""

    def fit(from_camera: bool) -> list[ManeuverModel]:
        own = [drive for drive in drives if drive.from_camera == from_camera]
        return fit_models(own, LANE_CHANGES, "accumulation", budgets) if own else []

    return [
        replace(exact, for_camera=noisy and replace(noisy, behaviours=exact.behaviours))
        for exact, noisy in zip_longest(fit(False), fit(True))
    ]


class HeldOutModels:
    """For each driver and budget, the model that training gives without that driver."""

    def __init__(self, drives: Sequence[WindowedDrive]) -> None:
        self._models = {
            driver: fit_lane_changes(rest, BUDGETS) for driver, rest, _ in leave_one_out(drives)
        }

    def rows(self, drives: Sequence[WindowedDrive]) -> Iterator[Row]:
        """The drives may be another reading of those that were trained on."""
        for driver, _, own in leave_one_out(drives):
            for budget, model in zip(BUDGETS, self._models[driver], strict=True):
                counts = tally(ticked(own, _over_threshold(model)), LANE_CHANGES, 1)
                yield f"set for {budget:g}/h", driver, counts

    def forecasts(self, drives: Sequence[WindowedDrive]) -> list[Forecast]:
        """At the first budget, which is the shipped model's."""
        return [on_ticks(forecast(d, scorer_of(self._models[d.driver][0]))) for d in drives]


def _over_threshold(model: ManeuverModel) -> Scorer:
    """Scores that alarm from 1."""
    return lambda drive: scorer_of(model)(drive) / thresholds_of(model, drive)[:, None]
