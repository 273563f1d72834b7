"""Turns a camera's pictures upright for the networks, and maps the results back.

`Upright` applies a known orientation. `RollCheck` detects a camera that is on its side or upside
down although its mount does not say so.
"""

from itertools import cycle
from math import radians
from typing import NamedTuple

import cv2
import numpy as np

from gaze_dynamics.core.orientation import AS_IT_IS, Orientation
from gaze_dynamics.core.records import Face
from gaze_dynamics.core.records.base import Floats
from gaze_dynamics.core.records.image import Pixels
from gaze_dynamics.core.stamps import SECOND
from gaze_dynamics.vision.face.crop import Crop, warp
from gaze_dynamics.vision.face.detector import close_views, wide_views
from gaze_dynamics.vision.face.finder import FaceFinder, Sighting
from gaze_dynamics.vision.face.seat import Place, SeatRegion

# Scores are in the landmark network's log odds. Upright faces have about 24, and inverted ones 8.
_SURELY_UPRIGHT = 22.0  # no inverted face reached 20
_CLEAR = 12.0  # the least score that counts as evidence for an orientation
_PROFILE = 6.0  # for a face that only the detector sees
_DETECTOR_WEIGHT, _INVERTED_DETECTION = 30.0, 0.75
_DOUBT_LEAD, _TURN_LEAD = 5.0, 10.0
_MEMORY = 0.7  # the share of the evidence that lasts from one look to the next
_OWN_ROLL, _RIVAL_ROLL = radians(65), radians(50)  # a tilted head is no reason to turn
_INTERVAL = SECOND // 4
# A detected orientation is checked for longer than a configured one, because the driver may have
# been lying across the seat.
_LOOKS_IF_GIVEN, _LOOKS_IF_NOTICED = 5, 120
_WAYS = ("upright", 0), ("on its side", 90), ("upside down", 180), ("on its side", -90)
_SURROUND, _RESOLUTION = 2.5, 320  # the square that is compared, in face sizes and in pixels


class Form(NamedTuple):
    """How a camera sends its pictures."""

    width: int
    height: int
    square_width: int  # at which their pixels would be square
    orientation: Orientation


class Upright:
    """For pictures of one form. `shape` is the upright picture's height and width."""

    def __init__(self, form: Form) -> None:
        width, height, square_width, orientation = self.form = form
        self.shape = (square_width, height) if orientation.turns % 2 else (height, square_width)
        self._changes = square_width != width or orientation != AS_IT_IS
        self._back = np.diag((width / square_width, 1)) @ orientation.matrix.T
        middle = np.subtract(self.shape[::-1], 1) / 2
        self._origin = np.subtract((width, height), 1) / 2 - self._back @ middle

    def pixels(self, sent: Pixels) -> Pixels:
        """The picture upright, unmirrored and with square pixels; copied only if it changes."""
        width, height, square_width, orientation = self.form
        if square_width != width:
            sent = np.asarray(cv2.resize(sent, (square_width, height)), np.uint8)
        return orientation.apply(sent)

    def region(self, sent: SeatRegion) -> SeatRegion:
        """Convert a seat region from the picture as it was sent to the upright picture."""
        if not self._changes:
            return sent
        corners = np.array(((sent.left, sent.top), (sent.right, sent.bottom))) - 0.5
        turned = np.sort(corners @ self.form.orientation.matrix.T + 0.5, axis=0)
        edges = zip(("left", "top", "right", "bottom"), turned.ravel().tolist(), strict=True)
        return sent.model_copy(update=dict(edges))

    def sent_points(self, points: Floats) -> Floats:
        """Points of the upright picture in the one that was sent. Any depth stays as it is."""
        sent = points.copy()
        sent[..., :2] = points[..., :2] @ self._back.T + self._origin
        return sent

    def restore(self, face: Face) -> None:
        """Move a face's pixel coordinates into the picture that was sent."""
        if not self._changes:
            return
        corners = np.array((face.box[:2], face.box[:2] + face.box[2:]))
        first, last = np.sort(self.sent_points(corners), axis=0)
        face.box = np.concatenate((first, last - first))
        face.landmarks = self.sent_points(face.landmarks)
        face.left_iris = self.sent_points(face.left_iris)
        face.right_iris = self.sent_points(face.right_iris)


class RollCheck:
    """Finds which way is up from one camera's faces. Once that is settled, it costs nothing.

    The landmark network often fits an upright mesh to an inverted face, with the eyes on the
    cheeks. So finding a face is not enough: it must score better this way up than the other three.

    `turns` is the number of quarter turns that set the pictures upright. While `in_doubt` is set,
    no face should be used.
    """

    def __init__(self, finder: FaceFinder, given_turns: int) -> None:
        self.turns = self._given = given_turns
        self.in_doubt = False
        self._finder = finder
        self._evidence = np.zeros(4)  # for no further turn, and for one, two and three
        self._agreeing = 0
        self._looked: int | None = None
        self._saw_face = False
        self._rivals = cycle((2, 1, 3))

    @property
    def problem(self) -> str:
        if self.in_doubt:
            way, roll = _WAYS[(self.turns + int(self._evidence.argmax())) % 4]
            return f"no face is read, as it may be {way}; if it is, set mount.roll_deg to {roll}"
        if self.turns == self._given:
            return ""
        way, roll = _WAYS[self.turns]
        return f"faces show that it is {way}, and are read so; its mount.roll_deg is near {roll}"

    def reopen(self) -> None:
        """Start checking again, because the pictures may now come from another camera."""
        self._evidence, self._agreeing, self._looked = np.zeros(4), 0, None

    def look(self, pixels: Pixels, driver: Sighting | None, stamp: int) -> bool:
        """Score a picture, already turned by `turns`, and its face. True if `turns` changes."""
        if self._agreeing >= (_LOOKS_IF_GIVEN if self.turns == self._given else _LOOKS_IF_NOTICED):
            return False
        first = self._looked is None
        due = self._looked is None or abs(stamp - self._looked) >= _INTERVAL
        if not (due or (driver and not self._saw_face)):
            return False
        self._looked, self._saw_face = stamp, driver is not None
        if driver and driver.logit >= _SURELY_UPRIGHT and abs(driver.pose.roll) < _RIVAL_ROLL:
            return self._weigh(np.array((driver.logit, 0, 0, 0)))
        scores = self._scores(pixels, driver.place) if driver else np.zeros(4)
        for turns in (2, 1, 3) if first else (next(self._rivals),):
            if not scores.any() and (place := self._search(pixels, turns)):
                scores = self._scores(Orientation(turns).apply(pixels), place, turns)
        return self._weigh(scores)

    def _weigh(self, scores: Floats) -> bool:
        # A head that is both bowed and turned can look a little better on its side.
        scores[1::2] -= np.minimum(scores[1::2], min(scores[0], _DOUBT_LEAD))
        self._evidence = _MEMORY * self._evidence + scores
        best = int(self._evidence.argmax())
        lead = self._evidence[best] - self._evidence[0]
        if lead >= _TURN_LEAD and scores[best] >= _CLEAR:
            self.turns = (self.turns + best) % 4
            self._evidence, self._agreeing = np.roll(self._evidence, -best), 0
            self.in_doubt = False
            return True
        self.in_doubt = bool(lead >= _DOUBT_LEAD)
        if scores.argmax():
            self._agreeing = 0
        elif scores[0] >= max(_CLEAR, scores[1:].max() + _DOUBT_LEAD):
            self._agreeing += 1
        return False

    def _search(self, pixels: Pixels, turns: int) -> Place | None:
        """The likeliest face in the picture, once it is turned so."""
        turned = Orientation(turns).apply(pixels)
        height, width = turned.shape[:2]
        for views in wide_views(width, height), close_views(width, height):
            if faces := [face for face in self._finder.detect(turned, views) if face.sure]:
                return max(faces, key=lambda face: face.score).place
        return None

    def _scores(self, pixels: Pixels, place: Place, turned: int = 0) -> Floats:
        """For the face at `place` each way up. The picture has had `turned` further turns."""
        side = _SURROUND * place.size
        to_image = Crop(place.x, place.y, side).to_image(_RESOLUTION)
        around = warp(pixels, to_image, (_RESOLUTION, _RESOLUTION), cv2.BORDER_CONSTANT)
        return np.array(
            [
                self._score(
                    Orientation((turns - turned) % 4).apply(around),
                    _RIVAL_ROLL if turns else _OWN_ROLL,
                )
                for turns in range(4)
            ]
        )

    def _score(self, around: Pixels, max_roll: float) -> float:
        middle = Place(_RESOLUTION / 2, _RESOLUTION / 2, _RESOLUTION / _SURROUND)
        for detection in self._finder.detect(around, [Crop(middle.x, middle.y, _RESOLUTION)]):
            if detection.place.overlaps(middle):
                face = self._finder.confirm(around, detection, new=False)
                if face and abs(face.pose.roll) <= max_roll:
                    seen = _PROFILE if face.landmarks is None else face.logit
                    return max(seen + _DETECTOR_WEIGHT * (detection.score - _INVERTED_DETECTION), 0)
        return 0.0
