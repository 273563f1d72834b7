"""Data augmentation for the task model: a trace as another tracker or person might give it.

The gaze has no unit, so sizes are in reaches: how far it moves in 0.2 s (see `trace.reach`). The
ranges of the random faults are our choice.
"""

import numpy as np

from gaze_dynamics.core.records.base import Floats
from gaze_dynamics.eyes.task.quality import SLOWEST_HZ
from gaze_dynamics.eyes.task.trace import RATE, bridged, despiked, median, reach, resampled


def through_a_tracker(trace: Floats, random: np.random.Generator) -> Floats:
    """Apply each fault with probability 0.5, in the order in which a tracker adds them."""
    gaze = bridged(trace)
    gaze = (gaze - median(gaze)[:, None]) / np.sqrt(reach(despiked(gaze)).prod())
    for fault in (_head_moves, _lens_bends, _field_ends, _noise, _smoothing, _slower, _gaps):
        if random.random() < 0.5:
            gaze = fault(gaze, random)
    return gaze


def _head_moves(gaze: Floats, random: np.random.Generator) -> Floats:
    """The head follows the eyes more or less than it did, and sways; or the headset slips."""
    following = random.uniform(-0.7, 0.7) * _lagging(gaze, _between(0.4, 2, random))
    sway = _lagging(_wander(gaze, _between(0.5, 5, random), random), 0.2)
    moved: Floats = gaze - following + _between(0.2, 1.5, random) * sway
    return moved


def _lens_bends(gaze: Floats, random: np.random.Generator) -> Floats:
    """A wide lens or a poor calibration gives each part of the field another gain and tilt."""
    size = np.quantile(np.hypot(*gaze), 0.95) + 1
    x, y = np.tanh(gaze / size)
    terms = np.array([x, y, x * x, x * y, y * y])
    return np.asarray(gaze + size * random.normal(0, 0.15, (2, len(terms))) @ terms)


def _field_ends(gaze: Floats, random: np.random.Generator) -> Floats:
    """Gaze beyond a narrow field of view stays at its edge, or is lost."""
    edges = [np.quantile(axis, random.uniform([0, 0.88], [0.12, 1])) for axis in gaze]
    inside = gaze.clip(*np.transpose(edges)[..., None])
    seen = (inside == gaze).all(axis=0)
    return inside if random.random() < 0.5 else bridged(np.where(seen, gaze, np.nan))


def _noise(gaze: Floats, random: np.random.Generator) -> Floats:
    """Add noise with a random correlation time, and a different size on each axis."""
    size = _between(0.03, 0.35, random) * np.exp(random.normal(0, 0.3, (2, 1)))
    return np.asarray(gaze + size * _wander(gaze, _between(0.005, 0.2, random), random))


def _smoothing(gaze: Floats, random: np.random.Generator) -> Floats:
    return _lagging(gaze, _between(0.01, 0.07, random))


def _slower(gaze: Floats, random: np.random.Generator) -> Floats:
    """Resample at a lower and uneven rate. Higher rates are averaged down to RATE anyway."""
    known, rate = np.arange(gaze.shape[1]) / RATE, random.uniform(SLOWEST_HZ, RATE)
    times = np.arange(0, known[-1], 1 / rate)
    times += random.uniform(0, 0.4 / rate, len(times))
    return resampled(times, np.array([np.interp(times, known, axis) for axis in gaze]))


def _gaps(gaze: Floats, random: np.random.Generator) -> Floats:
    lost = np.zeros(gaze.shape[1], bool)
    count = round(_between(0.1, 1, random) * len(lost) / RATE)
    for start in random.integers(1, len(lost), count):
        lost[start : start + round(_between(0.1, 0.5, random) * RATE)] = True
    return np.where(lost, np.nan, gaze)


def _between(low: float, high: float, random: np.random.Generator) -> float:
    """Draw a number from a log-uniform distribution."""
    return float(low * (high / low) ** random.random())


def _lagging(values: Floats, lag_s: float) -> Floats:
    """A low-pass filter of the first order, which starts at the first value."""
    from scipy.signal import lfilter

    kept, first = np.exp(-1 / RATE / lag_s), values[:, :1]
    return np.asarray(first + lfilter([1 - kept], [1, -kept], values - first))


def _wander(like: Floats, memory_s: float, random: np.random.Generator) -> Floats:
    """Return low-pass filtered noise with a standard deviation of 1."""
    noise = _lagging(np.pad(random.normal(size=like.shape), ((0, 0), (1, 0))), memory_s)[:, 1:]
    return np.asarray(noise / noise.std())


def with_faults_of(donor: Floats, trace: Floats) -> Floats:
    """The eye movements of `trace`, with the donor's noise, spikes and gaps in place of its own."""
    clean = despiked(bridged(trace))
    seen = np.isfinite(donor[0])
    donor_clean = despiked(donor[:, seen])
    faults = np.full(donor.shape, np.nan)
    faults[:, seen] = (donor[:, seen] - donor_clean) / reach(donor_clean)
    return np.asarray(clean + faults[:, np.arange(clean.shape[1]) % len(seen)] * reach(clean))


def varied(trace: Floats, random: np.random.Generator) -> Floats:
    """Return the trace up to a fifth faster or slower, and rolled by a few degrees."""
    index = np.arange(trace.shape[1])
    moments = np.arange(0, index[-1], np.exp(random.uniform(-0.2, 0.2)))
    units = reach(despiked(bridged(trace)))
    paced = np.array([np.interp(moments, index, axis) for axis in trace / units])
    roll = random.normal(0, 0.1)
    return np.asarray(np.array([[1, -roll], [roll, 1]]) @ paced * units)


def stretched(trace: Floats, random: np.random.Generator) -> Floats:
    """Scale y by up to 1.8 either way, as when a tracker normalises both axes of its picture."""
    return np.asarray(trace * np.array([[1], [np.exp(random.uniform(-0.6, 0.6))]]))
