"""The eight ways in which a picture can be turned and mirrored."""

from functools import cache
from typing import NamedTuple

import cv2
import numpy as np

from gaze_dynamics.core.records.base import Floats
from gaze_dynamics.core.records.image import Pixels

_ROTATIONS = {1: cv2.ROTATE_90_COUNTERCLOCKWISE, 2: cv2.ROTATE_180, 3: cv2.ROTATE_90_CLOCKWISE}


class Orientation(NamedTuple):
    """The correction for a picture: a left-right flip, then anticlockwise quarter turns."""

    turns: int = 0
    mirrored: bool = False

    @classmethod
    def nearest(cls, matrix: Floats) -> "Orientation":
        """The one whose `matrix` is most like this one."""
        every = (cls(turns, mirrored) for mirrored in (False, True) for turns in range(4))
        return max(every, key=lambda orientation: float(np.vdot(orientation.matrix, matrix)))

    @property
    def matrix(self) -> Floats:
        """The 2x2 matrix that maps a step (right, down) in the picture to the corrected one."""
        return _matrix(*self)

    def apply(self, pixels: Pixels) -> Pixels:
        """Return the corrected picture, which is `pixels` itself if nothing needs correcting."""
        if self.mirrored:
            pixels = np.asarray(cv2.flip(pixels, 1), np.uint8)
        if self.turns:
            pixels = np.asarray(cv2.rotate(pixels, _ROTATIONS[self.turns]), np.uint8)
        return pixels


AS_IT_IS = Orientation()


@cache
def _matrix(turns: int, mirrored: bool) -> Floats:
    turn = np.linalg.matrix_power(np.array(((0.0, 1), (-1, 0))), turns)
    matrix: Floats = turn @ np.diag((-1.0 if mirrored else 1.0, 1.0))
    matrix.flags.writeable = False
    return matrix
