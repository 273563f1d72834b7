"""Forecasts of whole drives, and cross-validation by driver."""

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

# A Scorer gives a drive's scores as (rows, labels). A Learner fits a Scorer to drives.
Scorer = Callable[[WindowedDrive], Floats]
Learner = Callable[[Sequence[WindowedDrive]], Scorer]


def forecast(drive: WindowedDrive, scorer: Scorer) -> Forecast:
    """Score every row. Rows with too little known gaze get NaN, as in the live stage."""
    scores = np.where(forecastable(drive)[:, None], scorer(drive), np.nan)
    return Forecast(drive.times, scores, drive.events)


def out_of_fold(drives: Sequence[WindowedDrive], learn: Learner) -> list[Forecast]:
    """Forecast each drive with a model that was fitted without its driver."""
    scorers: dict[str, Scorer] = {}
    for held_out in driver_folds(drives):
        rest = [drive for drive in drives if drive.driver not in held_out]
        if not rest:
            raise InputError("setting the alarm threshold takes more driving than this")
        scorers |= dict.fromkeys(held_out, learn(rest))
    return [forecast(drive, scorers[drive.driver]) for drive in drives]


def foldable(drives: Sequence[WindowedDrive], labels: Sequence[str]) -> Sequence[WindowedDrive]:
    """Return the drives in a form that can be cross-validated.

    They are unchanged if every fold's training set holds each maneuver. Otherwise, as with a single
    driver, they are cut into pieces, which are assigned in turn to FOLDS made-up drivers.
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
    """Deal the drivers, in order of name, into at most `FOLDS` groups to hold out in turn."""
    drivers = sorted({drive.driver for drive in drives})
    return [drivers[fold::FOLDS] for fold in range(min(FOLDS, len(drivers)))]


def _pieces(drive: WindowedDrive) -> list[WindowedDrive]:
    # One more than FOLDS, so that drives which follow the same script get different assignments.
    count = max(FOLDS + 1, int((drive.times[-1] - drive.times[0]) / LONGEST_PIECE_S))
    pieces = []
    for rows in np.array_split(np.arange(len(drive.times)), min(count, len(drive.times))):
        start, end = drive.times[rows[[0, -1]]]
        events = tuple(e for e in drive.events if e.end >= start and e.moment - HORIZON_S <= end)
        pieces.append(replace(drive.pick(slice(rows[0], rows[-1] + 1)), events=events))
    return pieces
