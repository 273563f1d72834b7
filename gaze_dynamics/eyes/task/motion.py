"""Features of a clean trace that need no saccade to be found. Pairs of values are for x and y."""

from collections.abc import Iterator

import numpy as np

from gaze_dynamics.core.records.base import Floats
from gaze_dynamics.eyes.task.features import BY_AXIS, TINY, Feature
from gaze_dynamics.eyes.task.trace import RATE, quantiles

_LAGS = (1, 3, 6, 12, 24, 48, 96)  # samples
_BANDS_HZ = np.array([0.1, 0.3, 0.6, 1.2, 2.4, 4.8])


def motion_features(trace: Floats) -> Iterator[Feature]:
    coarse = trace.astype(np.float32)  # for speed
    for lag in _LAGS:
        yield from _displacements(coarse, min(lag, trace.shape[1] // 3), f"lag{lag}")
    yield from _layout(trace)
    yield from _rhythm(trace)


def _displacements(trace: Floats, lag: int, name: str) -> Iterator[Feature]:
    moves = trace[:, lag:] - trace[:, :-lag]
    count = moves.shape[1]
    sizes = np.abs(moves)
    usual = sizes.sum(axis=1, keepdims=True) / count + TINY
    yield Feature(f"{name}.size", np.log(usual + 1e-3))
    shape = quantiles(sizes, 0.25, 0.5, 0.75, 0.95) / usual
    yield Feature(f"{name}.shape", np.log(shape + 0.05))
    # Reading goes one way in many small steps and comes back in a few large ones.
    relative = (moves - moves.sum(axis=1, keepdims=True) / count) / usual
    yield Feature(f"{name}.skew", np.tanh(2 * relative).sum(axis=1) / count, BY_AXIS)
    yield Feature(f"{name}.far_skew", np.tanh(relative / 2).sum(axis=1) / count, BY_AXIS)
    roots = np.sqrt(sizes)  # or the few largest moves would decide
    both = np.concatenate([roots, np.copysign(roots, moves)])
    both -= both.sum(axis=1, keepdims=True) / count
    both /= np.sqrt((both * both).sum(axis=1, keepdims=True)) + TINY
    yield Feature(f"{name}.coupling", (both[0] @ both[1], abs(both[2] @ both[3])))
    yield Feature(f"{name}.persistence", (both[:, lag:] * both[:, :-lag]).sum(axis=1))


def _layout(trace: Floats) -> Iterator[Feature]:
    """A driver keeps to one point and leaves it briefly; a reader covers a line evenly."""
    edges = quantiles(trace, 0.02, 0.1, 0.25, 0.75, 0.9, 0.98)
    width = edges[:, 4:5] - edges[:, 1:2] + 1e-3
    edges = np.arcsinh(2 * edges / width)
    low, high = edges[:, :3], edges[:, :2:-1]
    yield Feature("layout.width", np.log(width))
    yield Feature("layout.tails", high - low)
    yield Feature("layout.lean", high + low, np.repeat(BY_AXIS, 3))


def _rhythm(trace: Floats) -> Iterator[Feature]:
    """How the power of the velocity is shared among octaves. Lines of text come at a beat."""
    power = np.abs(np.fft.rfft(np.diff(trace))) ** 2
    hertz = np.fft.rfftfreq(trace.shape[1] - 1, 1 / RATE)
    bands = np.diff(power.cumsum(axis=1)[:, np.searchsorted(hertz, _BANDS_HZ)])
    yield Feature("rhythm", np.log(bands / (bands.sum(axis=1, keepdims=True) + TINY) + 0.01))
