"""Zones and the forecast over time, in a fixed number of bins that widen as the recording grows."""

from typing import NamedTuple

import numpy as np

from gaze_dynamics.core.records import Maneuver, Zone
from gaze_dynamics.core.stamps import SECOND
from gaze_dynamics.report.scanpath import Stretch

BINS = 1600
_FIRST_WIDTH = SECOND // 200
_LONGEST_GAP = 60 * SECOND  # a longer one is cut out, or one wild stamp would squash the rest
_MAX_PIECES = 200


class Piece(NamedTuple):
    """A part of the recording in which the clock does not jump."""

    stamp: int
    elapsed: int


class Timeline:
    """Its axis is the elapsed time in nanoseconds: the pieces, end to end."""

    def __init__(self) -> None:
        self.length = 0
        self.width = _FIRST_WIDTH
        self.pieces: list[Piece] = []
        self.zones = np.zeros((BINS, len(Zone)), np.int64)  # nanoseconds
        self.labels: tuple[str, ...] = ()
        self.peaks = np.empty((BINS, 0))  # each label's highest probability
        self._end: int | None = None  # the stamp at `length`

    def add_stretch(self, stretch: Stretch) -> None:
        start, end, zone = stretch
        if end - start > _LONGEST_GAP:
            return
        if start != self._end and len(self.pieces) < _MAX_PIECES:
            self.pieces.append(Piece(start, self.length))
        at, self._end = self.length, end
        self.length += end - start
        while self.length >= BINS * self.width:
            self._widen()
        while at < self.length:
            index = at // self.width
            until = min((index + 1) * self.width, self.length)
            self.zones[index, zone] += until - at
            at = until

    def add_forecast(self, maneuver: Maneuver) -> None:
        if not self.labels:
            self.labels = maneuver.labels
            self.peaks = np.full((BINS, len(self.labels)), np.nan)
        # -1 marks a forecast that said nothing, as against a bin that holds no forecast.
        peaks = self.peaks[self.position(maneuver.stamp) // self.width]
        np.fmax(peaks, np.fmax(maneuver.probabilities, -1), out=peaks)

    def position(self, stamp: int) -> int:
        """Where a stamp of the present piece lies on the axis."""
        behind = 0 if self._end is None else self._end - stamp
        return (
            self.length - behind if 0 <= behind <= min(self.length, _LONGEST_GAP) else self.length
        )

    def find(self, stamp: int) -> int | None:
        """Where any stamp first lies on the axis, if the recording covers it."""
        ends = [piece.elapsed for piece in self.pieces[1:]] + [self.length]
        for piece, end in zip(self.pieces, ends, strict=False):
            if piece.elapsed <= (at := piece.elapsed + stamp - piece.stamp) <= end:
                return at
        return None

    def _widen(self) -> None:
        self.width *= 2
        zones = self.zones[::2] + self.zones[1::2]
        peaks = np.fmax(self.peaks[::2], self.peaks[1::2])
        self.zones = np.vstack((zones, np.zeros_like(zones)))
        self.peaks = np.vstack((peaks, np.full_like(peaks, np.nan)))
