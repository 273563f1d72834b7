"""One line of sight from a stream that mixes gaze from both eyes with gaze from either.

Each eye alone points some degrees beside the pair, so every switch would look like a saccade.
"""

from collections.abc import Sequence
from math import nan

import numpy as np

from gaze_dynamics.core.records.base import Floats
from gaze_dynamics.core.stamps import SECOND
from gaze_dynamics.io.trackers.samples import Stamps

BOTH = "both"
_PATIENCE = SECOND // 20


class OneLineOfSight:
    """Follows both eyes. One eye takes over once it has been alone for a while, shifted to fit."""

    def __init__(self) -> None:
        self._followed: str | None = None
        self._stamp, self._x, self._y = 0, nan, nan  # the last sample that was kept
        self._alone_since: dict[str, int] = {}
        self._shifts: dict[str, tuple[float, float]] = {}

    def join(self, stamps: Stamps, eyes: Sequence[str], gaze: Floats) -> int:
        """Correct the rows of `gaze` in place, and tell how many were set to NaN."""
        blanked = 0
        times, points = stamps.tolist(), gaze.tolist()
        for row in np.flatnonzero(np.isfinite(gaze).all(axis=1)).tolist():
            stamp, eye, (x, y) = times[row], eyes[row], points[row]
            if eye != BOTH:
                if self._followed not in (None, eye) and not self._takes_over(stamp, eye, x, y):
                    gaze[row] = nan
                    blanked += 1
                    continue
                shift_x, shift_y = self._shifts.get(eye, (0.0, 0.0))
                gaze[row] = x, y = x + shift_x, y + shift_y
            self._followed, self._stamp, self._x, self._y = eye, stamp, x, y
            self._alone_since.clear()
        return blanked

    def _takes_over(self, stamp: int, eye: str, x: float, y: float) -> bool:
        if eye not in self._alone_since and abs(stamp - self._stamp) <= _PATIENCE:
            self._shifts[eye] = self._x - x, self._y - y
        return abs(stamp - self._alone_since.setdefault(eye, stamp)) >= _PATIENCE
