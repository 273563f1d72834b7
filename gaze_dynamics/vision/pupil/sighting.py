"""What a detector makes of one picture."""

from math import pi, radians
from typing import Any, NamedTuple

import cv2
from numpy.typing import NDArray

from gaze_dynamics.core.records.face import EyeState


class Ellipse(NamedTuple):
    """In pixels; (0, 0) is the middle of the top left one."""

    x: float
    y: float
    major: float  # full length
    minor: float
    angle: float  # of the major axis, from x toward y; 0 to pi

    def enlarged(self, factor: float) -> "Ellipse":
        """The same ellipse in a picture that is `factor` times as large."""
        x, y = (self.x + 0.5) * factor - 0.5, (self.y + 0.5) * factor - 0.5
        return Ellipse(x, y, self.major * factor, self.minor * factor, self.angle)


class Sighting(NamedTuple):
    eye: EyeState = EyeState.UNKNOWN
    pupil: Ellipse | None = None
    confidence: float = 0.0


def fit_ellipse(points: NDArray[Any]) -> Ellipse:
    """Least squares through five or more (x, y)."""
    (x, y), (first, second), degrees = cv2.fitEllipseDirect(points)
    angle = radians(degrees) + (pi / 2 if second > first else 0.0)
    return Ellipse(x, y, max(first, second), min(first, second), angle % pi)
