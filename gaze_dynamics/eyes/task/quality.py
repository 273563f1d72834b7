"""Checks that a window of eye events is good enough for the task model."""

from collections.abc import Sequence
from math import radians

import numpy as np

from gaze_dynamics.core.records import EyeEvent, GazeUnit
from gaze_dynamics.core.records.base import Floats
from gaze_dynamics.core.stamps import seconds
from gaze_dynamics.eyes.task.trace import (
    LONGEST_STEP_S,
    RATE,
    averaged,
    despiked,
    median,
    resampled,
    samples_in,
    usual_step,
)

SLOWEST_HZ = 18
LEAST_SEEN = 0.5
NOISIEST = radians(0.7)  # median step; a reading saccade is about three times that
LEAST_CONTRAST = 12  # Gaussian noise of any colour has about 6, and real gaze mostly over 20
_NEARLY = 0.95  # the event that is still open has not been published
_FEWEST_STEPS = 20


def usable_trace(events: Sequence[EyeEvent], shortest_s: float, longest_s: float) -> Floats | None:
    """The last `longest_s` of gaze, or None if it is too short, slow, gappy or noisy."""
    span = min(seconds(events[-1].stamp - events[0].start), longest_s) if events else 0
    if span < _NEARLY * shortest_s:
        return None
    times, points = samples_in(events, span)
    if len(times) < _FEWEST_STEPS or usual_step(times) > 1 / SLOWEST_HZ:
        return None
    means, together = averaged(times, points)
    trace = resampled(times, means)
    if np.count_nonzero(np.isfinite(trace[0])) < LEAST_SEEN * span * RATE:
        return None
    clear = _shows_saccades(times[::together], means[:, ::together], events[-1].unit)
    return trace if clear else None


def _shows_saccades(times: Floats, points: Floats, unit: GazeUnit) -> bool:
    """Judged on the samples, because interpolation makes noise look smoother than it is."""
    steps = np.diff(points).compress(np.diff(times) <= LONGEST_STEP_S, axis=1)
    if steps.shape[1] < _FEWEST_STEPS:
        return False
    if unit == GazeUnit.RADIAN and median(np.hypot(*steps)) > NOISIEST:
        return False
    return any(found >= LEAST_CONTRAST for found in map(_contrast, np.abs(steps), despiked(points)))


def _contrast(steps: Floats, clean: Floats) -> float:
    """How far saccades stand out from the steps between them, along one axis.

    They must be both abrupt, which a random walk is not, and lasting, which a spike is not.
    """
    # A quantised or repeated sample makes a step of 0, which says nothing of the noise.
    steps = np.sort(steps[steps > 1e-6 * steps.mean()])
    if len(steps) < _FEWEST_STEPS:
        return 0.0
    across, well_across = clean[6:-3] - clean[3:-6], clean[9:] - clean[:-9]
    lasting = np.sort(np.minimum(np.abs(across), np.abs(well_across)))
    largest = min(sizes[-len(sizes) // 20 :].mean() for sizes in (steps, lasting))
    return float(largest / steps[: len(steps) * 6 // 10].mean())
