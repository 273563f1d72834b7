"""Where a point of the image lies before the camera."""

from math import atan, atan2, hypot, radians, sin, sqrt, tan
from typing import NamedTuple

import numpy as np

from gaze_dynamics.core.lens import is_fisheye, true_ray
from gaze_dynamics.core.records import Intrinsics
from gaze_dynamics.core.records.base import Floats
from gaze_dynamics.core.records.image import MAX_PIXEL_ASPECT, is_square

_SAME_SHAPE = 0.02  # sizes are rounded, as 848x480 is from 16:9


class Pinhole(NamedTuple):
    """A camera's model, in the pixels of the frames that it sends."""

    fx: float
    fy: float
    cx: float
    cy: float
    distortion: tuple[float, ...] = ()

    @property
    def pixel_aspect(self) -> float:
        return self.fy / self.fx

    def position(self, landmark: Floats, pixels_per_metre: float) -> Floats:
        """Metres in the optical frame, for a landmark on a face at this vertical scale."""
        x, y, _ = landmark.tolist()
        across, down = self.ray(x, y)
        depth = self.fy / pixels_per_metre
        if is_fisheye(self.distortion) and (angle := atan(hypot(across, down))):
            # Through a fisheye, a face's size follows its distance and not its depth.
            seen = hypot((x - self.cx) / self.fx, (y - self.cy) / self.fy)
            depth *= seen / sqrt(angle * sin(angle)) / hypot(1, across, down)
        return np.array((across * depth, down * depth, depth), np.float32)

    def ray(self, x: float, y: float) -> tuple[float, float]:
        return true_ray((x - self.cx) / self.fx, (y - self.cy) / self.fy, self.distortion)


def line_of_sight(across: float, down: float) -> tuple[float, float]:
    """From a face on this ray to the camera: one on the right has the camera to its right."""
    return -atan(across), atan2(down, hypot(1, across))


def is_usable(camera: Intrinsics) -> bool:
    """Whether the image spans about 1 to 175 degrees, and its middle is within 63 of the axis."""
    axes = (camera.width, camera.fx, camera.cx), (camera.height, camera.fy, camera.cy)
    return (
        all(
            0 < size / 50 < focal < size * 50 and abs(centre - size / 2) < 2 * focal
            for size, focal, centre in axes
        )
        and 1 / MAX_PIXEL_ASPECT <= camera.fy / camera.fx <= MAX_PIXEL_ASPECT
    )


def misfit(camera: Intrinsics, width: int, height: int) -> str:
    """Why the calibration cannot serve a picture of this size; empty if it can.

    A picture of another shape was cropped or stretched, and nothing says which or where. The
    exception is a stretch that makes the pixels square, as a player's does.
    """
    if not is_usable(camera):
        return "no real lens has the calibration's focal length and centre"
    stretch = (width / camera.width) / (height / camera.height)
    if abs(stretch - 1) <= _SAME_SHAPE or is_square(stretch * camera.fx / camera.fy):
        return ""
    return (
        f"the calibration is for {camera.width}x{camera.height}, and the pictures are "
        f"{width}x{height}, another aspect ratio; calibrate the camera in this mode"
    )


def calibrated_pinhole(camera: Intrinsics, width: int, height: int) -> Pinhole:
    """Binning or resizing may have changed the size since the calibration."""
    across, down = width / camera.width, height / camera.height
    return Pinhole(
        camera.fx * across,
        camera.fy * down,
        camera.cx * across,
        camera.cy * down,
        camera.distortion,
    )


def assumed_pinhole(field_of_view_deg: float, width: int, height: int) -> Pinhole:
    focal = max(width, height) / 2 / tan(radians(field_of_view_deg) / 2)
    return Pinhole(focal, focal, (width - 1) / 2, (height - 1) / 2)
