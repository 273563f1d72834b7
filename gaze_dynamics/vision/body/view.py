"""Views of the picture that are laid out around the driver's face."""

from math import cos, sin
from typing import NamedTuple

import cv2
import numpy as np

from gaze_dynamics.core.records.base import Floats
from gaze_dynamics.core.records.image import Pixels
from gaze_dynamics.vision.face.crop import Crop, as_bgr, warp

_LEVELS = np.arange(256, dtype=np.float32) / 255
_WELL_LIT = 0.55  # a face's brightness, from 0 to 1
_STRONGEST_GAMMA = 0.4
_SKIN_TINT, _SKIN_SPREAD = (0.25, -0.05, -0.2), 0.3


class Head(NamedTuple):
    """A face's centre and size in pixels, and the clockwise turn of the camera's picture.

    Face coordinates are in face sizes from that centre, across and down in the cabin.
    """

    x: float
    y: float
    size: float
    angle: float = 0.0

    def view(self, across: float, down: float, side: float) -> Crop:
        """The upright square with this centre and side, in face coordinates."""
        c, s = self.size * cos(self.angle), self.size * sin(self.angle)
        x, y = self.x + c * across - s * down, self.y + s * across + c * down
        return Crop(x, y, side * self.size, self.angle)

    def locate(self, points: Floats) -> Floats:
        """Turn pixels into face coordinates."""
        c, s = cos(self.angle) / self.size, sin(self.angle) / self.size
        located: Floats = (points - (self.x, self.y)) @ np.array(((c, -s), (s, c)))
        return located


def sample(pixels: Pixels, crop: Crop, resolution: int, finer: int = 2) -> Pixels:
    """Cut out a BGR square. Each pixel is the mean of `finer` squared samples, against noise."""
    fine = resolution * finer
    square = warp(pixels, crop.to_image(fine), (fine, fine), cv2.BORDER_CONSTANT)
    small = cv2.resize(square, (resolution, resolution), interpolation=cv2.INTER_AREA)
    return as_bgr(np.asarray(small, np.uint8))


def tone_curve(brightness: float) -> Floats:
    """Each byte's value from 0 to 1, lifted so that a face of this brightness looks well lit."""
    level = min(max(brightness / 255, 0.01), _WELL_LIT)
    gamma = max(np.log(_WELL_LIT) / np.log(level), _STRONGEST_GAMMA)
    curve: Floats = np.minimum(_LEVELS**gamma * (_WELL_LIT / level**gamma), 1).astype(np.float32)
    return curve


def with_skin_colour(tones: Floats) -> Floats:
    """A curve for each of red, green and blue, which tints whatever is about as bright as the face.

    The networks learned from colour, and find few hands in a grey or infrared picture without it.
    """
    nearness = np.exp(-np.square((tones - _WELL_LIT) / _SKIN_SPREAD))
    tinted = tones[:, None] * (1 + np.outer(nearness, _SKIN_TINT))
    return np.minimum(tinted, 1).astype(np.float32)[:, None]
