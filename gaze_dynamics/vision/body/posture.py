"""Tells why the driver's face is lost: a posture, an empty seat or a blocked lens.

Pose networks find people by their faces, so they fail just when they are needed here, and settle on
a passenger. A silhouette needs no face. Its view ends at the driver's eyes, which leaves out both
the headrest, which it takes for a head, and the faces of the people behind.
"""

from itertools import cycle
from math import isfinite, radians

import cv2
import numpy as np

from gaze_dynamics.core.records import Face, Posture
from gaze_dynamics.core.records.base import Floats
from gaze_dynamics.core.records.image import Pixels
from gaze_dynamics.core.stamps import nanoseconds, seconds
from gaze_dynamics.vision.body.glimpse import Glimpse
from gaze_dynamics.vision.body.networks import Silhouette
from gaze_dynamics.vision.body.view import Head, sample, tone_curve
from gaze_dynamics.vision.face.crop import Crop

_USUAL_S = 30.0  # time constant of the driver's usual place and pose
_TURNED, _BOWED = radians(25), radians(20)  # from the usual pose
_REMEMBER_INTERVAL = nanoseconds(1.0)
_CELLS = 24
# In face sizes, from where the driver's face usually is.
_VIEW_SIDE, _VIEW_DOWN = 3.0, 1.3
_VIEW_OVERHANG = 0.8  # how far the view may reach below the picture
_VIEWS_ACROSS = (0.0, 0.6, -0.6)
_SEAT_REACH, _HEAD_REACH = 1.2, 0.45
_ASIDE, _SUNK = 0.6, 0.5
_HEAD_GONE = Posture.LEANING, Posture.SLUMPED
_EMPTY_AFTER = nanoseconds(0.7)  # each of the views has then been tried

_THUMBNAIL = 48, 32
_LEAST_DETAIL = 1.0  # grey levels
_DETAILED_SHARE = 0.1  # a caption that is burned into the picture covers less


def is_blocked(pixels: Pixels) -> bool:
    """Whether the picture is black, or as blurred as whatever touches the lens."""
    fine = cv2.resize(pixels, np.multiply(_THUMBNAIL, 8).tolist(), interpolation=cv2.INTER_LINEAR)
    grey = (cv2.cvtColor(fine, cv2.COLOR_BGR2GRAY) if fine.ndim == 3 else fine).astype(np.float32)
    small = cv2.resize(grey, _THUMBNAIL, interpolation=cv2.INTER_AREA)
    detail = np.abs(small - cv2.blur(small, (3, 3)))
    # Noise is white, so what is left of it in the thumbnail is known from the finer picture.
    noise = np.mean(np.abs(grey - cv2.blur(grey, (3, 3)))) / 8
    return bool(np.mean(detail > _LEAST_DETAIL + 3 * noise) < _DETAILED_SHARE)


class PostureWatch:
    """Learns where the driver sits from the face, and looks there once the face is lost."""

    def __init__(self, silhouette: Silhouette, min_person_share: float) -> None:
        self._silhouette = silhouette
        self._least_share = min_person_share
        # The face's x, y and size in pixels, and the head's azimuth and elevation.
        self._usual, self._last = np.zeros(5), np.zeros(5)
        self._angle = 0.0
        self._upright: tuple[int, Head, Glimpse] | None = None  # a recent look at the head
        self._seen_s = 0.0
        self._seen_at: int | None = None
        self._posture = Posture.UNKNOWN
        self._across, self._others = 0.0, cycle(_VIEWS_ACROSS)

    def note(self, pixels: Pixels, face: Face, head: Head) -> None:
        """Take a face that is tracked."""
        if not isfinite(face.head_azimuth + face.head_elevation):
            return
        self._last = np.array((*head[:3], face.head_azimuth, face.head_elevation))
        if self._upright is None or face.stamp - self._upright[0] >= _REMEMBER_INTERVAL:
            self._upright = face.stamp, head, Glimpse(pixels, head)
        elapsed = 0 if self._seen_at is None else seconds(face.stamp - self._seen_at)
        weight = min(max(elapsed, 0.001), 0.5)
        self._seen_s = min(self._seen_s + weight, _USUAL_S)
        self._usual += weight / self._seen_s * (self._last - self._usual)
        self._angle, self._seen_at, self._posture = head.angle, face.stamp, Posture.UNKNOWN
        self._across, self._others = 0.0, cycle(_VIEWS_ACROSS[::-1])

    def look(self, pixels: Pixels, stamp: int, angle: float) -> Posture:
        """Judge a frame that shows no face. `angle` is the picture's clockwise turn."""
        if is_blocked(pixels):
            return Posture.LENS_BLOCKED
        if self._seen_at is None:
            return self._without_a_seat(pixels, angle)
        if posture := self._in_the_seat(pixels):
            self._posture, self._seen_at = posture, stamp
        else:
            self._across = next(self._others)
            if stamp - self._seen_at >= _EMPTY_AFTER:
                self._posture = Posture.EMPTY_SEAT
        return self._posture

    def _without_a_seat(self, pixels: Pixels, angle: float) -> Posture:
        """Until a face has shown where the driver sits, any person may be a passenger."""
        height, width = pixels.shape[:2]
        person, _ = self._person(pixels, Crop(width / 2, height / 2, max(width, height), angle))
        return Posture.UNKNOWN if person.mean() > self._least_share / 4 else Posture.EMPTY_SEAT

    def _in_the_seat(self, pixels: Pixels) -> Posture:
        """The posture of a person in the driver's seat, or unknown if none is found."""
        x, y, size = self._usual[:3].tolist()
        seat = Head(x, y, size, self._angle)
        bottom = seat.locate(np.array(((0, 0), pixels.shape[1::-1])))[:, 1].max()
        down = min(_VIEW_DOWN, bottom + _VIEW_OVERHANG - _VIEW_SIDE / 2)
        person, shown = self._person(pixels, seat.view(self._across, down, _VIEW_SIDE))
        steps = ((np.arange(_CELLS) + 0.5) / _CELLS - 0.5) * _VIEW_SIDE
        across, below = np.meshgrid(self._across + steps, down + steps)

        def share(reach: float, depth: float) -> float:
            part = (np.abs(across) < reach) & (below < depth)
            return float(person[part].sum() / max(shown[part].sum(), 1))

        if share(_SEAT_REACH, np.inf) < self._least_share:
            return Posture.UNKNOWN
        if share(_HEAD_REACH, _HEAD_REACH) > 0.5 and (posture := self._head_posture(pixels, seat)):
            return posture
        aside = abs((person * across).sum() / person.sum()) > _ASIDE
        return Posture.LEANING if aside else Posture.SLUMPED

    def _head_posture(self, pixels: Pixels, seat: Head) -> Posture:
        """The head seems to be in its place, so go by what the face did last; or unknown."""
        aside, sunk = seat.locate(self._last[:2]).tolist()
        turn, lift = (self._last - self._usual)[3:].tolist()
        if abs(aside) > _ASIDE:
            return Posture.LEANING
        if abs(turn) > _TURNED:
            return Posture.TURNED_AWAY
        if sunk > _SUNK or lift < -_BOWED:
            return Posture.SLUMPED
        if self._upright and Glimpse(pixels, self._upright[1]).resembles(self._upright[2]):
            return Posture.UPRIGHT
        # The silhouette may have taken the seat for a head that has left it.
        return Posture.UNKNOWN if self._posture in _HEAD_GONE else Posture.TURNED_AWAY

    def _person(self, pixels: Pixels, view: Crop) -> tuple[Floats, Floats]:
        """The share of each cell of the view that is a person, and which cells are shown."""
        cells = np.dstack(np.meshgrid(*[np.arange(_CELLS) + 0.5] * 2, 1.0))
        places = cells @ view.to_image(_CELLS).T
        shown = ((places >= 0) & (places < pixels.shape[1::-1])).all(axis=2)
        levels = sample(pixels, view, _CELLS)[shown]
        tones = tone_curve(float(np.percentile(levels, 85)) if levels.size else 0.0)
        return shown * self._silhouette.mask(pixels, view, tones, _CELLS), shown.astype(np.float32)
