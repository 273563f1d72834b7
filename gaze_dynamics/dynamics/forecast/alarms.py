"""Counting a forecast's alarms against what the driver then did."""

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
FIRST_SCORED_S = 7.0  # a maneuver earlier in its drive leaves too little to forecast it from
_BISECTIONS = 10
_ROUNDING_S = 1e-6


class Forecast(NamedTuple):
    """Scores (times, labels) between 0 and 1, or NaN. The first label never alarms."""

    times: Floats
    scores: Floats
    events: Sequence[Event]


@dataclass(frozen=True)
class Tally:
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
        return float(np.mean(np.array(self.leads) >= early_s)) if self.leads else np.nan

    @property
    def false_per_hour(self) -> float:
        return self.false_alarms / self.hours if self.hours else np.nan


def alarming(scores: Floats, threshold: Floats | float) -> NDArray[np.intp]:
    """The column of the label that alarms, or 0, for one row of scores or for each of many."""
    maneuvers = scores[..., 1:]
    raised = np.maximum.reduce(maneuvers, axis=-1) >= threshold
    columns: NDArray[np.intp] = (maneuvers.argmax(axis=-1) + 1) * raised
    return columns


def tally(forecasts: Iterable[Forecast], labels: Sequence[str], threshold: Floats | float) -> Tally:
    """An alarm is true from HORIZON_S before a maneuver with its label until that one's end."""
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
