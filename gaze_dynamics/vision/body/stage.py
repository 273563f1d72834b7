"""The body stage: a hand at the driver's head, and what has become of a face that is lost.

pairing.py finds each face's frame. hands.py looks around the face, and posture.py at the seat.
"""

from math import isfinite, nan, pi

import numpy as np

from gaze_dynamics.core.orientation import AS_IT_IS, Orientation
from gaze_dynamics.core.records import Body, Face, Frame, Hand, Posture, Tracking
from gaze_dynamics.core.records.base import Floats
from gaze_dynamics.core.records.body import HAND_AT_HEAD
from gaze_dynamics.core.stage import Stage
from gaze_dynamics.core.stamps import Order, StampOrder, nanoseconds
from gaze_dynamics.vision.body.hands import HandWatch
from gaze_dynamics.vision.body.networks import HandNetwork, PalmDetector, Silhouette
from gaze_dynamics.vision.body.pairing import Pairing
from gaze_dynamics.vision.body.parameters import BodyParameters, BodyWeights
from gaze_dynamics.vision.body.posture import PostureWatch
from gaze_dynamics.vision.body.view import Head
from gaze_dynamics.vision.face.frames import orientation_of

# Each is a little under a whole number of frames at the usual rates.
_LOOK_INTERVAL, _ANSWER_INTERVAL = nanoseconds(0.115), nanoseconds(0.23)
_ORIENT_INTERVAL = nanoseconds(2.0)
_LEAST_FACE = 4.0  # pixels
_UPPER_LIP, _MOUTH_DOWN = 13, 0.28  # a landmark; without one, face sizes below the centre


class BodyStage(Stage):
    """Takes one camera's `Frame`s and `Face`s, and gives a `Body` about four times a second.

    It also answers at once when the face is lost or found, and when an answer changes.
    """

    def __init__(
        self,
        weights: BodyWeights,
        parameters: BodyParameters,
        camera: str = "cabin",
        orientation: Orientation = AS_IT_IS,
    ) -> None:
        self._palms, self._joints = PalmDetector(weights.palm), HandNetwork(weights.hand)
        self._silhouette = Silhouette(weights.silhouette)
        self._parameters = parameters
        self._camera = camera
        self._orientation = orientation
        self._pairing, self._order = Pairing(), StampOrder()
        self._start(())

    def _start(self, shape: tuple[int, ...]) -> None:
        self._shape = shape
        self._hands = HandWatch(self._palms, self._joints, self._parameters)
        self._posture = PostureWatch(self._silhouette, self._parameters.min_person_share)
        self._head: Head | None = None
        self._mouth: Floats = np.zeros(2)
        self._tracked = False
        self._answer: Body | None = None
        self._looked_at = 0
        self._oriented_at: int | None = None

    def step(self, record: Frame | Face) -> tuple[Body, ...]:
        if (pair := self._pairing.add(record)) is None:
            return ()
        frame, face = pair
        if (order := self._order.check(face.stamp)) is Order.LATE:
            return ()
        if order is Order.JUMP or frame.pixels.shape[:2] != self._shape:
            self._start(frame.pixels.shape[:2])
        tracked, last = face.tracking != Tracking.UNKNOWN, self._answer
        interval = _LOOK_INTERVAL if tracked else _ANSWER_INTERVAL
        if last and tracked == self._tracked and face.stamp - self._looked_at < interval:
            return ()
        self._tracked, self._looked_at = tracked, face.stamp
        body = Body(stamp=face.stamp, frame_id=frame.frame_id, camera=self._camera)
        if tracked:
            self._around_the_face(body, frame, face)
        else:
            self._without_a_face(body, frame)
        same = last and (body.hand, body.posture) == (last.hand, last.posture)
        if last and same and body.stamp - last.stamp < _ANSWER_INTERVAL:
            return ()
        self._answer = body
        return (body,)

    def _around_the_face(self, body: Body, frame: Frame, face: Face) -> None:
        left, top, width, height = box = face.box.tolist()
        size, limit = max(width, height), 2 * max(self._shape)
        if not (size >= _LEAST_FACE and all(abs(edge) < limit for edge in box)):
            return
        due = self._oriented_at is None or face.stamp - self._oriented_at > _ORIENT_INTERVAL
        if due and len(face.landmarks) and isfinite(face.head_azimuth):
            self._orientation, self._oriented_at = orientation_of(face), face.stamp
        self._head = Head(left + width / 2, top + height / 2, size, self._angle)
        self._posture.note(frame.pixels, face, self._head)
        lips = face.landmarks[_UPPER_LIP : _UPPER_LIP + 1, :2].ravel()
        usual = np.array(self._head.view(0, _MOUTH_DOWN, 0)[:2])
        self._mouth = lips if lips.size and np.isfinite(lips).all() else usual
        self._look_for_a_hand(body, frame, self._head)
        body.posture = Posture.UPRIGHT

    def _without_a_face(self, body: Body, frame: Frame) -> None:
        body.posture = self._posture.look(frame.pixels, body.stamp, self._angle)
        # A hand may be what hides the face, so look where the head still is.
        if self._head and body.posture in (Posture.UPRIGHT, Posture.TURNED_AWAY):
            self._look_for_a_hand(body, frame, self._head)
        if body.hand not in HAND_AT_HEAD:
            body.hand, body.hand_probability = Hand.UNKNOWN, nan

    def _look_for_a_hand(self, body: Body, frame: Frame, head: Head) -> None:
        found = self._hands.look(frame.pixels, head, self._mouth, body.stamp, tracked=self._tracked)
        body.hand, body.hand_probability = found

    @property
    def _angle(self) -> float:
        """The clockwise turn at which the camera's pictures show the cabin."""
        turns, mirrored = self._orientation
        return (-turns if mirrored else turns) * pi / 2
