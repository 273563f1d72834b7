"""Camera records; they travel as the standard `sensor_msgs` types."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from gaze_dynamics.core.records.base import Record, Trait

Pixels = NDArray[np.uint8]
_NEARLY_SQUARE = 1.03  # so small a stretch moves a head's angles by under a degree
MAX_PIXEL_ASPECT = 4.0


def is_square(pixel_aspect: float) -> bool:
    """Whether pixels of this width over height can be used as they are."""
    return 1 / _NEARLY_SQUARE <= pixel_aspect <= _NEARLY_SQUARE


def square_width(width: int, pixel_aspect: float) -> int:
    """The width at which a picture's pixels are square. Its height stays, as in a player."""
    return width if is_square(pixel_aspect) else max(round(width * pixel_aspect), 1)


@dataclass(slots=True, kw_only=True, eq=False)
class Frame(Record):
    """One picture: grey (height, width) or BGR (height, width, 3)."""

    traits = Trait.PRIVATE | Trait.NEWEST_ONLY

    pixels: Pixels


@dataclass(slots=True, kw_only=True, eq=False)
class Intrinsics(Record):
    """A calibrated camera's model, in pixels of a `width` by `height` image."""

    traits = Trait.NEWEST_ONLY

    width: int
    height: int
    fx: float
    fy: float
    cx: float
    cy: float
    distortion: tuple[float, ...] = ()  # OpenCV's: four for a fisheye, else five or more
    unknown_lens: str = ""  # the name of a distortion model that could not be applied
    file: str = ""  # the calibration file in the settings; empty if it came from a topic
    rectified: "Intrinsics | None" = None  # the model of this camera's rectified images
