"""Selects the rows of a windowed drive that serve as training examples."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from gaze_dynamics.core.errors import InputError
from gaze_dynamics.core.records.base import Floats
from gaze_dynamics.dynamics.forecast.alarms import FIRST_SCORED_S, HORIZON_S
from gaze_dynamics.dynamics.forecast.drives import WindowedDrive, latest_at
from gaze_dynamics.dynamics.forecast.parameters import PredictorParameters

BEHAVIOUR_LEAD_S = 1.0  # a behaviour's windows end this long before its maneuver
Rows = NDArray[np.intp]


def require(label: str, examples: Floats) -> None:
    """Raise InputError if a label has no examples."""
    if not len(examples):
        raise InputError(f"too few examples of {label!r}: it must occur at several times")


def forecastable(drive: WindowedDrive) -> NDArray[np.bool_]:
    """Return a mask of the rows with enough known gaze for a forecast, by the default settings."""
    return drive.known >= PredictorParameters().min_known


def warning_rows(drive: WindowedDrive, label: str, warning_s: float) -> Rows:
    """Return positive examples: every second row in the `warning_s` before each such maneuver."""
    spans = [(e.moment - warning_s, e.moment) for e in drive.events if e.label == label]
    return np.flatnonzero(within(drive.times, spans) & forecastable(drive))[::2]


def ordinary_rows(drive: WindowedDrive, labels: Sequence[str]) -> Rows:
    """Return negative examples: every fifth row in which any alarm would be false.

    Neighbouring rows are nearly the same, so the others add little.
    """
    spans = [(e.moment - HORIZON_S, e.end) for e in drive.events if e.label in labels]
    return np.flatnonzero(~within(drive.times, spans) & forecastable(drive))[::5]


def lead_rows(drive: WindowedDrive, label: str) -> Rows:
    """Return one row per maneuver with this label, BEHAVIOUR_LEAD_S before it."""
    moments = [e.moment for e in drive.events if e.label == label and e.moment >= FIRST_SCORED_S]
    return latest_at(drive.times, np.array(moments) - BEHAVIOUR_LEAD_S)


def quiet_rows(drive: WindowedDrive) -> Rows:
    """Return rows HORIZON_S apart that are far from every maneuver, whatever its label."""
    ends = np.arange(drive.times[0] + HORIZON_S, drive.times[-1], HORIZON_S)
    spans = [(event.start - HORIZON_S, event.end + 2 * HORIZON_S) for event in drive.events]
    return latest_at(drive.times, ends[~within(ends, spans)])


def within(times: Floats, spans: Sequence[tuple[float, float]]) -> NDArray[np.bool_]:
    """Return a mask of the sorted `times` that lie in any (start, end) span, ends included."""
    inside = np.zeros(len(times), bool)
    for start, end in spans:
        inside[times.searchsorted(start) : times.searchsorted(end, side="right")] = True
    return inside
