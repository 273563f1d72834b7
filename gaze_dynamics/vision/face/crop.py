"""Cuts rotated square crops from an image, as input for the networks."""

from math import cos, sin
from typing import NamedTuple

import cv2
import numpy as np

from gaze_dynamics.core.compiled import compiled
from gaze_dynamics.core.records.base import Floats
from gaze_dynamics.core.records.image import Pixels

_CACHE_LINE = 64
FACE_MARGIN = 1.5  # the landmark network expects a crop of this many face sizes


class Crop(NamedTuple):
    """A square's centre and side in pixels, and its clockwise turn in radians."""

    x: float
    y: float
    side: float
    angle: float = 0.0

    def to_image(self, resolution: int) -> Floats:
        """The 2x3 map from the crop's pixels to the image's."""
        scale, half = self.side / resolution, resolution / 2
        c, s = scale * cos(self.angle), scale * sin(self.angle)
        return np.array(((c, -s, self.x - half * (c - s)), (s, c, self.y - half * (s + c))))


def warp(pixels: Pixels, to_image: Floats, size: tuple[int, int], border: int) -> Pixels:
    """Sample a picture of `size` (width, height), grey or BGR as the image is.

    Of a mirrored view, only the part that is needed is flipped. Mirroring the map instead would
    round differently, and tracking makes such differences grow.
    """
    (a, b, x), (c, d, y) = to_image.tolist()
    columns = _reach(x, a * size[0], b * size[1], pixels.shape[1])
    rows = _reach(y, c * size[0], d * size[1], pixels.shape[0])
    source = solid(pixels[rows, columns])
    to_part = np.array(((a, b, x - columns.start), (c, d, y - rows.start)))
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    return np.asarray(cv2.warpAffine(source, to_part, size, None, flags, border), np.uint8)


def solid(part: Pixels) -> Pixels:
    """Make a mirrored view usable by OpenCV. `cv2.flip` does that faster than a NumPy copy."""
    return np.asarray(cv2.flip(part[:, ::-1], 1), np.uint8) if is_mirrored(part) else part


def is_mirrored(pixels: Pixels) -> bool:
    """Whether this is a view like `image[:, ::-1]`, which OpenCV and `channels` would copy."""
    return pixels.strides[1] < 0


def _reach(origin: float, across: float, down: float, length: int) -> slice:
    """The pixels along one axis that a parallelogram touches, or else the nearest one."""
    first = int(origin + min(across, 0) + min(down, 0)) - 1
    last = int(origin + max(across, 0) + max(down, 0)) + 2
    return slice(min(max(first, 0), length - 1), max(last, 0) + 1)


def channels(pixels: Pixels) -> Pixels:
    """A view of any frame as one array type, so that one compiled version serves them all."""
    view = np.ascontiguousarray(pixels).reshape(*pixels.shape[:2], -1)
    view.flags.writeable = False
    return view


@compiled
def prefetch(image: Pixels, x: float, y: float, reach: float) -> int:
    """Read a square row by row, which brings it into the cache faster than a warp's slanted walk.

    The sum is returned only to keep the reads from being optimised away.
    """
    height, width, depth = image.shape
    rows, total = image.reshape(height, -1), 0
    first, last = depth * max(int(x - reach), 0), depth * min(int(x + reach), width)
    for row in range(max(int(y - reach), 0), min(int(y + reach), height)):
        for byte in range(first, last, _CACHE_LINE):
            total += rows[row, byte]
    return total


def as_bgr(pixels: Pixels) -> Pixels:
    if pixels.ndim == 3:
        return pixels
    return np.asarray(cv2.cvtColor(pixels, cv2.COLOR_GRAY2BGR), np.uint8)
