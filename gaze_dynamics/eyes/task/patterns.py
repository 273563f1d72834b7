"""The features of the `patterns` method, which depend on neither the tracker's unit nor its rate.

The motion features are computed here, and need no saccades to be detected. The features of saccades
and fixations are in `scanpath`. Pairs of values are for x and y.
"""

from functools import cache
from math import copysign, sqrt
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gaze_dynamics.core.compiled import compiled
from gaze_dynamics.core.records.base import Floats
from gaze_dynamics.eyes.task.scanpath import SCANPATH, scanpath_features
from gaze_dynamics.eyes.task.trace import (
    BY_AXIS,
    ODD_X,
    ODD_Y,
    RATE,
    TINY,
    Feature,
    bridged,
    despiked,
    median,
    reach,
    under,
)

_LAGS = np.array([1, 3, 6, 12, 24, 48, 96])  # samples
_SHAPE_SHARES = np.array([0.25, 0.5, 0.75, 0.95])
_EDGE_SHARES = np.array([0.02, 0.1, 0.25, 0.75, 0.9, 0.98])
_BANDS_HZ = np.array([0.1, 0.3, 0.6, 1.2, 2.4, 4.8])

_DISPLACEMENTS = (
    Feature("size", 2),
    Feature("shape", 8),
    Feature("skew", 2, BY_AXIS),
    Feature("far_skew", 2, BY_AXIS),
    Feature("coupling", 2),
    Feature("persistence", 4),
)
MOTION = (
    *(feature for lag in _LAGS for feature in under(f"lag{lag}", _DISPLACEMENTS)),
    Feature("layout.width", 2),
    Feature("layout.tails", 6),
    Feature("layout.lean", 6, np.repeat(BY_AXIS, 3)),
    Feature("rhythm", 10),
)

_LEAST_ASPECT = 0.05  # of the axes' reaches, so that a dead axis does not blow up the other


def motion_features(trace: Floats) -> Floats:
    """Return the MOTION features of a trace (2, samples) without gaps or spikes."""
    return np.concatenate([_displacements(trace), *_layout(trace), _rhythm(trace)], axis=None)


def _displacements(trace: Floats) -> Floats:
    """A row for each lag. Sorting and `tanh` are left to NumPy, which vectorises them."""
    lags = np.minimum(_LAGS, trace.shape[1] // 3)
    counts = trace.shape[1] - lags[:, None]
    sizes, relative, usual = _moves(trace, lags)
    correlations = _correlations(trace, lags)
    sizes.sort()
    ranks = (_SHAPE_SHARES * (counts - 1)).round().astype(int)
    shape = np.take_along_axis(sizes, ranks[:, None], 2) / usual[..., None]
    # Reading goes one way in many small steps and comes back in a few large ones.
    skews = (np.tanh(relative * gain).sum(axis=2) / counts for gain in (2, 0.5))
    shapes = np.log(shape + 0.05).reshape(len(lags), -1)
    return np.concatenate([np.log(usual + 1e-3), shapes, *skews, correlations], axis=1)


@compiled
def _moves(trace: Floats, lags: NDArray[np.int64]) -> tuple[Floats, Floats, Floats]:
    """Return, by lag and axis, the moves' sizes, their normalised deviations, and the mean size.

    Rows are padded: the sizes with infinity, which sorts last, and the deviations with 0.
    """
    length = trace.shape[1]
    sizes = np.full((len(lags), 2, length), np.inf, np.float32)
    relative, usual = np.zeros((len(lags), 2, length), np.float32), np.empty((len(lags), 2))
    for row, lag in enumerate(lags):
        for axis in range(2):
            late, early, count = trace[axis, lag:], trace[axis], length - lag
            total = distance = 0.0
            for n in range(count):
                move = late[n] - early[n]
                sizes[row, axis, n] = abs(move)
                total += move
                distance += abs(move)
            usual[row, axis] = distance / count + TINY
            mean, gain = total / count, 1 / usual[row, axis]
            for n in range(count):
                relative[row, axis, n] = (late[n] - early[n] - mean) * gain
    return sizes, relative, usual


@compiled
def _correlations(trace: Floats, lags: NDArray[np.int64]) -> Floats:
    """Correlate unsigned and signed moves: x with y, and each with itself one lag later."""
    found, roots = np.empty((len(lags), 6)), np.empty((4, trace.shape[1]))
    for row, lag in enumerate(lags):
        count = trace.shape[1] - lag
        for axis in range(2):
            late, early = trace[axis, lag:], trace[axis]
            for n in range(count):
                move = late[n] - early[n]
                roots[axis, n] = sqrt(abs(move))  # the root keeps a few large moves from dominating
                roots[axis + 2, n] = copysign(roots[axis, n], move)
        for kind in range(4):
            _standardise(roots[kind, :count])
            found[row, 2 + kind] = _dot(roots[kind, lag:count], roots[kind, : count - lag])
        found[row, 0] = _dot(roots[0, :count], roots[1, :count])
        found[row, 1] = abs(_dot(roots[2, :count], roots[3, :count]))
    return found


@compiled
def _standardise(values: Floats) -> None:
    mean = values.sum() / len(values)
    for n in range(len(values)):
        values[n] -= mean
    gain = 1 / (sqrt(_dot(values, values)) + TINY)
    for n in range(len(values)):
        values[n] *= gain


@compiled
def _dot(a: Floats, b: Floats) -> float:
    total = 0.0
    for n in range(len(a)):
        total += a[n] * b[n]
    return total


def _layout(trace: Floats) -> tuple[Floats, Floats, Floats]:
    """Return the width, tails and asymmetry of the gaze's distribution along each axis.

    A driver keeps to one point and leaves it briefly, whereas a reader covers a line evenly.
    """
    edges = np.sort(trace).take((_EDGE_SHARES * (trace.shape[1] - 1)).round().astype(int), axis=1)
    width = edges[:, 4:5] - edges[:, 1:2] + 1e-3
    edges = np.arcsinh(2 * edges / width)
    low, high = edges[:, :3], edges[:, :2:-1]
    return np.log(width), high - low, high + low


def _rhythm(trace: Floats) -> Floats:
    """Return each octave's log share of the velocity's power. Reading lines of text is periodic."""
    power = np.abs(np.fft.rfft(np.diff(trace))) ** 2
    hertz = np.fft.rfftfreq(trace.shape[1] - 1, 1 / RATE)
    bands = np.diff(power.cumsum(axis=1)[:, np.searchsorted(hertz, _BANDS_HZ)])
    return np.asarray(np.log(bands / (bands.sum(axis=1, keepdims=True) + TINY) + 0.01))


class Layout(NamedTuple):
    names: tuple[str, ...]
    parities: NDArray[np.int8]
    # Drops values that are odd in both axes, which show only the tracker's roll.
    kept: NDArray[np.bool_]


def pattern_features(trace: Floats) -> Floats:
    """Return a trace's features in the order of `layout()`. It needs at least a second of gaze."""
    clean = despiked(bridged(trace))
    clean -= median(clean)[:, None]
    least, most = sorted(reach(clean).ravel().tolist())
    clean /= sqrt(most * max(least, _LEAST_ASPECT * most))
    return np.concatenate([motion_features(clean), scanpath_features(clean)])[layout().kept]


@cache
def layout() -> Layout:
    """Return the names and the mirror parities of the values that `pattern_features` gives."""
    names, parities = [], []
    for name, size, parity in (*MOTION, *SCANPATH):
        names += [f"{name}:{index}" for index in range(size)]
        parities.append(np.broadcast_to(np.ravel(parity), size))
    joined = np.concatenate(parities).astype(np.int8)
    kept = joined != ODD_X ^ ODD_Y
    return Layout(tuple(np.array(names)[kept].tolist()), joined[kept], kept)
