"""Whether another person has taken the seat. In doubt, it is the same one."""

from collections import deque
from math import dist, radians
from typing import NamedTuple

import cv2
import numpy as np

from gaze_dynamics.core.records import Face
from gaze_dynamics.core.records.base import Floats
from gaze_dynamics.core.records.image import Pixels
from gaze_dynamics.core.stamps import SECOND
from gaze_dynamics.vision.eyes.views import face_view, log_levels

_ROWS, _COLUMNS, _DROP, _CELL, _DIRECTIONS = 72, 56, 20, 8, 8
_EYE_CELL_ROWS = 4
_CELL_OF = (np.arange(_ROWS)[:, None] // _CELL) * (_COLUMNS // _CELL) + np.arange(_COLUMNS) // _CELL
_MOST_TURN, _MOST_MOUTH, _SAME_POSE = radians(45), 0.2, radians(15)
# In our clips, one person's likeness was never below 0.77, with other glasses on another day.
_SAME_PERSON = 0.72
_UNLIKE_LOOKS = 6
_KEPT_LOOKS, _FIRST_LOOKS = 60, 8
_SOON, _SELDOM = 3 * SECOND // 10, 3 * SECOND
_BREAK, _DOUBT_LASTS = SECOND, 20 * SECOND


class _Look(NamedTuple):
    pose: tuple[float, float]
    halves: tuple[Floats, Floats]  # glasses change only the upper one, and a mask the lower


class Identity:
    """Numbers the drivers. Only after a break in the track can the number change."""

    def __init__(self) -> None:
        self.number = 0
        self._looks: deque[_Look] = deque(maxlen=_KEPT_LOOKS)
        self._unlike: list[_Look] = []
        self._seen = self._looked = 0
        self._broken: int | None = None

    def changes(self, pixels: Pixels, face: Face, *, cut: bool, eyes_seen: bool) -> bool:
        """Take a face with landmarks. `cut` says that the picture has just changed abruptly."""
        stamp, self.number = face.stamp, self.number or 1
        if self._looks and (cut or abs(stamp - self._seen) > _BREAK):
            self._broken, self._unlike = stamp, []
        elif self._broken is not None and stamp - self._broken > _DOUBT_LASTS:
            self._broken = None
        self._seen = stamp
        eager = self._broken is not None or len(self._looks) < _FIRST_LOOKS
        plain = abs(face.head_azimuth) < _MOST_TURN and face.mouth_opening < _MOST_MOUTH
        if not (eyes_seen and plain) or abs(stamp - self._looked) < (_SOON if eager else _SELDOM):
            return False
        self._looked = stamp
        look = _Look((face.head_azimuth, face.head_elevation), _describe(pixels, face.landmarks))
        if self._broken is None:
            self._looks.append(look)
            return False
        return self._is_new(look)

    def _is_new(self, look: _Look) -> bool:
        halves = (zip(known.halves, look.halves, strict=True) for known in self._looks)
        if any(a @ b > _SAME_PERSON for pairs in halves for a, b in pairs):
            self._broken = None
        elif any(dist(known.pose, look.pose) < _SAME_POSE for known in self._looks):
            self._unlike.append(look)
        if len(self._unlike) < _UNLIKE_LOOKS:
            return False
        self._looks = deque(self._unlike, _KEPT_LOOKS)
        self.number, self._broken, self._unlike = self.number + 1, None, []
        return True


def _describe(pixels: Pixels, landmarks: Floats) -> tuple[Floats, Floats]:
    """Histograms of the gradients' directions, as a unit vector for each half of the face."""
    picture = face_view(landmarks, _DROP).cut(pixels, _ROWS, _COLUMNS)
    level = cv2.GaussianBlur(log_levels(picture), (5, 5), 1)
    size, angle = cv2.cartToPolar(cv2.Sobel(level, -1, 1, 0), cv2.Sobel(level, -1, 0, 1))
    bins = (
        _CELL_OF * _DIRECTIONS + (angle * _DIRECTIONS / (2 * np.pi) + 0.5).astype(int) % _DIRECTIONS
    )
    sums = np.bincount(bins.ravel(), size.ravel(), level.size // _CELL**2 * _DIRECTIONS)
    cells = sums.reshape(_ROWS // _CELL, -1, _DIRECTIONS)
    totals = cells.sum(axis=2, keepdims=True)
    shares = np.sqrt(cells / (totals + 0.2 * totals.mean() + 1e-9))
    shares -= shares.mean(axis=2, keepdims=True)
    upper, lower = (
        h.ravel() / (np.linalg.norm(h) + 1e-9) for h in np.split(shares, [_EYE_CELL_ROWS])
    )
    return upper, lower
