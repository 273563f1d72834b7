"""The paper's model and the plain mirror rule on DR(eye)VE's own labels, as baselines."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import ArrayLike
from sklearn.metrics import precision_recall_fscore_support

from benchmarks.scorers.maneuver_dreyeve import Row, on_ticks
from gaze_dynamics.core.records.base import Floats
from gaze_dynamics.dynamics.forecast.alarms import FIRST_SCORED_S, Forecast, lowest_threshold, tally
from gaze_dynamics.dynamics.forecast.behaviours import Behaviours
from gaze_dynamics.dynamics.forecast.boosting import CHECKS
from gaze_dynamics.dynamics.forecast.drives import WindowedDrive, latest_at
from gaze_dynamics.dynamics.forecast.examples import quiet_rows
from gaze_dynamics.dynamics.forecast.features import Features, feature_name
from gaze_dynamics.dynamics.forecast.folds import driver_folds
from gaze_dynamics.dynamics.training import BEST_FIT, LANE_CHANGES
from gaze_dynamics.jobs.evaluate.maneuver.forecasts import BUDGETS, leave_one_out

_NINE_ZONES = (
    *("left_windshield", "front", "right_windshield", "left", "right", "rearview"),
    *("speedometer", "center_stack+other", "unknown"),
)
_SHARES = Features([f"accumulation:{zones}" for zones in _NINE_ZONES])


def side_scores(truth: ArrayLike, answers: ArrayLike) -> dict[str, float]:
    """For columns of LANE_CHANGES; each figure is the mean over left and right."""
    precision, recall, f1, _ = precision_recall_fscore_support(
        truth, answers, labels=[1, 2], average="macro", zero_division=0
    )
    return {"recall": recall, "precision": precision, "F1": f1}


def single_windows(drives: Sequence[WindowedDrive], before: str, lead_s: float) -> dict[str, float]:
    """Windows that end `lead_s` before each lane change's `moment` or `start`, and quiet ones."""
    truth, answers = [], []
    for _, rest, own in leave_one_out(drives):
        behaviours = Behaviours.fit(_windows(rest, before, lead_s))
        for column, shares in enumerate(_windows(own, before, lead_s)):
            truth += [column] * len(shares)
            answers += behaviours.squared_distances(shares).argmin(axis=1).tolist()
    return side_scores(truth, answers)


def paper_rows(drives: Sequence[WindowedDrive], lead_s: float = 1.0) -> Iterator[Row]:
    """Continuous driving. Unlike the live stage, the paper answers when gaze is unknown too.

    The behaviours learn from windows that end `lead_s` early; in the paper that is 0.
    """
    for driver, rest, own in leave_one_out(drives):
        inner = []
        for fold in driver_folds(rest):
            seen = [drive for drive in rest if drive.driver not in fold]
            inner += _margins(seen, [drive for drive in rest if drive.driver in fold], lead_s)
        live = _margins(rest, own, lead_s)
        yield "best fit wins", driver, tally(live, LANE_CHANGES, BEST_FIT)
        for budget in BUDGETS:
            threshold = lowest_threshold(inner, LANE_CHANGES, budget)
            yield f"set for {budget:g}/h", driver, tally(live, LANE_CHANGES, threshold)


def mirror_sample_rows(drives: Sequence[WindowedDrive]) -> Iterator[Row]:
    """Any mirror sample in the window, which should be a short one, alarms for its side."""
    shares = Features([feature_name("accumulation", zones) for zones in CHECKS.values()])
    for driver, _, own in leave_one_out(drives):
        seen = [np.pad(shares(drive.flat) > 0, ((0, 0), (1, 0))).astype(float) for drive in own]
        live = [on_ticks(Forecast(d.times, s, d.events)) for d, s in zip(own, seen, strict=True)]
        yield "any sample", driver, tally(live, LANE_CHANGES, 1.0)


def _windows(drives: Sequence[WindowedDrive], before: str, lead_s: float) -> list[Floats]:
    def leading(drive: WindowedDrive, label: str) -> Floats:
        events = [e for e in drive.events if e.label == label and e.moment >= FIRST_SCORED_S]
        ends = np.array([getattr(event, before) - lead_s for event in events])
        return drive.flat[latest_at(drive.times, ends)]

    quiet = [drive.flat[quiet_rows(drive)] for drive in drives]
    changes = ([leading(drive, label) for drive in drives] for label in LANE_CHANGES[1:])
    return [_SHARES(np.concatenate(flat)) for flat in (quiet, *changes)]


def _margins(
    seen: Sequence[WindowedDrive], unseen: Sequence[WindowedDrive], lead_s: float
) -> list[Forecast]:
    margins = Behaviours.fit(_windows(seen, "moment", lead_s)).margins
    return [on_ticks(Forecast(d.times, margins(_SHARES(d.flat)), d.events)) for d in unseen]
