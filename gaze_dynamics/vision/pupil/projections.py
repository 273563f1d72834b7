"""The paper's coarse position: where dark pixels pile up, seen from four angles."""

import cv2
import numpy as np
from numpy.typing import NDArray

from gaze_dynamics.core.records.image import Pixels

_ANGLES = np.radians([0, 90, 45, 135])
_AXES = np.stack([np.cos(_ANGLES), np.sin(_ANGLES)], axis=1)
_BINS = 9  # the range over which a histogram must stay high
_HIGH = 0.5  # of its highest range


def coarse_position(dark: NDArray[np.bool_]) -> NDArray[np.float64]:
    """The mean of two crossings: of the peaks at 0 and 90 degrees, and at 45 and 135."""
    middle = (np.array(dark.shape[::-1]) - 1) / 2
    offsets = np.argwhere(dark)[:, ::-1] - middle
    peaks = np.array([_central_peak(offsets @ axis) for axis in _AXES])
    return np.asarray(middle + peaks @ _AXES / 2)


def settle(grey: Pixels, position: NDArray[np.float64], reach: int) -> tuple[int, int]:
    """Moves into the pupil: to the centroid of the pixels nearby that are at least as dark."""
    x, y = np.clip(np.rint(position), 0, np.array(grey.shape[::-1]) - 1).astype(int)
    left, top = max(x - reach, 0), max(y - reach, 0)
    area = grey[top : y + reach + 1, left : x + reach + 1]
    limit = cv2.erode(area, np.ones((3, 3), np.uint8))[y - top, x - left]
    down, across = np.argwhere(area <= limit).mean(axis=0)
    return round(left + across), round(top + down)


def _central_peak(distances: NDArray[np.float64]) -> float:
    """Of the histogram's high stretches, the top of the one closest to the picture's middle."""
    bins = np.rint(distances).astype(int)
    first = bins.min() - _BINS
    counts = np.convolve(np.bincount(bins - first), np.ones(_BINS), "same")
    high = np.flatnonzero(counts >= _HIGH * counts.max())
    stretches = np.split(high, np.flatnonzero(np.diff(high) > 1) + 1)
    tops = [first + stretch[counts[stretch].argmax()] for stretch in stretches]
    return float(min(tops, key=abs))
