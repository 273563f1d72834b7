"""The gaze inside a window of events, at one rate whatever the tracker's.

A trace has the shape (2, samples): x to the right and y up, NaN where gaze was lost.
"""

from collections.abc import Sequence

import numpy as np

from gaze_dynamics.core.records import EyeEvent
from gaze_dynamics.core.records.base import Floats
from gaze_dynamics.core.stamps import SECOND

RATE = 30
LONGEST_STEP_S = 0.11  # between samples; a longer one is a gap
_LONGEST_BRIDGE = 6  # samples kept of a gap, so that a loss does not pass for a long fixation
_STRIDE = 6  # samples; about one fixation and one saccade
_TINY = 1e-30


def samples_in(events: Sequence[EyeEvent], window_s: float) -> tuple[Floats, Floats]:
    """Times (seconds before the last event's end, rising) and (2, n) points, all finite."""
    end = events[-1].stamp
    whole = [e for e in events if len(e.offsets) == len(e.azimuth) == len(e.elevation)]
    if not whole:
        return np.empty(0), np.empty((2, 0))
    times = np.concatenate([e.offsets for e in whole], dtype=float)
    times += np.repeat([(e.start - end) / SECOND for e in whole], [len(e.offsets) for e in whole])
    x = -np.concatenate([e.azimuth for e in whole], dtype=float)
    points = np.array([x, np.concatenate([e.elevation for e in whole])])
    usable = (np.abs(points) < 1 / _TINY).all(axis=0) & (times >= -window_s) & (times <= 0)
    times, points = times[usable], points[:, usable]
    rising = np.diff(np.maximum.accumulate(times), prepend=-np.inf) > 0
    return times[rising], points[:, rising]


def averaged(times: Floats, points: Floats) -> tuple[Floats, int]:
    """Running means over about one step of a trace, and how many samples each takes in."""
    together = int(np.clip(round(1 / RATE / float(np.median(np.diff(times)))), 1, len(times)))
    padded = np.pad(points, ((0, 0), (together // 2, (together - 1) // 2)), "edge")
    sums = np.array([np.convolve(axis, np.ones(together), "valid") for axis in padded])
    return sums / together, together


def to_trace(times: Floats, points: Floats) -> Floats:
    """From two or more samples, all finite."""
    steps = np.diff(times)
    grid = times[0] + np.arange(round((times[-1] - times[0]) * RATE) + 1) / RATE
    trace = np.array([np.interp(grid, times, axis) for axis in averaged(times, points)[0]])
    before = np.searchsorted(times[1:-1], grid, "right")
    nearest = np.minimum(grid - times[before], times[before + 1] - grid)
    lost = (steps[before] > LONGEST_STEP_S) & (nearest > 0.1 / RATE)
    return np.where(lost, np.nan, trace)


def bridged(trace: Floats) -> Floats:
    """Without gaps: each is shortened, and filled from its nearer side."""
    index = np.arange(trace.shape[1])
    seen = np.flatnonzero(np.isfinite(trace[0]))
    nearest = seen[np.interp(index, seen, np.arange(len(seen))).round().astype(int)]
    kept = nearest[np.abs(nearest - index) <= _LONGEST_BRIDGE // 2]
    return np.asarray(trace.take(kept, axis=1))  # indexing would leave the rows strided, and slow


def despiked(trace: Floats) -> Floats:
    """A running median of five, which keeps a saccade sharp. The trace must have no gaps."""
    first, last = trace[:, :1], trace[:, -1:]
    padded = np.concatenate([first, first, trace, last, last], axis=1)
    a, b, c, d = padded[:, :-4], padded[:, 1:-3], padded[:, 3:-1], padded[:, 4:]
    # The middle two of the four neighbours bound the median of all five.
    one = np.maximum(np.minimum(a, b), np.minimum(c, d))
    other = np.minimum(np.maximum(a, b), np.maximum(c, d))
    return np.asarray(np.clip(trace, np.minimum(one, other), np.maximum(one, other)))


def reach(clean: Floats) -> Floats:
    """How far gaze moves in 0.2 s on average, along each axis: shape (2, 1), and never 0."""
    distance: Floats = np.abs(clean[:, _STRIDE:] - clean[:, :-_STRIDE]).mean(axis=1, keepdims=True)
    return distance + _TINY


def quantiles(values: Floats, *shares: float) -> Floats:
    """Along the last axis, by nearest rank; 0 of no values. Far quicker than `np.quantile`."""
    count = values.shape[-1]
    if not count:
        return np.zeros((*values.shape[:-1], len(shares)))
    return np.sort(values)[..., [round(share * (count - 1)) for share in shares]]
