"""Finds a hand at the driver's head, and follows it.

Beside the face, the hand network looks by itself: the palm detector leans on the colour of skin,
and misses a hand that is dim, grey or wrapped around something. Anywhere else, that detector
proposes and the hand network confirms. Places and sizes are in face coordinates, in which the chin
is 0.5 down.
"""

from collections.abc import Iterable, Iterator
from math import hypot
from typing import NamedTuple

import cv2
import numpy as np

from gaze_dynamics.core.records import Hand
from gaze_dynamics.core.records.base import Floats
from gaze_dynamics.core.records.image import Pixels
from gaze_dynamics.core.stamps import nanoseconds
from gaze_dynamics.vision.body.glimpse import VIEW_DOWN, VIEW_SIDE, Glimpse
from gaze_dynamics.vision.body.networks import WRIST, HandNetwork, HandPoints, Palm, PalmDetector
from gaze_dynamics.vision.body.parameters import BodyParameters
from gaze_dynamics.vision.body.schedule import Place, Schedule
from gaze_dynamics.vision.body.view import Head
from gaze_dynamics.vision.face.crop import Crop

_FOLLOW_INTERVAL = nanoseconds(0.45)  # or sooner, if the hand's place looks different
_LONGEST_HOLD = nanoseconds(2.0)  # for a hand that is missed, although its place looks the same
_EARS = {Place.LEFT: (-0.75, 0.55, 1.6), Place.RIGHT: (0.75, 0.55, 1.6)}  # across, down and side

_LEAST_PALM_LOGIT, _LEAST_PALM_LOGIT_ON_FACE = -0.6, 0.5
_PALM_ACROSS, _PALM_DOWN = 1.4, 1.25
# A hand in the back row is smaller than this, and one on the wheel is larger or lower.
_SMALLEST, _LARGEST = 0.5, 1.4
_REACH_ACROSS, _REACH_UP, _REACH_DOWN = 1.15, -0.9, 0.55  # some joint must be within these
# Both networks can take a profile or a yawn for a hand, so one that lies on the face needs more.
_FACE_ACROSS, _FACE_DOWN, _SURE = 0.5, 0.7, 0.95
_FOLLOWED, _NEAR_MISS = 0.4, 0.25  # probabilities
_WITHOUT_ARRIVAL = 0.8  # for what has always been there, which may be a belt or a door
_LOWERING = nanoseconds(0.3)  # a hand that is no longer seen still counts for this long
_MOUTH_RADIUS = 0.08


class _Held(NamedTuple):
    """The hand as it was last confirmed."""

    hand: HandPoints
    joints: Floats
    glimpse: Glimpse
    stamp: int


class HandWatch:
    def __init__(self, palms: PalmDetector, hands: HandNetwork, parameters: BodyParameters) -> None:
        self._palms, self._hands = palms, hands
        self._least_probability = parameters.min_hand_probability
        self._schedule = Schedule(parameters.hand_search_interval_s)
        self._held: _Held | None = None
        self._last: tuple[int, tuple[Hand, float]] | None = None  # answer with a hand, and when
        self._followed_at = 0
        self._probability = 0.0

    def look(
        self, pixels: Pixels, head: Head, mouth: Floats, stamp: int, *, tracked: bool
    ) -> tuple[Hand, float]:
        """The answer, and the probability of a hand at the head. `mouth` is in pixels.

        Unless the face is `tracked`, it may itself be beside `head`, so a new hand must be sure.
        """
        if self._held:
            self._follow(self._held, pixels, head, stamp)
        elif not self._schedule.is_resting(stamp):
            self._search(pixels, head, stamp, self._least_probability if tracked else _SURE)
        if self._held is None:
            lowering = self._last and stamp - self._last[0] <= _LOWERING
            return self._last[1] if self._last and lowering else (Hand.CLEAR, self._probability)
        outline = cv2.convexHull(self._held.joints.astype(np.float32))
        depth = cv2.pointPolygonTest(outline, head.locate(mouth).tolist(), measureDist=True)
        answer = Hand.OVER_MOUTH if depth > -_MOUTH_RADIUS else Hand.AT_HEAD
        self._last = stamp, (answer, self._held.hand.probability)
        return self._last[1]

    def _search(self, pixels: Pixels, head: Head, stamp: int, least: float) -> None:
        glimpse = Glimpse(pixels, head)
        if place := self._schedule.choose(glimpse, stamp):
            if not self._schedule.has_changed(place, stamp):
                least = max(least, _WITHOUT_ARRIVAL)
            crops = self._crops(place, pixels, head, glimpse)
            self._held = self._confirm(crops, pixels, head, glimpse, stamp, least)
            self._followed_at = stamp
            if self._probability > _NEAR_MISS and self._schedule.has_changed(place, stamp):
                self._schedule.look_again(place, stamp)

    def _follow(self, held: _Held, pixels: Pixels, head: Head, stamp: int) -> None:
        glimpse = Glimpse(pixels, head)
        unchanged = glimpse.still_shows(held.glimpse, held.joints)
        if unchanged and stamp - self._followed_at < _FOLLOW_INTERVAL:
            return
        self._followed_at = stamp
        across = held.joints[:, 0].mean()
        crops = [held.hand.crop(), head.view(*_EARS[Place.LEFT if across < 0 else Place.RIGHT])]
        if abs(across) > _FACE_ACROSS:  # a crop that follows the joints can creep along a phone
            crops.reverse()
        self._held = self._confirm(crops, pixels, head, glimpse, stamp, _FOLLOWED)
        if self._held is None and unchanged and stamp - held.stamp < _LONGEST_HOLD:
            self._held = held

    def _crops(self, place: Place, pixels: Pixels, head: Head, glimpse: Glimpse) -> Iterator[Crop]:
        if place in _EARS:
            yield head.view(*_EARS[place])
            return
        view = head.view(0, VIEW_DOWN, VIEW_SIDE)
        palms = self._palms.detect(pixels, view, glimpse.tones, _LEAST_PALM_LOGIT)
        yield from [palm.crop() for palm in palms if _may_be_at_head(palm, head)][:1]

    def _confirm(
        self,
        crops: Iterable[Crop],
        pixels: Pixels,
        head: Head,
        glimpse: Glimpse,
        stamp: int,
        least: float,
    ) -> _Held | None:
        """The first hand at the head in these crops. A near miss gets a better crop, once."""
        self._probability = 0.0
        for crop in crops:
            hand = self._hands.locate(pixels, crop, glimpse.tones)
            if _NEAR_MISS < hand.probability < least:
                hand = self._hands.locate(pixels, hand.crop(), glimpse.tones)
            joints = head.locate(hand.points)
            if _counts(joints, hand.probability):
                self._probability = max(self._probability, hand.probability)
                if hand.probability >= least:
                    return _Held(hand, joints, glimpse, stamp)
        return None


def _is_on_face(point: Floats) -> bool:
    return hypot(point[0] / _FACE_ACROSS, point[1] / _FACE_DOWN) < 1


def _may_be_at_head(palm: Palm, head: Head) -> bool:
    across, down = centre = head.locate(np.array(palm[:2]))
    is_clear = palm.logit >= _LEAST_PALM_LOGIT_ON_FACE or not _is_on_face(centre)
    return bool(is_clear and abs(across) < _PALM_ACROSS and down < _PALM_DOWN)


def _counts(joints: Floats, probability: float) -> bool:
    """Whether these can be the joints of the driver's own hand, at the head."""
    across, down = joints.T
    reaches = (np.abs(across) < _REACH_ACROSS) & (down > _REACH_UP) & (down < _REACH_DOWN)
    if not (reaches.any() and _SMALLEST <= np.ptp(joints, axis=0).max() <= _LARGEST):
        return False
    if _is_on_face(joints.mean(axis=0)):
        return probability >= _SURE and not _is_on_face(joints[WRIST])
    return True
