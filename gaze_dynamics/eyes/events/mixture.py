"""The detector of Braunagel et al.: an online Bayesian mixture for saccades, PCA for pursuits.

It also follows Tafaj et al. (ETRA 2012, ICANN 2013). Speeds stand in for the distances between
samples, since stamps may be uneven.
"""

from math import exp, hypot, lgamma, log, sqrt

import numpy as np
from numpy.typing import NDArray

from gaze_dynamics.core.compiled import compiled
from gaze_dynamics.core.stamps import SECOND
from gaze_dynamics.eyes.events.parameters import EventParameters
from gaze_dynamics.eyes.events.samples import FIXATION, PURSUIT, SACCADE, SEEN, Table, new_state

_Array = NDArray[np.float64]

# Labelling cannot wait for a full first batch, so the prior is refitted as the batch grows.
_BATCH_S, _BATCH_GROWTH, _LEAST_BATCH, _LARGEST_BATCH = 8.0, 1.3, 8, 4096
_EM_ROUNDS = 15
_LEAST_CLOUD, _LARGEST_CLOUD = 5, 512
_COUNT, _MEAN, _SCATTER = range(3)  # a Normal-Gamma posterior: kappa = 2 alpha, m, 2 beta
_STATE = np.dtype(
    [(name, "f8") for name in ("memory_s", "window_s", "ratio", "least_speed")]
    + [(name, "f8") for name in ("x", "y", "batch_s", "resolution")]
    + [(name, "i8") for name in ("stamp", "joined", "batch", "fitted", "run")]
)


class MixtureLabeller:
    """A `Labeller` that uses the paper's method. It needs no look-ahead."""

    def __init__(self, parameters: EventParameters) -> None:
        self._state = new_state(
            _STATE,
            memory_s=parameters.mixture_memory_s,
            window_s=parameters.pca_window_s,
            ratio=parameters.pca_ratio,
            least_speed=parameters.pca_speed,
            resolution=np.inf,
        )
        self._components = np.zeros((2, 3))  # fixation, saccade
        self._batch = np.empty(_LARGEST_BATCH)
        self._cloud = np.empty((_LARGEST_CLOUD, 3))

    def label(self, samples: Table, fresh: int) -> int:
        _label(self._state, self._components, self._batch, self._cloud, samples)
        return len(samples)


@compiled
def _saccade_share(components: _Array, speed: float, resolution: float) -> float:
    """The saccade's responsibility, from the Student-t predictive densities."""
    if speed <= components[0, _MEAN]:
        return 0.0
    if speed >= components[1, _MEAN]:
        return 1.0
    odds = 0.0
    for k in range(2):
        n = components[k, _COUNT] + 1
        # Most steps of a quantised signal are zero, which would leave no variance at all.
        spread = max(components[k, _SCATTER], n * resolution**2 / 4) * (n + 1) / n
        density = lgamma((n + 1) / 2) - lgamma(n / 2) - log(spread) / 2
        density -= (n + 1) / 2 * log(1 + (speed - components[k, _MEAN]) ** 2 / spread)
        odds += (2 * k - 1) * (log(n) + density)
    return 1 / (1 + exp(-odds))


@compiled
def _update(components: _Array, speed: float, share: float, retained: float) -> None:
    for k in range(2):
        weight = share if k else 1 - share
        count = components[k, _COUNT] * retained
        components[k, _COUNT] = count + weight
        components[k, _SCATTER] *= retained
        if weight > 0:
            error = speed - components[k, _MEAN]
            components[k, _MEAN] += weight * error / (count + weight)
            components[k, _SCATTER] += weight * count * error**2 / (count + weight)


@compiled
def _fit(components: _Array, speeds: _Array, resolution: float) -> None:
    """Expectation maximisation, starting from a split at twice the mean."""
    split = 2 * speeds.mean()
    shares = np.empty(len(speeds))
    for turn in range(_EM_ROUNDS):
        for i, speed in enumerate(speeds):
            shares[i] = _saccade_share(components, speed, resolution) if turn else speed > split
        components.fill(0.0)
        components[1, _MEAN] = 2 * split
        for i, speed in enumerate(speeds):
            _update(components, speed, shares[i], 1.0)


@compiled
def _is_pursuit(state: Table, cloud: _Array, saccade_speed: float) -> bool:
    s = state[0]
    newest = cloud[(s.run - 1) % len(cloud)]
    n = 0
    span = sx = sy = sxx = sxy = syy = 0.0
    while n < min(s.run, len(cloud)):
        point = cloud[(s.run - 1 - n) % len(cloud)]
        if n >= _LEAST_CLOUD and newest[0] - point[0] > s.window_s:
            break
        span, x, y = newest[0] - point[0], point[1] - newest[1], point[2] - newest[2]
        sx, sy, sxx, sxy, syy = sx + x, sy + y, sxx + x * x, sxy + x * y, syy + y * y
        n += 1
    if n < _LEAST_CLOUD:
        return False
    xx, xy, yy = (sxx - sx * sx / n) / n, (sxy - sx * sy / n) / n, (syy - sy * sy / n) / n
    middle, reach = (xx + yy) / 2, hypot((xx - yy) / 2, xy)
    major, minor = middle + reach, middle - reach
    # Drift and quantisation stretch a cloud too, but slowly.
    return bool(major > s.ratio * minor and sqrt(12 * major) > s.least_speed * saccade_speed * span)


@compiled
def _label(state: Table, components: _Array, batch: _Array, cloud: _Array, samples: Table) -> None:
    s = state[0]
    for i in range(len(samples)):
        sample = samples[i]
        if sample.kind != SEEN:
            s.joined = s.run = 0
            continue
        share, step_s = 0.0, (sample.stamp - s.stamp) / SECOND
        if s.joined:
            speed = hypot(sample.x - s.x, sample.y - s.y) / step_s
            if speed > 0:
                s.resolution = min(s.resolution, speed)
            if s.batch_s < _BATCH_S and s.batch < len(batch):
                batch[s.batch] = speed
                s.batch += 1
                s.batch_s += step_s
                if s.batch >= max(_LEAST_BATCH, _BATCH_GROWTH * s.fitted):
                    s.fitted = s.batch
                    _fit(components, batch[: s.batch], s.resolution)
            if s.fitted:
                share = _saccade_share(components, speed, s.resolution)
                _update(components, speed, share, exp(-step_s / s.memory_s))
        s.stamp, s.x, s.y, s.joined = sample.stamp, sample.x, sample.y, 1
        if share > 0.5:
            sample.kind, s.run = SACCADE, 0
            continue
        point = cloud[s.run % len(cloud)]
        point[0] = cloud[(s.run - 1) % len(cloud), 0] + step_s if s.run else 0.0
        point[1], point[2] = sample.x, sample.y
        s.run += 1
        pursuit = _is_pursuit(state, cloud, components[1, _MEAN])
        sample.kind, sample.pursuit = (PURSUIT, 1.0) if pursuit else (FIXATION, -1.0)
