"""Forecasts of whole drives, and by models that have not seen them."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from gaze_dynamics.core.errors import InputError
from gaze_dynamics.core.records.base import Floats
from gaze_dynamics.dynamics.forecast.alarms import HORIZON_S, Forecast
from gaze_dynamics.dynamics.forecast.drives import WindowedDrive
from gaze_dynamics.dynamics.forecast.examples import forecastable

FOLDS = 3
LONGEST_PIECE_S = 60.0

# Scores (rows, labels) for a drive, and a way to learn such scores from drives.
Scorer = Callable[[WindowedDrive], Floats]
Learner = Callable[[Sequence[WindowedDrive]], Scorer]


def forecast(drive: WindowedDrive, scorer: Scorer) -> Forecast:
    """At every GazeDynamics, and withheld where the live stage withholds it."""
    scores = np.where(forecastable(drive)[:, None], scorer(drive), np.nan)
    return Forecast(drive.times, scores, drive.events)


def out_of_fold(drives: Sequence[WindowedDrive], learn: Learner) -> list[Forecast]:
    """Each drive's forecast by a model that has not seen its driver."""
    scorers: dict[str, Scorer] = {}
    for held_out in driver_folds(drives):
        rest = [drive for drive in drives if drive.driver not in held_out]
        if not rest:
            raise InputError("setting the alarm threshold takes more driving than this")
        scorers |= dict.fromkeys(held_out, learn(rest))
    return [forecast(drive, scorers[drive.driver]) for drive in drives]


def foldable(drives: Sequence[WindowedDrive], labels: Sequence[str]) -> Sequence[WindowedDrive]:
    """The drives, if every fold of drivers leaves each maneuver to learn from.

    Otherwise, as with one driver, pieces of them, dealt in turn to stand-in drivers.
    """
    left_over = (
        {event.label for d in drives if d.driver not in held_out for event in d.events}
        for held_out in driver_folds(drives)
    )
    if all(set(labels[1:]) <= shown for shown in left_over):
        return drives
    pieces = (piece for drive in drives for piece in _pieces(drive))
    return [replace(piece, driver=str(index % FOLDS)) for index, piece in enumerate(pieces)]


def driver_folds(drives: Sequence[WindowedDrive]) -> list[list[str]]:
    drivers = sorted({drive.driver for drive in drives})
    return [drivers[fold::FOLDS] for fold in range(min(FOLDS, len(drivers)))]


def _pieces(drive: WindowedDrive) -> list[WindowedDrive]:
    # One more than FOLDS, so that drives which follow one script are not all dealt alike.
    count = max(FOLDS + 1, int((drive.times[-1] - drive.times[0]) / LONGEST_PIECE_S))
    pieces = []
    for rows in np.array_split(np.arange(len(drive.times)), min(count, len(drive.times))):
        start, end = drive.times[rows[[0, -1]]]
        events = tuple(e for e in drive.events if e.end >= start and e.moment - HORIZON_S <= end)
        pieces.append(replace(drive.pick(slice(rows[0], rows[-1] + 1)), events=events))
    return pieces
