"""Whether a zone log's times can be seconds, with a row for each sample."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from gaze_dynamics.core.errors import InputError, Warn
from gaze_dynamics.core.records import Zone
from gaze_dynamics.core.records.base import Floats
from gaze_dynamics.core.stamps import SECOND, seconds
from gaze_dynamics.core.timing import SLOWEST

_SLOWEST_S = seconds(SLOWEST)
_FASTEST_HZ = 2500  # the fastest eye trackers give 2,000
_TRACKER_HZ = 1100  # above it, a camera's rate in minutes is likelier than a tracker's in seconds
_CAMERA_HZ = 250
_IMPOSSIBLE_LOOK_S = 0.15  # the eye takes longer to leave the road and return
_PLAIN_LOOK_S, _LONGEST_LOOK_S = 0.6, 150
# In minutes, these would be three looks of over half a minute, or one of two minutes.
_PROVING_LOOKS, _PROVING_LOOK_S = 3, 2
_SHORT_LOG_S, _LONG_LOG_S = 10, 60
_FLICKER_ROWS = 1.5
_MOST_HOLES = 0.2  # as a share of the rows
_CURE = "t must be in seconds, with a row for each sample"


def check_row_times(path: Path, stamps: Sequence[int], zones: Sequence[Zone], warn: Warn) -> None:
    """The rate alone cannot tell: 1 Hz in minutes looks like 60 Hz. Long looks prove seconds.

    Short ones alone prove nothing, as real trackers flicker, so such a log is read with a warning.
    """
    steps = np.diff(stamps) / SECOND
    if not len(steps):
        return
    held = _held_s(path, steps, np.diff(zones) != 0)
    rate_hz = np.count_nonzero(held) / held.sum()
    looks = _looks_s(np.array(zones[:-1]), held)
    if len(looks) > 1 and looks.min() > _LONGEST_LOOK_S:
        raise InputError(
            f"{path}: its shortest look away lasts {looks.min():.0f} s, as if t were in "
            f"milliseconds; {_CURE}"
        )
    if rate_hz * _SLOWEST_S < 60:  # too slow to be a usable log in minutes
        return
    spells = np.add.reduceat(held, np.flatnonzero(np.diff(zones[:-1], prepend=-1)))
    doubtful = _may_be_minutes(looks, spells, rate_hz)
    if rate_hz > (_TRACKER_HZ if doubtful else _FASTEST_HZ):
        raise InputError(
            f"{path}: {len(stamps):,} rows cover only {held.sum():.3g} s, as if t were in "
            f"minutes, hours or a spreadsheet's days; {_CURE}"
        )
    if doubtful and _never_rests(looks, spells, rate_hz):
        raise InputError(
            f"{path}: its looks away last {np.median(looks):.2g} s and no zone is held for "
            f"{_PROVING_LOOK_S} s, as if t were in minutes; {_CURE}"
        )
    if doubtful:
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


def _looks_s(zones: NDArray[np.int_], held: NDArray[np.float64]) -> NDArray[np.float64]:
    """Each time away from Front, but for a short one that is a blink, a loss, or cut by an end."""
    front = zones == Zone.FRONT
    starts = np.flatnonzero(np.concatenate([[True], front[1:] != front[:-1]]))
    known: NDArray[np.float64] = np.add.reduceat(held * (zones != Zone.UNKNOWN), starts)
    doubtful = np.logical_or.reduceat(np.isin(zones, (Zone.UNKNOWN, Zone.EYES_CLOSED)), starts)
    doubtful[[0, -1]] = True
    kept = ~front[starts] & (~doubtful | (known >= _PLAIN_LOOK_S))
    lengths: NDArray[np.float64] = known[kept]
    return lengths


def _never_rests(looks_s: Floats, spells_s: Floats, rate_hz: float) -> bool:
    """A tracker's flicker is single rows, or lies between long spells in one zone."""
    if len(looks_s) < _PROVING_LOOKS or spells_s.max() >= _PROVING_LOOK_S:
        return False
    return bool(_FLICKER_ROWS / rate_hz < np.median(looks_s) < _IMPOSSIBLE_LOOK_S)


def _may_be_minutes(looks_s: Floats, spells_s: Floats, rate_hz: float) -> bool:
    plain = np.count_nonzero(looks_s >= _PLAIN_LOOK_S)
    if plain >= _PROVING_LOOKS or looks_s.max(initial=0) >= _PROVING_LOOK_S:
        return False
    if rate_hz > _CAMERA_HZ:
        return True
    # Closures of several seconds, in minutes, are as long as blinks.
    if len(spells_s) > 1 and spells_s.sum() < (_SHORT_LOG_S if plain else _LONG_LOG_S):
        return True
    return bool(len(looks_s) and (not plain or np.median(looks_s) < _IMPOSSIBLE_LOOK_S))
