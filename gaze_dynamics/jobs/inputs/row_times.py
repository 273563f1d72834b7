"""Whether a zone log's times can be seconds, with a row for each sample."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from gaze_dynamics.core.errors import InputError, Warn
from gaze_dynamics.core.records import Zone
from gaze_dynamics.core.stamps import SECOND, seconds
from gaze_dynamics.dynamics.cadence import SLOWEST

_SLOWEST_S = seconds(SLOWEST)
_FASTEST_HZ = 2500  # the fastest eye trackers give 2,000
_TRACKER_HZ = 1100  # above it, a camera's rate in minutes is likelier than a tracker's in seconds
_CAMERA_HZ = 250
_IMPOSSIBLE_LOOK_S = 0.15  # the eye takes longer to leave the road and return
_PLAIN_LOOK_S, _LONGEST_LOOK_S = 0.6, 150
_LEAST_STAY_S = 2
_FLICKER_ROWS = 3
_MOST_HOLES = 0.2  # as a share of the rows
_CURE = "t must be in seconds, with a row for each sample"


def check_row_times(path: Path, stamps: Sequence[int], zones: Sequence[Zone], warn: Warn) -> None:
    """The rate alone cannot tell: 1 Hz in minutes looks like 60 Hz. The length of looks can.

    What may be either is taken as seconds, with a warning.
    """
    steps = np.diff(stamps) / SECOND
    if not len(steps):
        return
    held = _held_s(path, steps, np.diff(zones) != 0)
    rate_hz = np.count_nonzero(held) / held.sum()
    each = np.array(zones[:-1])
    looks = _looks_s(each, held)
    if len(looks) > 1 and looks.min() > _LONGEST_LOOK_S:
        raise InputError(
            f"{path}: its shortest look away lasts {looks.min():.0f} s, as if t were in "
            f"milliseconds; {_CURE}"
        )
    if rate_hz * _SLOWEST_S < 60:  # too slow to be a usable log in minutes
        return
    plain = looks.max(initial=0) >= _PLAIN_LOOK_S
    if rate_hz > (_FASTEST_HZ if plain else _TRACKER_HZ) or _is_too_quick(_steadied(each), held):
        raise InputError(
            f"{path}: {len(stamps):,} rows cover only {held.sum():.3g} s, as if t were in "
            f"minutes, hours or a spreadsheet's days; {_CURE}"
        )
    if _mostly_impossible(looks) or (not plain and (len(looks) or rate_hz > _CAMERA_HZ)):
        warn(
            f"{path}: read as {held.sum():.3g} s at {rate_hz:.0f} Hz, with few or no looks away of "
            "a usual length; if t is in minutes, no alert will be found, so write it in seconds"
        )


def _held_s(
    path: Path, steps: NDArray[np.float64], changes: NDArray[np.bool_]
) -> NDArray[np.float64]:
    """How long each row but the last holds. A hole or a step back counts for nothing."""
    holes = steps > _SLOWEST_S
    if (usual_s := float(np.sort(steps)[(len(steps) - 1) // 2])) > _SLOWEST_S:
        raise InputError(
            f"{path}: rows are usually {usual_s:g} s apart, and {_SLOWEST_S:g} s is the limit; "
            + _CURE
        )
    if holes.sum() > 1 and (holes.mean() > _MOST_HOLES or changes.all()):
        raise InputError(f"{path}: {holes.sum():,} rows are over {_SLOWEST_S:g} s apart; {_CURE}")
    held = np.where(holes, 0, np.maximum(steps, 0))
    if not held.any():
        raise InputError(f"{path}: its time does not advance; {_CURE}")
    return held


def _run_starts(values: NDArray[np.generic]) -> NDArray[np.intp]:
    return np.flatnonzero(np.concatenate([[True], values[1:] != values[:-1]]))


def _looks_s(zones: NDArray[np.int_], held: NDArray[np.float64]) -> NDArray[np.float64]:
    """Each time away from Front, but for a short one that is a blink, a loss, or cut by an end."""
    starts = _run_starts(zones == Zone.FRONT)
    known = np.add.reduceat(held * (zones != Zone.UNKNOWN), starts)
    doubtful = np.logical_or.reduceat(np.isin(zones, (Zone.UNKNOWN, Zone.EYES_CLOSED)), starts)
    doubtful[[0, -1]] = True
    kept = (zones[starts] != Zone.FRONT) & (~doubtful | (known >= _PLAIN_LOOK_S))
    return known[kept]


def _steadied(zones: NDArray[np.int_]) -> NDArray[np.int_]:
    """A few rows away from Front may be a classifier's flicker."""
    starts = _run_starts(zones == Zone.FRONT)
    rows = np.diff(starts, append=len(zones))
    return np.where(np.repeat(rows <= _FLICKER_ROWS, rows), Zone.FRONT, zones)


def _mostly_impossible(looks_s: NDArray[np.float64]) -> bool:
    return len(looks_s) > 1 and bool(np.mean(looks_s < _IMPOSSIBLE_LOOK_S) >= 2 / 3)


def _is_too_quick(zones: NDArray[np.int_], held: NDArray[np.float64]) -> bool:
    """A gaze that jitters at a zone's edge has such looks too, but it also rests somewhere."""
    looks_s = _looks_s(zones, held)
    longest_stay_s = np.add.reduceat(held, _run_starts(zones == Zone.FRONT)).max()
    return _mostly_impossible(looks_s) and longest_stay_s < _LEAST_STAY_S
