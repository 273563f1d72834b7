"""Finds the period of a looping video, from both the picture and the eyes.

Noise or a codec can hide a loop in any one pair of frames, but not in the mean distance over many
pairs. That mean rises with the lag between two frames, and dips at a loop's period. Flickering
light also gives a dip in the picture, and two blinks in a row give one in the eyes, but only a loop
sustains both.
"""

import numpy as np
from numpy.typing import NDArray

from gaze_dynamics.core.compiled import compiled
from gaze_dynamics.core.stamps import SECOND

LAG_STEP = SECOND // 30
LAGS = 124  # a loop of 2 s that is played to and fro has a period of 4 s
# The rows of a table of sums. The last is the distance to the closest old picture within the lag.
PAIRS, PICTURE, EYES, CLOSEST = range(4)
_SHORTEST, _NEAR_FILM, _FILM = 6, 105, 120  # lags
_NO_TWIN = 2.5  # the closest picture's distance, over that of the period
_TABLE_TIME, _TABLES = SECOND // 2, 8
_LEAST_PAIRS, _LEAST_SHARE = 8, 0.2  # the share is of the lag with the most pairs
# A lag's mean distance, over the greatest at any shorter lag.
_PICTURE_DIP, _EYES_DIP = 0.9, 0.45
_DEEP_DIP = 0.5
_FAINT_EYES_DIP = 0.75  # enough where the picture's dip has lasted; a codec can swallow a blink
_LEAST_EYE_MOVE = 0.3  # a mean distance that a blink exceeds, and the network's noise does not
# The number of tables in a row that confirm a loop. A chance match has left the sums by then.
_CONFIRMING_RUN = _TABLES + 3


class Period:
    """Sums of the squared distances between frames, by the time between them."""

    def __init__(self) -> None:
        self._tables = np.zeros((_TABLES, 4, LAGS))
        self._tick = 0
        # For each lag, how many tables in a row showed the picture's dip, and both dips.
        self._picture_runs = self._runs = np.zeros(LAGS, np.int64)
        self.confirmed = False

    def table(self, stamp: int) -> NDArray[np.float64]:
        """Where the distances from a frame with this stamp are to be added."""
        tick = stamp // _TABLE_TIME
        if tick > self._tick:
            picture, eyes, move = _dips(self._tables)
            repeats = picture < _PICTURE_DIP
            with_eyes = (eyes < _EYES_DIP) & (move > _LEAST_EYE_MOVE)
            self._picture_runs = (self._picture_runs + 1) * repeats
            self._runs = (self._runs + 1) * (
                repeats & (with_eyes | (self._runs >= _CONFIRMING_RUN))
            )
            for stale in range(max(self._tick, tick - _TABLES), tick):
                self._tables[(stale + 1) % _TABLES] = 0
            self._tick, self.confirmed = tick, bool(self._runs.max() >= _CONFIRMING_RUN)
        table: NDArray[np.float64] = self._tables[self._tick % _TABLES]
        return table

    def is_likely(self) -> bool:
        """Whether a loop is likely enough to ignore a blink. A living driver soon blinks again."""
        picture, eyes, _ = _dips(self._tables)
        eyes_dip = np.where(self._picture_runs >= _TABLES, _FAINT_EYES_DIP, _EYES_DIP)
        return bool(((picture < _PICTURE_DIP) & (eyes < eyes_dip)).any())


@compiled
def _dips(tables: NDArray[np.float64]) -> NDArray[np.float64]:
    """For each lag: the picture's dip, the eyes' dip, and the eyes' greatest distance up to it."""
    sums, dips = np.zeros((4, LAGS)), np.ones((3, LAGS))
    for table in tables:
        sums += table
    least_pairs = max(_LEAST_PAIRS, _LEAST_SHARE * sums[PAIRS].max())
    most_picture = most_eyes = 0.0
    best, least = 0, np.inf
    for lag in range(LAGS):
        if sums[PAIRS, lag] < least_pairs:
            continue
        picture, eyes = sums[PICTURE, lag] / sums[PAIRS, lag], sums[EYES, lag] / sums[PAIRS, lag]
        most_picture, most_eyes = max(most_picture, picture), max(most_eyes, eyes)
        if lag >= _NEAR_FILM and picture < least:
            best, least = lag, picture
        if lag >= _SHORTEST and most_picture > 0:
            dips[0, lag] = picture / most_picture
            dips[1, lag] = eyes / most_eyes if most_eyes > 0 else 1.0
            dips[2, lag] = most_eyes
    # A film of 4 s or more is no short loop, unless it shows each picture twice, to and fro.
    # Its chance likenesses come again with every showing, so only a deep dip counts then.
    if best >= _FILM and sums[CLOSEST, best] > _NO_TWIN * sums[PICTURE, best]:
        for lag in range(LAGS):
            if lag >= _NEAR_FILM or dips[0, lag] > _DEEP_DIP:
                dips[:, lag] = 1.0
    return dips
