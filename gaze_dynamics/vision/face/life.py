"""Signs of life: both eyes change while the face around them does not.

The eye network proposes a blink or a move of the eyes, and the pixels must agree. Whatever happens
to a photograph, be it noise, light, a tilt or a cover, also changes what lies beside its eyes.
"""

from collections.abc import Sequence
from math import inf, radians
from typing import NamedTuple

import cv2
import numpy as np

from gaze_dynamics.core.records import Face
from gaze_dynamics.core.records.base import Floats
from gaze_dynamics.core.records.image import Pixels
from gaze_dynamics.core.stamps import nanoseconds, seconds
from gaze_dynamics.vision.face.eyes.network import EyeReading, face_view, log_levels
from gaze_dynamics.vision.face.loops import LoopDetector
from gaze_dynamics.vision.face.windows import aligned_windows

_ROWS, _COLUMNS, _DROP = 64, 80, 8  # of a snapshot, in its own pixels
_POINTS = [33, 133, 263, 362, 2]  # each eye's outer and inner corner, and the nose's base
_SITES = np.array(((1, 1, 0, 0, 0), (0, 0, 1, 1, 0), (0, 1, 0, 1, 0), (0, 0, 0, 0, 2))) / 2
_EYE, _BRIDGE, _NOSE = (27, 21), (11, 19), (21, 15)  # widths and heights of windows
_LIDS = np.s_[7:14, 7:20]
_ABOVE, _BELOW, _INWARD = np.s_[:5], np.s_[16:], (np.s_[6:15, 22:], np.s_[6:15, :5])
_VISIBLE, _GAP_STEP, _GAZE_STEP = 0.6, 0.07, radians(8)
# A change is the share of a window's detail that differs.
_LEAST_CHANGE, _OVER_NOSE, _OVER_SURROUND, _MOST_NOSE_CHANGE = 0.08, 2.5, 2.0, 0.15
_TURNED = radians(20)
_RENEWAL, _REST = nanoseconds(0.4), nanoseconds(1.0)


class _Snapshot(NamedTuple):
    stamp: int
    detail: Floats  # a band-pass of the brightness's logarithm, which light hardly changes
    sites: Floats  # the right eye, the left, the bridge and the nose's base


class Life:
    """Watches one camera's driver in frames whose stamps go forward."""

    def __init__(self, loops: LoopDetector) -> None:
        self._loops = loops
        self._sign_at: int | None = None
        self._moved: int | None = None  # as `_sign_at`, but also set during a suspected loop
        self._before: _Snapshot | None = None
        self._cues: list[tuple[float, float]] = []

    def since(self, stamp: int) -> float:
        """Seconds since the last sign of life; infinite before the first."""
        return inf if self._sign_at is None else max(seconds(stamp - self._sign_at), 0.0)

    def look(self, pixels: Pixels, face: Face, eyes: Sequence[EyeReading]) -> None:
        """Take one frame, and note a sign of life if both eyes changed and the face did not."""
        if self._moved is not None and face.stamp - self._moved < _REST:
            return
        if face.frozen or not are_visible(eyes):
            return
        cues = [(eye.gap, eye.azimuth - face.head_azimuth) for eye in eyes]
        before, now = self._before, None
        age = face.stamp - before.stamp if before else inf
        if before and age < _REST and _both_moved(self._cues, cues):
            now = _snapshot(pixels, face)
            if _only_eyes_changed(before, now, face.head_azimuth):
                if not self._loops.may_be_looping():
                    self._sign_at = face.stamp
                self._moved = face.stamp
        if age > _RENEWAL:
            self._before, self._cues = now or _snapshot(pixels, face), cues


def are_visible(eyes: Sequence[EyeReading]) -> bool:
    return min(eye.visible for eye in eyes) >= _VISIBLE


def eye_cues(eyes: Sequence[EyeReading], head_azimuth: float) -> tuple[float, float] | None:
    """The lids' gap and the eyes' azimuth in the head, scaled so that 1 counts as a movement."""
    if not (eyes and are_visible(eyes)):
        return None
    right, left = eyes
    turn = (right.azimuth + left.azimuth) / 2 - head_azimuth
    return (right.gap + left.gap) / 2 / _GAP_STEP, turn / _GAZE_STEP


def _both_moved(before: list[tuple[float, float]], now: list[tuple[float, float]]) -> bool:
    for cue, least in enumerate((_GAP_STEP, _GAZE_STEP)):
        steps = [b[cue] - a[cue] for a, b in zip(before, now, strict=True)]
        if min(steps) > least or max(steps) < -least:
            return True
    return False


def _snapshot(pixels: Pixels, face: Face) -> _Snapshot:
    view = face_view(face.landmarks, _DROP)
    level = log_levels(view.cut(pixels, _ROWS, _COLUMNS))
    detail = np.asarray(cv2.GaussianBlur(level, (5, 5), 0.9) - cv2.blur(level, (9, 9)))
    sites = view.from_image(_SITES @ face.landmarks[_POINTS, :2], _ROWS, _COLUMNS)
    return _Snapshot(face.stamp, detail, sites)


def _only_eyes_changed(before: _Snapshot, now: _Snapshot, head_azimuth: float) -> bool:
    # Behind the far eye of a turned head, the background shows.
    far_eye = int(head_azimuth > 0) if abs(head_azimuth) > _TURNED else None
    nose = 0.0
    for site, size in ((2, _BRIDGE), (3, _NOSE)):
        miss, energy = _difference(before, now, site, size)
        nose = max(nose, float(miss.sum() / energy.sum()))
        if nose > _MOST_NOSE_CHANGE:
            return False
    for eye in range(2):
        miss, energy = _difference(before, now, eye, _EYE)
        surround = max(miss[part].mean() for part in (_ABOVE, _BELOW, _INWARD[eye]))
        change = miss[_LIDS].sum() / energy[_LIDS].sum()
        local = eye == far_eye or miss[_LIDS].mean() > _OVER_SURROUND * surround
        if not (local and change > max(_LEAST_CHANGE, _OVER_NOSE * nose)):
            return False
    return True


def _difference(
    before: _Snapshot, now: _Snapshot, site: int, size: tuple[int, int]
) -> tuple[Floats, Floats]:
    """The squared difference and the energy of each pixel of a window, once it is aligned."""
    then, later = aligned_windows(
        before.detail, before.sites[site], now.detail, now.sites[site], size
    )
    return (later - then) ** 2, later**2 + then**2 + 1e-9
