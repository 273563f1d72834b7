"""Estimates the road camera's roll from upright things, such as poles, signs and walls.

Two markings cannot show it: a rolled camera sees them just as a level one further to the side does.
"""

from math import radians

import cv2
import numpy as np

from gaze_dynamics.core.records.image import Pixels

_ANGLES_DEG = np.arange(-20, 20.1, 0.5)
_PEAK = np.ones(7)  # 3.5 degrees of those angles
_WINDOW = 5, 15  # columns and rows over which an edge must be straight
_MIN_STRENGTH = 15.0  # of an edge, as the Sobel filter gives it
_MIN_STRAIGHTNESS = 0.9
_MIN_PIXELS = 300  # of upright edges; about two poles
_MIN_PEAK_SHARE = 0.3  # edges at random angles, as of foliage, give under 0.15
_KEPT = 0.98  # of the votes at each look
# A road's crossfall tilts the scene by up to 2 degrees, while the camera stays level with the road.
_IGNORED_DEG, _BELIEVED_DEG = 2.0, 4.0


class Roll:
    """`angle` is in radians, positive if the picture is turned clockwise, and 0 until it shows."""

    def __init__(self) -> None:
        self.angle = 0.0
        self._votes = np.zeros(len(_ANGLES_DEG))

    def look(self, scenery: Pixels) -> None:
        """Take the part of a working image that is above the horizon."""
        if len(scenery) < _WINDOW[1]:
            return
        grey = cv2.cvtColor(scenery, cv2.COLOR_BGR2GRAY) if scenery.ndim == 3 else scenery
        across, down = cv2.spatialGradient(cv2.GaussianBlur(grey, (5, 5), 1))
        # The structure tensor, in every other row.
        across, down = across[::2].astype(np.float32), down[::2].astype(np.float32)
        window = _WINDOW[0], _WINDOW[1] // 2
        products = across * across, down * down, across * down
        xx, yy, xy = (cv2.boxFilter(product, -1, window) for product in products)
        upright = np.flatnonzero((xx > _MIN_STRENGTH**2) & (xx > 8 * yy))
        xx, yy, xy = xx.take(upright), yy.take(upright), xy.take(upright)
        straight = np.hypot(xx - yy, 2 * xy) > _MIN_STRAIGHTNESS * (xx + yy)
        lean_deg = np.degrees(np.arctan2(2 * xy, xx - yy)[straight]) / 2
        bins = np.searchsorted((_ANGLES_DEG[1:] + _ANGLES_DEG[:-1]) / 2, lean_deg)
        self._votes = _KEPT * self._votes + 2 * np.bincount(bins, minlength=len(_ANGLES_DEG))
        self.angle = radians(self._agreed_deg())

    def _agreed_deg(self) -> float:
        near = np.convolve(self._votes, _PEAK, "same")
        peak = near.argmax()
        if near[peak] < max(_MIN_PIXELS, _MIN_PEAK_SHARE * self._votes.sum()):
            return 0.0
        lean = float(np.convolve(self._votes * _ANGLES_DEG, _PEAK, "same")[peak] / near[peak])
        return lean * float(np.interp(abs(lean), (_IGNORED_DEG, _BELIEVED_DEG), (0, 1)))
