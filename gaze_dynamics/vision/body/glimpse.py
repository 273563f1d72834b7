"""A tiny picture that moves with the face, and tells cheaply when a hand may have come or gone."""

from functools import cached_property

import cv2
import numpy as np

from gaze_dynamics.core.records.base import Floats
from gaze_dynamics.core.records.image import Pixels
from gaze_dynamics.vision.body.view import Head, sample, tone_curve, with_skin_colour

# The square in which hands are looked for, in face sizes.
VIEW_DOWN, VIEW_SIDE = 0.3, 3.0
_CELLS = 24
_FACE = np.s_[7:13, 10:14]
_HEAD = np.s_[4:15, 7:17]
_NEAR_HEAD = np.s_[5:20]  # rows
_NEIGHBOURS = np.ones((3, 3), np.uint8)
# Shares of the face's brightness.
_CHANGED, _DARKEST_SKIN = 0.12, 0.3
_ALIKE = 0.6  # a correlation
_WARM = 1.05  # skin in colour has at least this much red for its blue


class Glimpse:
    """Grey levels as shares of the face's, so that a change of exposure is no change."""

    def __init__(self, pixels: Pixels, head: Head) -> None:
        bgr = sample(pixels, head.view(0, VIEW_DOWN, VIEW_SIDE), _CELLS)
        grey = cv2.cvtColor(bgr, cv2.COLOR_BGR2GRAY)
        self._colour = cv2.mean(bgr[_FACE])[:3]
        self._levels = grey / np.float32(cv2.mean(grey[_FACE])[0] + 4)

    @cached_property
    def tones(self) -> Floats:
        """The tone curve under which the networks see this face's skin best."""
        blue, green, red = self._colour
        tones = tone_curve((blue + green + red) / 3)
        return tones if red > _WARM * blue else with_skin_colour(tones)

    def changes(self, earlier: "Glimpse", columns: slice) -> int:
        """How many cells near the head have become something new, which could be skin."""
        part = _NEAR_HEAD, columns
        now, (low, high) = self._levels[part], earlier._range
        return int(
            np.count_nonzero(((now < low[part]) & (now > _DARKEST_SKIN)) | (now > high[part]))
        )

    def resembles(self, earlier: "Glimpse") -> bool:
        """Whether the head looks as it did."""
        match = cv2.matchTemplate(self._levels[_HEAD], earlier._levels[_HEAD], cv2.TM_CCOEFF_NORMED)
        return bool(match.item() > _ALIKE)

    def still_shows(self, earlier: "Glimpse", points: Floats) -> bool:
        """Whether these points, in face coordinates, look as they did."""
        cells = ((points - (0, VIEW_DOWN)) / VIEW_SIDE + 0.5) * _CELLS
        columns, rows = np.clip(cells.astype(int), 0, _CELLS - 1).T
        return bool(np.abs(self._levels - earlier._levels)[rows, columns].mean() < _CHANGED)

    @cached_property
    def _range(self) -> tuple[Floats, Floats]:
        """What each cell may become if the scene only shifts a little against the face."""
        low, high = cv2.erode(self._levels, _NEIGHBOURS), cv2.dilate(self._levels, _NEIGHBOURS)
        return np.subtract(low, _CHANGED), np.add(high, _CHANGED)
