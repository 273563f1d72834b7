"""Whether a window of events can support a fine label."""

from collections.abc import Sequence
from math import radians

import numpy as np

from gaze_dynamics.core.records import EyeEvent, GazeUnit
from gaze_dynamics.core.records.base import Floats
from gaze_dynamics.core.stamps import seconds
from gaze_dynamics.eyes.task.trace import RATE, bridged, despiked, reach, samples_in, to_trace

SLOWEST_HZ = 18
LEAST_SEEN = 0.5
NOISIEST = radians(0.7)  # median step; a reading saccade is about three times that
LEAST_CONTRAST = 12  # Gaussian noise of any colour has 6 at most, and real gaze mostly over 25
_NEARLY = 0.95  # the event that is still open has not been published
_FEWEST_STEPS = 20
_SACCADE = 3  # samples


def usable_trace(events: Sequence[EyeEvent], shortest_s: float, longest_s: float) -> Floats | None:
    """The last `longest_s` of gaze, or None if it is too short, slow, gappy or noisy."""
    span = min(seconds(events[-1].stamp - events[0].start), longest_s) if events else 0
    if span < _NEARLY * shortest_s:
        return None
    times, points = samples_in(events, span)
    if len(times) < _FEWEST_STEPS or np.median(np.diff(times)) > 1 / SLOWEST_HZ:
        return None
    trace = to_trace(times, points)
    steps = np.diff(trace)
    steps = steps[:, np.isfinite(steps[0])]
    if steps.shape[1] < LEAST_SEEN * span * RATE:
        return None
    if events[-1].unit == GazeUnit.RADIAN and np.median(np.hypot(*steps)) > NOISIEST:
        return None
    clean = despiked(bridged(trace))
    return trace if max(map(_contrast, steps, clean, reach(clean))) >= LEAST_CONTRAST else None


def _contrast(steps: Floats, clean: Floats, usual: Floats) -> float:
    """How far saccades stand out from the steps between them, along one axis.

    They must be both abrupt, which a random walk is not, and lasting, which a spike is not.
    """
    # A quantised or repeated sample makes a step of 0, which says nothing of the noise.
    sizes = np.sort(np.abs(steps[np.abs(steps) > 1e-4 * usual]))
    if len(sizes) < _FEWEST_STEPS:
        return 0.0
    moves = np.sort(np.abs(clean[_SACCADE:] - clean[:-_SACCADE]))
    largest = min(values[-len(values) // 20 :].mean() for values in (sizes, moves))
    return float(largest / sizes[: len(sizes) * 6 // 10].mean())
