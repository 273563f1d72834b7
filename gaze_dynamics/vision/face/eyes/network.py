"""Running the eye network on both eyes of a face."""

from math import atan2, cos, dist, exp, hypot, radians, sin
from typing import NamedTuple

import cv2
import numpy as np

from gaze_dynamics.core.compiled import compiled
from gaze_dynamics.core.records import EyeState
from gaze_dynamics.core.records.base import Floats
from gaze_dynamics.core.records.image import Pixels
from gaze_dynamics.vision.face.eyes import design
from gaze_dynamics.vision.face.eyes.design import EYE
from gaze_dynamics.vision.face.parameters import EyeModel
from gaze_dynamics.vision.litert.network import ConvNet

ROWS, COLUMNS = EYE.rows, EYE.columns
_WIDTH = 0.52  # of a view, over the true distance between the outer corners
_CORNERS = [33, 133, 263, 362]  # outer and inner, of the person's right eye and then the left
_LOG_LEVELS = np.log(np.arange(256, dtype=np.float32) + 8)
_FACE_VIEW_SPAN = 48  # a face view's pixels between the outer corners
_LEAST_SPREAD = 0.04

_LOG_LIMIT = 30.0  # keeps `exp` finite, and above zero, whatever a picture makes the network say
_FACING_SCALE = radians(40)


class EyeView(NamedTuple):
    """Where a view, the small grey picture of an eye that the network sees, lies in the image.

    Both eyes' views are level with the line between the outer corners. The left eye's is mirrored,
    so the nose is on the right in each. Training cuts its views with this same code.
    """

    x: float
    y: float
    step: float  # the image's pixels for each of the view's
    angle: float  # clockwise
    side: int  # 1 for the person's right eye, and -1 for the left, which is mirrored

    def to_image(self, rows: int = ROWS, columns: int = COLUMNS) -> Floats:
        """The 2x3 map from the view's pixels to the image's."""
        c, s = self.step * cos(self.angle), self.step * sin(self.angle)
        a, b, u, v = self.side * c, self.side * s, (columns - 1) / 2, (rows - 1) / 2
        return np.array(((a, -s, self.x - a * u + s * v), (b, c, self.y - b * u - c * v)))

    def from_image(self, points: Floats, rows: int, columns: int) -> Floats:
        """Points of the image, in the view's pixels."""
        to_view = np.asarray(cv2.invertAffineTransform(self.to_image(rows, columns)))
        return np.asarray(points @ to_view[:, :2].T + to_view[:, 2])

    def cut(self, pixels: Pixels, rows: int = ROWS, columns: int = COLUMNS) -> Pixels:
        """The view in grey. It is blank if the eye is outside the image."""
        height, width = pixels.shape[:2]
        if not (0 <= self.x < width and 0 <= self.y < height):
            return np.zeros((rows, columns), np.uint8)
        c, s = self.step * abs(cos(self.angle)), self.step * abs(sin(self.angle))
        across, down = (c * columns + s * rows) / 2 + 2, (s * columns + c * rows) / 2 + 2
        left, top = max(int(self.x - across), 0), max(int(self.y - down), 0)
        part = pixels[top : int(self.y + down) + 1, left : int(self.x + across) + 1]
        grey = cv2.cvtColor(part, cv2.COLOR_BGR2GRAY) if part.shape[2:] == (3,) else part
        # Averaging keeps a large face's noise out of the view. An even box shifts the picture.
        box = round(self.step)
        shift = 0.5 if box > 1 and box % 2 == 0 else 0.0
        if box > 1:
            grey = cv2.blur(grey, (box, box))
        to_part = self._replace(x=self.x - left + shift, y=self.y - top + shift)
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        view = cv2.warpAffine(
            grey,
            to_part.to_image(rows, columns),
            (columns, rows),
            None,
            flags,
            cv2.BORDER_REPLICATE,
        )
        return np.asarray(view, np.uint8)

    def to_view(self, azimuth: float, elevation: float) -> tuple[float, float]:
        """A direction from the line to the camera, as it appears in this view."""
        azimuth, elevation = turned(azimuth, elevation, self.angle)
        return self.side * azimuth, elevation

    def from_view(self, azimuth: float, elevation: float) -> tuple[float, float]:
        """Convert a direction, in radians, from this eye's crop to the whole picture."""
        return turned(self.side * azimuth, elevation, -self.angle)


def eye_views(landmarks: Floats) -> tuple[EyeView, EyeView]:
    """The person's right eye and the left."""
    right, right_inner, left, left_inner = landmarks[_CORNERS].tolist()
    step = _WIDTH * dist(right, left) / COLUMNS
    angle = atan2(left[1] - right[1], left[0] - right[0])
    return (
        EyeView((right[0] + right_inner[0]) / 2, (right[1] + right_inner[1]) / 2, step, angle, 1),
        EyeView((left[0] + left_inner[0]) / 2, (left[1] + left_inner[1]) / 2, step, angle, -1),
    )


def face_view(landmarks: Floats, drop: float) -> EyeView:
    """The whole face, level with the eyes, and centred `drop` of its own pixels below them."""
    right, left = landmarks[_CORNERS[::2], :2].tolist()
    step, angle = dist(right, left) / _FACE_VIEW_SPAN, atan2(left[1] - right[1], left[0] - right[0])
    x, y = (right[0] + left[0]) / 2, (right[1] + left[1]) / 2
    return EyeView(x - drop * step * sin(angle), y + drop * step * cos(angle), step, angle, 1)


def log_levels(grey: Pixels) -> Floats:
    return _LOG_LEVELS.take(grey)


def turned(azimuth: float, elevation: float, angle: float) -> tuple[float, float]:
    """A direction's angles once the picture is turned anticlockwise by `angle`."""
    ahead, right, up = cos(elevation) * cos(azimuth), cos(elevation) * sin(azimuth), sin(elevation)
    right, up = cos(angle) * right - sin(angle) * up, sin(angle) * right + cos(angle) * up
    return atan2(right, ahead), atan2(up, hypot(ahead, right))


@compiled
def network_input(views: Pixels) -> Floats:
    """Log brightness about each view's mean, so that exposure cancels and a glint counts little.

    The contrast is only partly evened out, since a lack of it is a sign of a hidden eye.
    """
    result = np.empty(views.shape, np.float32)
    for index in range(len(views)):
        pixels, levels = views[index].reshape(-1), result[index].reshape(-1)
        mean = spread = 0.0
        for k in range(len(levels)):
            levels[k] = _LOG_LEVELS[pixels[k]]
            mean += levels[k]
        for k in range(len(levels)):
            levels[k] -= mean / len(levels)
            spread += abs(levels[k])
        levels *= np.float32(1 / (spread / len(levels) + _LEAST_SPREAD))
    return result


class EyeReading(NamedTuple):
    """One eye in one frame. Angles are from the line to the camera."""

    open: float  # a probability, as is `closed`; the rest is that of being hidden
    closed: float
    gap: float  # between the lids, over the eye's width
    azimuth: float
    elevation: float
    gaze_error: float  # the expected error of each angle
    facing: float  # the head's azimuth, positive when it turns this eye toward the camera

    @property
    def visible(self) -> float:
        """The probability that the eye is not hidden, whether it is open or closed."""
        return self.open + self.closed

    @property
    def weight(self) -> float:
        """This eye's weight against the other. The far eye of a turned head is unreliable."""
        return self.visible**3 * exp(self.facing / _FACING_SCALE)


class EyeNetwork:
    def __init__(self, model: EyeModel) -> None:
        self._network = ConvNet(design.EYE, model.arrays, batch=2)

    def read(
        self, pixels: Pixels, views: tuple[EyeView, EyeView], head: tuple[float, float]
    ) -> list[EyeReading]:
        """The person's right eye and the left. `head` is its azimuth and elevation."""
        pictures = network_input(np.array([view.cut(pixels) for view in views]))
        rows = self._network(pictures).reshape(2, -1).clip(-_LOG_LIMIT, _LOG_LIMIT).tolist()
        return [_reading(row, view, head) for row, view in zip(rows, views, strict=True)]


def _reading(row: list[float], view: EyeView, head: tuple[float, float]) -> EyeReading:
    odds = [exp(logit) for logit in row[design.STATE]]
    turn, tilt = view.to_view(*head)
    offset, share = row[design.GAZE_OFFSET], row[design.HEAD_SHARE]
    return EyeReading(
        odds[EyeState.OPEN] / sum(odds),
        odds[EyeState.CLOSED] / sum(odds),
        max(row[design.GAP], 0.0),
        *view.from_view(offset[0] + share[0] * turn, offset[1] + share[1] * tilt),
        exp(row[design.GAZE_ERROR]),
        turn,
    )
