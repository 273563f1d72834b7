"""The picture that the networks need, and the way back to the one that the camera sent."""

from typing import NamedTuple

import cv2
import numpy as np

from gaze_dynamics.core.orientation import AS_IT_IS, Orientation
from gaze_dynamics.core.records import Face
from gaze_dynamics.core.records.base import Floats
from gaze_dynamics.core.records.image import Pixels
from gaze_dynamics.vision.face.seat import SeatRegion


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
        """Upright, unmirrored and with square pixels. One that is so already is not copied."""
        width, height, square_width, orientation = self.form
        if square_width != width:
            sent = np.asarray(cv2.resize(sent, (square_width, height)), np.uint8)
        return orientation.apply(sent)

    def region(self, sent: SeatRegion) -> SeatRegion:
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
