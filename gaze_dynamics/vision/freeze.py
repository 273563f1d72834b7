"""Noticing a camera that repeats one picture under fresh stamps."""

import cv2
import numpy as np

from gaze_dynamics.core.records.image import Pixels
from gaze_dynamics.core.stamps import nanoseconds

_GRID = (128, 48)  # samples across and down
_LEAST_REPEATS = 5  # a slow stream may be padded with a few repeats of each frame
# A lossy codec keeps retouching a frozen picture, but seldom and slightly. A live picture either
# moves somewhere, or has noise that changes much of it in every frame.
_LOSSY_PATIENCE = 4
_MOVED_LEVELS = 16
_MOVED_SHARE = 0.0005
_RETOUCHED_PER_FRAME = 0.04  # share of the samples
_RETOUCHED_AT_ONCE = 1.0  # a key frame may change them all


class FreezeDetector:
    """Watches frames whose stamps go forward."""

    def __init__(self, frozen_after_s: float) -> None:
        self._patience = nanoseconds(frozen_after_s)
        self._start(np.empty(0, np.uint8), 0)

    def _start(self, samples: Pixels, stamp: int) -> None:
        self._first = self._last = samples
        self._moved_at = self._changed_at = stamp
        self._alike = self._repeats = 0
        self._retouched = 0.0
        self._frozen = False

    def is_frozen(self, pixels: Pixels, stamp: int) -> bool:
        samples = np.asarray(cv2.resize(pixels, _GRID, interpolation=cv2.INTER_NEAREST), np.uint8)
        if samples.shape != self._first.shape or _has_moved(samples, self._first):
            self._start(samples, stamp)
            return False
        changed = np.count_nonzero(samples != self._last) / samples.size
        self._retouched = max(self._retouched + changed - _RETOUCHED_PER_FRAME, 0.0)
        if self._retouched > _RETOUCHED_AT_ONCE:
            self._start(samples, stamp)
            return False
        self._last = samples
        self._alike += 1
        self._repeats += 1
        if changed:
            self._repeats, self._changed_at = 0, stamp
        exact = self._lasted(self._repeats, stamp - self._changed_at)
        lossy = self._lasted(self._alike, stamp - self._moved_at, _LOSSY_PATIENCE)
        self._frozen = self._frozen or exact or lossy
        return self._frozen

    def _lasted(self, frames: int, time: int, times_longer: int = 1) -> bool:
        return frames >= times_longer * _LEAST_REPEATS and time >= times_longer * self._patience


def _has_moved(samples: Pixels, before: Pixels) -> bool:
    moved = np.count_nonzero(cv2.absdiff(samples, before) > _MOVED_LEVELS)
    return bool(moved > _MOVED_SHARE * samples.size)
