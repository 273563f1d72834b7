"""Scores a forecast's alarms against the maneuvers that the driver then made."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gaze_dynamics.core.records.base import Floats
from gaze_dynamics.core.timing import covered_s
from gaze_dynamics.dynamics.forecast.drives import Event

HORIZON_S = 5.0  # an alarm may come this long before its maneuver
REPEAT_S = 5.0  # an alarm that stays on counts again after this long
FIRST_SCORED_S = 7.0  # earlier maneuvers have too little history to count toward recall
_BISECTIONS = 10
_ROUNDING_S = 1e-6


class Forecast(NamedTuple):
    """One drive's forecast, with the maneuvers that really happened.

    `times` are in seconds. `scores` has the shape (times, labels), and is between 0 and 1, or NaN
    where there is no forecast. The first label is ordinary driving, which never alarms.
    """

    times: Floats
    scores: Floats
    events: Sequence[Event]


@dataclass(frozen=True)
class Tally:
    """The warnings and false alarms over some hours of driving. Tallies add up with `+`."""

    leads: tuple[float, ...] = ()  # per maneuver, seconds of warning; NaN if it was missed
    false_alarms: int = 0
    hours: float = 0.0
    true_alarms: int = 0

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(
            self.leads + other.leads,
            self.false_alarms + other.false_alarms,
            self.hours + other.hours,
            self.true_alarms + other.true_alarms,
        )

    def recall(self, early_s: float = 0.0) -> float:
        """Return the share of maneuvers that had at least `early_s` seconds of warning."""
        return float(np.mean(np.array(self.leads) >= early_s)) if self.leads else np.nan

    @property
    def false_per_hour(self) -> float:
        return self.false_alarms / self.hours if self.hours else np.nan


def alarming(scores: Floats, threshold: Floats | float) -> NDArray[np.intp]:
    """Return the column of the likeliest maneuver if it reaches the threshold, and otherwise 0.

    `scores` has the shape (labels,) or (rows, labels).
    """
    maneuvers = scores[..., 1:]
    raised = np.maximum.reduce(maneuvers, axis=-1) >= threshold
    columns: NDArray[np.intp] = (maneuvers.argmax(axis=-1) + 1) * raised
    return columns


def tally(forecasts: Iterable[Forecast], labels: Sequence[str], threshold: Floats | float) -> Tally:
    """Count the true alarms, false alarms and warning times at a threshold.

    An alarm is true if it comes between HORIZON_S before a maneuver of its label and that
    maneuver's end.
    """
    total = Tally()
    for times, scores, events in forecasts:
        total += Tally(hours=covered_s(times) / 3600)
        columns = alarming(scores, threshold)
        for column, label in enumerate(labels[1:], 1):
            alarms = _counted(times[columns == column])
            total += _match(alarms, [event for event in events if event.label == label])
    return total


def lowest_threshold(
    forecasts: Sequence[Forecast], labels: Sequence[str], false_per_hour: float
) -> float:
    """Find, by bisection, the lowest threshold that keeps within `false_per_hour` false alarms."""
    low, high = 0.0, 1.0
    for _ in range(_BISECTIONS):
        middle = (low + high) / 2
        if tally(forecasts, labels, middle).false_per_hour > false_per_hour:
            low = middle
        else:
            high = middle
    return high


def _counted(on: Floats) -> Floats:
    counted, index = [], 0
    while index < len(on):
        counted.append(on[index])
        index = int(on.searchsorted(on[index] + REPEAT_S - _ROUNDING_S))
    return np.array(counted)


def _match(alarms: Floats, events: Sequence[Event]) -> Tally:
    true = np.zeros(len(alarms), bool)
    leads = []
    for event in events:
        belongs = (alarms >= event.moment - HORIZON_S) & (alarms <= event.end)
        true |= belongs
        in_time = alarms[belongs & (alarms <= event.moment)]
        if event.moment >= FIRST_SCORED_S:
            leads.append(float(event.moment - in_time[0]) if len(in_time) else np.nan)
    return Tally(tuple(leads), int((~true).sum()), true_alarms=int(true.sum()))
