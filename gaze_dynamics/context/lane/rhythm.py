"""Tells dashes from wear: dashes repeat at one period, along the road and from frame to frame."""

from math import exp
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gaze_dynamics.core.records.base import Floats

# Real periods run from 4 to 20 m. The range is wider because the field of view may be a guess.
_PERIODS_M = np.geomspace(2.5, 26, 40)[:, None]
_PHASES = 20
_DASH_LENGTHS = np.arange(3, 12)  # in phases; a dash is hardly longer than its gap
_SINCE_START = (np.arange(_PHASES)[:, None] - np.arange(_PHASES)) % _PHASES
# Whether a phase is painted, for each start of a dash and each length of it.
_PATTERNS = (_SINCE_START[:, :, None] < _DASH_LENGTHS).reshape(_PHASES, -1).astype(np.float32)
_FIRST_BIN = _PHASES * np.arange(len(_PERIODS_M))[:, None]
_STUD_M, _STUD_SHARE = 0.5, 0.3  # a stud is shorter than this, and than this share of a dash
_MIN_SPAN_M = 5.0  # from the nearest paint to the farthest
_MEMORY_S = 2.0
# The misfit allowed in one picture, which wear often fits by chance, and after a long look.
_MISFIT_AT_FIRST, _MISFIT_AT_LAST = 0.15, 0.25
_SEVERAL_DASHES_S = 0.6  # of watching single dashes, each of which passes in about 0.3 s
_LONGEST_LOOK_S = 0.25  # one picture proves no more than this, however long ago the last was
_PROOF_S = 1.0  # how long a line must be regular, once it has been seen not to be


class Fit(NamedTuple):
    """Shares of a marking's length that are wrongly taken to be paint or gap."""

    dashed: Floats  # by dashes of each period and length, placed as well as they can be
    plain: float  # by no pattern: all paint or all gap, whichever is nearer
    repeats: bool  # whether more than one dash is in view


def fit_dashes(distance_m: Floats, painted: NDArray[np.bool_]) -> Fit | None:
    """Fit the rows of a marking, from far to near. Return None if they show too little."""
    starts = np.flatnonzero(
        painted != np.concatenate(([False], painted[:-1]))
    )  # of paint and of gaps, in turn
    repeats = len(starts) > 2 and np.ptp(distance_m[painted]) > _MIN_SPAN_M
    if repeats:
        # Beyond the farthest paint, the rest may be hidden or too dark.
        far = starts[0]
        distance_m, painted, starts = distance_m[far:], painted[far:], starts - far
    elif len(starts) != 2 or painted[0]:  # a wide lens shows only one dash at a time
        return None
    length_m = distance_m**2 * (1 / distance_m[-1] - 1 / distance_m[-2])
    # Blur spreads paint into the row at each of its ends, so those rows say nothing.
    length_m[starts[::2]] = length_m[starts[1::2] - 1] = 0
    runs_m = np.add.reduceat(length_m, starts)
    stud = painted[starts] & (runs_m < min(_STUD_M, _STUD_SHARE * runs_m[::2].max()))
    weight = length_m / distance_m**2
    weight[starts[0] :] *= np.repeat(~stud, np.diff(starts, append=len(painted)))
    weight /= weight.sum()
    share = float(weight[painted].sum())
    turns = distance_m / _PERIODS_M
    bins = ((turns - np.floor(turns)) * _PHASES).astype(np.intp) + _FIRST_BIN
    cost = np.tile(np.where(painted, -weight, weight), len(_PERIODS_M))
    folded = np.bincount(bins.ravel(), cost, _PHASES * len(_PERIODS_M)).astype(np.float32)
    costs = (_PATTERNS.T @ folded.reshape(-1, _PHASES).T).reshape(_PHASES, -1)
    return Fit(costs.min(axis=0) + share, min(share, 1 - share), bool(repeats))


class Rhythm:
    """Whether one pattern of dashes has explained a marking over the last moments."""

    def __init__(self) -> None:
        self._dashed: Floats | float = 0.0
        self._plain = 0.0
        self._seen_s = 0.0
        self._unproven_s = 0.0
        self._repeated = False
        self.is_regular = False

    def interrupt(self) -> None:
        """Note a stretch of solid line, after which gaps are wear until they prove regular."""
        self._unproven_s, self.is_regular = _PROOF_S, False

    def see(self, fit: Fit, elapsed_s: float) -> None:
        kept = exp(-elapsed_s / _MEMORY_S)
        self._dashed, self._plain = kept * self._dashed + fit.dashed, kept * self._plain + fit.plain
        watched_s = min(elapsed_s, _LONGEST_LOOK_S)
        self._seen_s += watched_s
        misfit = self._dashed.min()
        irregular = misfit >= _MISFIT_AT_LAST * self._plain
        self._unproven_s = _PROOF_S if irregular else self._unproven_s - watched_s
        allowed = np.interp(self._seen_s, (0, _MEMORY_S), (_MISFIT_AT_FIRST, _MISFIT_AT_LAST))
        self._repeated |= fit.repeats or self._seen_s > _SEVERAL_DASHES_S
        proven = self._repeated and self._unproven_s <= 0
        self.is_regular = bool(proven and misfit < allowed * self._plain)
