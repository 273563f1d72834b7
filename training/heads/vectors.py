"""Arithmetic on triples, and noise, for compiled shaders."""

from math import exp, floor, sqrt

import numpy as np
from scipy.ndimage import gaussian_filter

from gaze_dynamics.core.compiled import compiled

Triple = tuple[float, float, float]

_NOISE = gaussian_filter(np.random.default_rng(0).normal(size=(128, 128)), 0.7, mode="wrap")
_NOISE /= _NOISE.std()


@compiled
def dot(a: Triple, b: Triple) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


@compiled
def scaled(a: Triple, factor: float) -> Triple:
    return a[0] * factor, a[1] * factor, a[2] * factor


@compiled
def times(a: Triple, b: Triple) -> Triple:
    return a[0] * b[0], a[1] * b[1], a[2] * b[2]


@compiled
def moved(a: Triple, step: Triple, factor: float) -> Triple:
    return a[0] + step[0] * factor, a[1] + step[1] * factor, a[2] + step[2] * factor


@compiled
def mixed(a: Triple, b: Triple, share: float) -> Triple:
    return moved(scaled(a, 1 - share), b, share)


@compiled
def unit(a: Triple) -> Triple:
    return scaled(a, 1 / sqrt(dot(a, a) + 1e-18))


@compiled
def ramp(value: float, start: float, end: float) -> float:
    """A smooth step from 0 at `start` to 1 at `end`."""
    share = min(max((value - start) / (end - start), 0.0), 1.0)
    return share * share * (3 - 2 * share)


@compiled
def bump(offset: float, width: float) -> float:
    return exp(-((offset / width) ** 2)) if abs(offset) < 2.5 * width else 0.0


@compiled
def noise(x: float, y: float) -> float:
    """Smooth, with features about two units wide and a deviation near one."""
    i, j = floor(x), floor(y)
    u, v = x - i, y - j
    near = _NOISE[i & 127, j & 127] * (1 - v) + _NOISE[i & 127, (j + 1) & 127] * v
    far = _NOISE[(i + 1) & 127, j & 127] * (1 - v) + _NOISE[(i + 1) & 127, (j + 1) & 127] * v
    return near * (1 - u) + far * u
