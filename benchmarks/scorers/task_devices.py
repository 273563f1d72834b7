"""The same eye movements as other trackers would give them, and a probe that tells trackers."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from benchmarks.datasets.task_sets import Activity
from benchmarks.datasets.tracker_gaze import tracker_gaze
from gaze_dynamics.core.records import GazeSample
from gaze_dynamics.core.records.base import Floats
from gaze_dynamics.core.records.eyes import NO_TASK
from gaze_dynamics.eyes.task.simulated_tracker import with_faults_of
from gaze_dynamics.eyes.task.trace import RATE, bridged, despiked, reach, to_trace

Change = Callable[[GazeSample], GazeSample]


def rescaled(x: float, y: float, shift: float = 0) -> Change:
    return lambda gaze: replace(
        gaze, azimuth=gaze.azimuth * x + shift, elevation=gaze.elevation * y - shift
    )


def resampled(rate: float, jitter_s: float = 0, dropped: float = 0) -> Change:
    """By straight lines between the samples; gaps stay gaps."""

    def change(gaze: GazeSample) -> GazeSample:
        random = np.random.default_rng(0)
        known = gaze.offsets - gaze.offsets[0]
        times = np.arange(0, known[-1], 1 / rate)
        times = np.sort(times + random.normal(0, jitter_s, len(times)))
        times = times[random.random(len(times)) >= dropped]
        return tracker_gaze(times, *np.array([np.interp(times, known, a) for a in points_of(gaze)]))

    return change


def noisier(share: float) -> Change:
    """With white noise whose deviation is this share of how far gaze moves in 0.2 s."""

    def change(gaze: GazeSample) -> GazeSample:
        noise = np.random.default_rng(0).normal(0, share, (2, len(gaze.offsets)))
        points = points_of(gaze) + noise * reach_of(trace_of(gaze))
        return tracker_gaze(gaze.offsets - gaze.offsets[0], *points)

    return change


def as_recorded_like(donor: GazeSample, gaze: GazeSample) -> GazeSample:
    """At 30 Hz, with the donor's noise, spikes, gaps and quantisation in place of its own."""
    own, other = trace_of(gaze), trace_of(donor)
    points = points_of(donor)
    least_step = min(np.diff(np.unique(axis[np.isfinite(axis)])).min() for axis in points)
    quantum = least_step * reach_of(own) / reach_of(other)
    trace = np.round(with_faults_of(other, own) / quantum) * quantum
    return tracker_gaze(np.arange(trace.shape[1]) / RATE, *trace)


def trace_of(gaze: GazeSample) -> Floats:
    points = points_of(gaze)
    seen = np.isfinite(points).all(axis=0)
    return to_trace(gaze.offsets[seen], points[:, seen])


def device_probe(windows: Sequence[Activity]) -> float:
    """Balanced accuracy of a forest that tells drives from desk work by the tracker's faults."""
    from sklearn.ensemble import RandomForestClassifier
    from sklearn.metrics import balanced_accuracy_score
    from sklearn.model_selection import LeaveOneGroupOut, cross_val_predict

    rows = [_faults(window.gaze) for window in windows]
    drive = [window.label == NO_TASK for window in windows]
    forest = RandomForestClassifier(50, min_samples_leaf=5, class_weight="balanced", random_state=0)
    people = [window.person for window in windows]
    guesses = cross_val_predict(forest, rows, drive, groups=people, cv=LeaveOneGroupOut())
    return float(balanced_accuracy_score(drive, guesses))


def _faults(gaze: GazeSample) -> list[float]:
    """Rate, loss, gaps a sample, repeated values, and the size of noise and spikes."""
    points = points_of(gaze)
    lost = np.isnan(points[0])
    points = points[:, ~lost]
    clean = despiked(points)
    noise = np.hypot(*(points - clean) / reach(clean))
    return [
        round(1 / float(np.median(np.diff(gaze.offsets)))),
        lost.mean(),
        np.diff(lost).mean(),
        (np.diff(points) == 0).mean(),
        *np.quantile(noise, [0.5, 0.9, 0.99]),
    ]


def points_of(gaze: GazeSample) -> Floats:
    return np.array([-gaze.azimuth, gaze.elevation])


def reach_of(trace: Floats) -> Floats:
    return reach(despiked(bridged(trace)))
