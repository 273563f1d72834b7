"""Detects a frozen camera: one that repeats the same picture with new stamps."""

import cv2
import numpy as np
from numpy.typing import NDArray

from gaze_dynamics.core.records.base import Floats
from gaze_dynamics.core.records.image import Pixels
from gaze_dynamics.core.stamps import nanoseconds

_GRID = (128, 48)  # samples across and down
_LEAST_REPEATS = 5  # a slow stream may be padded with a few repeats of each frame
# A lossy codec keeps changing a frozen picture, but rarely and slightly. A live picture either
# moves somewhere, or has noise that changes much of it in every frame. So a picture that is only
# nearly constant also counts as frozen, after this many times as long.
_LOSSY_PATIENCE = 4
_MOVED_LEVELS = 16
_MOVED_SHARE = 0.0005
_RETOUCHED_PER_FRAME = 0.04  # share of the samples
_RETOUCHED_AT_ONCE = 1.0  # a key frame may change them all
_CAPTION_ROWS = _GRID[1] // 6  # a clock or a counter that is burned into the picture


class FreezeDetector:
    """Compares a coarse grid of pixels between frames, whose stamps must increase."""

    def __init__(self, frozen_after_s: float) -> None:
        self._patience = nanoseconds(frozen_after_s)
        self._face: Floats | None = None
        self._start(np.empty(0, np.uint8), 0)

    def _start(self, samples: Pixels, stamp: int) -> None:
        self._first = self._last = samples
        self._moved_at = self._changed_at = stamp
        self._alike = self._repeats = 0
        self._retouched = 0.0
        self._frozen = False
        self._caption: NDArray[np.bool_] | bool = False  # the rows in which it has changed

    def note_face(self, box: Floats) -> None:
        """Set the face's box. A few rows away from it may then change, as a burnt-in clock does."""
        self._face = box

    def is_frozen(self, pixels: Pixels, stamp: int) -> bool:
        """Take the next frame, and return whether the picture is frozen."""
        samples = np.asarray(cv2.resize(pixels, _GRID, interpolation=cv2.INTER_NEAREST), np.uint8)
        if samples.shape != self._first.shape or self._has_moved(samples, pixels.shape):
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

    def is_blank(self) -> bool:
        """Whether the last frame showed nothing, as under a cover."""
        return bool(np.ptp(self._last, axis=(0, 1)).max() <= _MOVED_LEVELS)

    def _has_moved(self, samples: Pixels, shape: tuple[int, ...]) -> bool:
        moved = cv2.absdiff(samples, self._first) > _MOVED_LEVELS
        if np.count_nonzero(moved) <= _MOVED_SHARE * samples.size:
            return False
        if self._face is None:
            return True
        left, top, width, height = self._face.tolist()
        across, down = _GRID[0] / shape[1], _GRID[1] / shape[0]
        rows = slice(max(int(top * down), 0), int((top + height) * down) + 1)
        if moved[rows, max(int(left * across), 0) : int((left + width) * across) + 1].any():
            return True
        self._caption = np.asarray(moved.reshape(len(moved), -1).any(axis=1) | self._caption)
        return bool(np.count_nonzero(self._caption) > _CAPTION_ROWS)

    def _lasted(self, frames: int, time: int, times_longer: int = 1) -> bool:
        return frames >= times_longer * _LEAST_REPEATS and time >= times_longer * self._patience
