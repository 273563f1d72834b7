"""A trace as another tracker, or a quicker or slower person, might have given it."""

import numpy as np

from gaze_dynamics.core.records.base import Floats
from gaze_dynamics.eyes.task.trace import bridged, despiked, reach


def with_faults_of(donor: Floats, trace: Floats) -> Floats:
    """The eye movements of `trace`, with the donor's noise, spikes and gaps in place of its own."""
    clean = despiked(bridged(trace))
    seen = np.isfinite(donor[0])
    donor_clean = despiked(donor[:, seen])
    faults = np.full(donor.shape, np.nan)
    faults[:, seen] = (donor[:, seen] - donor_clean) / reach(donor_clean)
    return np.asarray(clean + faults[:, np.arange(clean.shape[1]) % len(seen)] * reach(clean))


def varied(trace: Floats, random: np.random.Generator) -> Floats:
    """At up to a fifth more or less speed, and with the tracker rolled by a few degrees."""
    index = np.arange(trace.shape[1])
    moments = np.arange(0, index[-1], np.exp(random.uniform(-0.2, 0.2)))
    units = reach(despiked(bridged(trace)))
    paced = np.array([np.interp(moments, index, axis) for axis in trace / units])
    roll = random.normal(0, 0.1)
    return np.asarray(np.array([[1, -roll], [roll, 1]]) @ paced * units)


def stretched(trace: Floats, random: np.random.Generator) -> Floats:
    """With y in up to 1.8 times the unit of x, or the reverse, as in a picture normalised to 1."""
    return np.asarray(trace * np.array([[1], [np.exp(random.uniform(-0.6, 0.6))]]))
