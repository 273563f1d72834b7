"""Turns a window of eye events into a trace: the gaze resampled at 30 Hz, whatever the tracker.

A trace has the shape (2, samples): x to the right and y up, NaN where gaze was lost. This module
also holds what the feature modules share.
"""

from collections.abc import Sequence
from operator import attrgetter
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from gaze_dynamics.core.compiled import compiled
from gaze_dynamics.core.records import EyeEvent
from gaze_dynamics.core.records.base import Floats
from gaze_dynamics.core.stamps import SECOND

RATE = 30
LONGEST_STEP_S = 0.11  # between samples; a longer one is a gap
_LONGEST_BRIDGE = 6  # samples kept of a gap, so that a loss does not pass for a long fixation
_STRIDE = 6  # samples; about one fixation and one saccade
_TINY = 1e-30
_SAMPLES = attrgetter("start", "offsets", "azimuth", "elevation")

# Whether a value changes its sign when an axis is mirrored. A product's is the XOR of its factors'.
EVEN, ODD_X, ODD_Y = 0, 1, 2
BY_AXIS = (ODD_X, ODD_Y)
TINY = 1e-9  # keeps divisions finite, in a trace whose reach is 1


def samples_in(events: Sequence[EyeEvent], window_s: float) -> tuple[Floats, Floats]:
    """Times (seconds before the last event's end, rising) and (2, n) points, all finite."""
    whole = [e for e in events if 0 < len(e.offsets) == len(e.azimuth) == len(e.elevation)]
    if not whole:
        return np.empty(0), np.empty((2, 0))
    starts, offsets, azimuth, elevation = zip(*map(_SAMPLES, whole), strict=True)
    times, x, y = np.concatenate(offsets + azimuth + elevation).astype(float).reshape(3, -1)
    times += ((np.array(starts) - events[-1].stamp) / SECOND).repeat(list(map(len, offsets)))
    return _usable(times, x, y, float(window_s))


@compiled
def _usable(times: Floats, azimuth: Floats, up: Floats, window_s: float) -> tuple[Floats, Floats]:
    kept, count, latest = np.empty(len(times), np.int64), 0, -np.inf
    for n, time in enumerate(times):
        sane = abs(azimuth[n]) < 1 / _TINY and abs(up[n]) < 1 / _TINY
        if sane and -window_s <= time <= 0 and time > latest:
            kept[count], count, latest = n, count + 1, time
    rising, points = np.empty(count), np.empty((2, count))
    for n in range(count):
        rising[n], points[0, n], points[1, n] = times[kept[n]], -azimuth[kept[n]], up[kept[n]]
    return rising, points


def averaged(times: Floats, points: Floats) -> tuple[Floats, int]:
    """Running means over about one step of a trace, and how many samples each takes in."""
    together = min(max(round(1 / RATE / usual_step(times)), 1), len(times))
    return _running_means(_plain(points), together), together


@compiled
def _running_means(points: Floats, together: int) -> Floats:
    means, last = np.empty(points.shape), points.shape[1] - 1
    for axis in range(2):
        for n in range(last + 1):
            total = 0.0
            for other in range(n - together // 2, n + (together + 1) // 2):
                total += points[axis, min(max(other, 0), last)]
            means[axis, n] = total / together
    return means


def to_trace(times: Floats, points: Floats) -> Floats:
    """Return the trace of two or more finite samples: `times` (n,) in s, and `points` (2, n)."""
    return resampled(_plain(times), averaged(times, points)[0])


@compiled
def resampled(times: Floats, means: Floats) -> Floats:
    """The trace of samples that are already `averaged`."""
    trace, before = np.empty((2, round((times[-1] - times[0]) * RATE) + 1)), 0
    for n in range(trace.shape[1]):
        time = times[0] + n / RATE
        while before < len(times) - 2 and times[before + 1] <= time:
            before += 1
        since, step = time - times[before], times[before + 1] - times[before]
        lost = step > LONGEST_STEP_S and min(since, times[before + 1] - time) > 0.1 / RATE
        for axis in range(2):
            start, end = means[axis, before], means[axis, before + 1]
            between = (end - start) / step * since + start if since < step else end
            trace[axis, n] = np.nan if lost else between
    return trace


def bridged(trace: Floats) -> Floats:
    """Return the trace without gaps: each is shortened, and filled from its nearer side."""
    index = np.arange(trace.shape[1])
    seen = np.flatnonzero(np.isfinite(trace[0]))
    nearest = seen[np.interp(index, seen, np.arange(len(seen))).round().astype(int)]
    kept = nearest[np.abs(nearest - index) <= _LONGEST_BRIDGE // 2]
    return np.asarray(trace.take(kept, axis=1))  # indexing would leave the rows strided, and slow


def despiked(trace: Floats) -> Floats:
    """A running median of five, which keeps a saccade sharp. The trace must have no gaps."""
    return _medians_of_five(_plain(trace))


@compiled
def _medians_of_five(trace: Floats) -> Floats:
    clean, last = np.empty(trace.shape), trace.shape[1] - 1
    for axis in range(len(trace)):
        row = trace[axis]
        for n in range(last + 1):
            a, b = row[max(n - 2, 0)], row[max(n - 1, 0)]
            c, d = row[min(n + 1, last)], row[min(n + 2, last)]
            # The middle two of the four neighbours bound the median of all five.
            one, other = max(min(a, b), min(c, d)), min(max(a, b), max(c, d))
            clean[axis, n] = min(max(row[n], min(one, other)), max(one, other))
    return clean


def reach(clean: Floats) -> Floats:
    """How far gaze moves in 0.2 s on average, along each axis: shape (2, 1), and never 0."""
    moves = np.abs(clean[:, _STRIDE:] - clean[:, :-_STRIDE])
    return np.asarray(moves.sum(axis=1, keepdims=True) / moves.shape[1] + _TINY)


def usual_step(times: Floats) -> float:
    return float(median(times[1:] - times[:-1]))


def median(values: Floats) -> Floats:
    """Along the last axis, of finite values. Far quicker than `np.median`."""
    ordered, count = np.sort(values), values.shape[-1]
    return np.asarray((ordered[..., (count - 1) // 2] + ordered[..., count // 2]) / 2)


def _plain(values: Floats) -> Floats:
    """Convert to the one array type that the kernels are compiled for."""
    return np.require(values, float, ("C", "W"))


class Feature(NamedTuple):
    """The name and number of some consecutive feature values, and how mirroring affects them."""

    name: str
    size: int = 1
    parity: ArrayLike = EVEN  # one for all values, or one for each


def under(prefix: str, features: tuple[Feature, ...]) -> tuple[Feature, ...]:
    """Return the features with `prefix` and a dot before each name."""
    return tuple(feature._replace(name=f"{prefix}.{feature.name}") for feature in features)
