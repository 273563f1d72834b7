"""Whether a zone log's times can be seconds, with a row for each sample."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from gaze_dynamics.core.errors import InputError, Warn
from gaze_dynamics.core.records import Zone
from gaze_dynamics.core.stamps import SECOND, seconds
from gaze_dynamics.dynamics.cadence import SLOWEST

_SLOWEST_S = seconds(SLOWEST)
_FASTEST_HZ = 2500  # the fastest eye trackers give 2,000
_CAMERA_HZ = 250  # above it, minutes are likelier than a tracker, unless the looks say otherwise
_SHORTEST_LOOK_S, _PLAIN_LOOK_S, _LONGEST_LOOK_S = 0.25, 0.6, 150
_LEAST_STAY_S, _LEAST_FAST_LOG_S = 2, 10
_MOST_HOLES = 0.2  # as a share of the rows
_CURE = "t must be in seconds, with a row for each sample"


def check_row_times(path: Path, stamps: Sequence[int], zones: Sequence[Zone], warn: Warn) -> None:
    """The rate alone cannot tell: 1 Hz in minutes looks like 60 Hz. The length of looks can."""
    steps = np.diff(stamps) / SECOND
    changes, holes = np.diff(zones) != 0, steps > _SLOWEST_S
    if not len(steps):
        return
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
    rate_hz = np.count_nonzero(held) / held.sum()
    starts = np.flatnonzero(np.concatenate([[True], changes[:-1]]))
    stays = np.add.reduceat(held, starts)
    looks = stays[~np.isin(np.array(zones)[starts], (Zone.FRONT, Zone.UNKNOWN))]
    longest_s = looks.max(initial=0)
    fast = rate_hz * _SLOWEST_S >= 60  # enough to be a usable log in minutes
    hurried = fast and 0 < longest_s < _SHORTEST_LOOK_S
    unproven = 0 < longest_s < _PLAIN_LOOK_S or held.sum() < _LEAST_FAST_LOG_S
    if (
        rate_hz > _FASTEST_HZ
        or (rate_hz > _CAMERA_HZ and unproven)
        or (hurried and stays.max() < _LEAST_STAY_S)
    ):
        raise InputError(
            f"{path}: {len(stamps):,} rows cover only {held.sum():.3g} s, as if t were in "
            f"minutes, hours or a spreadsheet's days; {_CURE}"
        )
    if len(looks) > 1 and looks.min() > _LONGEST_LOOK_S:
        raise InputError(
            f"{path}: its shortest look away lasts {looks.min():.0f} s, as if t were in "
            f"milliseconds; {_CURE}"
        )
    if hurried:
        warn(f"{path}: no look away lasts {_SHORTEST_LOOK_S:g} s; is t in minutes, not seconds?")
