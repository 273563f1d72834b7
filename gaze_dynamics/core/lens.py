"""Camera models: lens distortion, the pinhole, and checking a calibration against the pictures.

Distortion coefficients are OpenCV's. A ray is (x / z, y / z) in the camera's optical frame.
"""

from math import atan, atan2, hypot, isfinite, radians, sin, sqrt, tan
from typing import NamedTuple

import cv2
import numpy as np

from gaze_dynamics.core.errors import InputError
from gaze_dynamics.core.records import Intrinsics
from gaze_dynamics.core.records.base import Floats
from gaze_dynamics.core.records.image import MAX_PIXEL_ASPECT, Pixels, is_square

_FISHEYE = 4  # coefficients
_UNIT, _NO_TURN = np.eye(3), np.zeros(3)

_SAME_SHAPE = 0.02  # sizes are rounded, as 848x480 is from 16:9


def is_fisheye(distortion: tuple[float, ...]) -> bool:
    """Whether these are the coefficients of OpenCV's fisheye model, which has exactly four."""
    return len(distortion) == _FISHEYE


def true_ray(across: float, down: float, distortion: tuple[float, ...]) -> tuple[float, float]:
    """Undistort one ray. It is returned unchanged if it lies outside the model's valid range."""
    if not distortion:
        return across, down
    undistort = cv2.fisheye.undistortPoints if is_fisheye(distortion) else cv2.undistortPoints
    seen = np.array([[(across, down)]])
    x, y = undistort(seen, _UNIT, np.array(distortion, float)).ravel().tolist()
    miss = np.abs(bent_rays(np.array([[(x, y)]]), distortion) - seen).max()
    return (x, y) if isfinite(x + y) and miss < 0.02 else (across, down)


def bent_rays(rays: Floats, distortion: tuple[float, ...]) -> Floats:
    """Distort rays of the shape (..., 2), and return them in the same shape and units."""
    flat, coefficients = rays.reshape(-1, 1, 2).astype(float), np.array(distortion, float)
    if is_fisheye(distortion):
        bent = cv2.fisheye.distortPoints(flat, _UNIT, coefficients)
    else:
        points = np.dstack((flat, np.ones((len(flat), 1))))
        bent = cv2.projectPoints(points, _NO_TURN, _NO_TURN, _UNIT, coefficients)[0]
    return np.asarray(bent, float).reshape(rays.shape)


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
        """Return a face landmark's position (3,) in the optical frame, in metres.

        `landmark` is in pixels, and `pixels_per_metre` is the face's vertical scale in the image.
        """
        x, y, _ = landmark.tolist()
        across, down = self.ray(x, y)
        depth = self.fy / pixels_per_metre
        if is_fisheye(self.distortion) and (angle := atan(hypot(across, down))):
            # Through a fisheye, a face's size follows its distance and not its depth.
            seen = hypot((x - self.cx) / self.fx, (y - self.cy) / self.fy)
            depth *= seen / sqrt(angle * sin(angle)) / hypot(1, across, down)
        return np.array((across * depth, down * depth, depth), np.float32)

    def ray(self, x: float, y: float) -> tuple[float, float]:
        """Return the undistorted ray through a pixel."""
        return true_ray((x - self.cx) / self.fx, (y - self.cy) / self.fy, self.distortion)


def line_of_sight(across: float, down: float) -> tuple[float, float]:
    """Return the azimuth and elevation, in radians, from a face on this ray to the camera.

    A face on the right of the image has the camera to its own right.
    """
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
    """Return why the calibration does not fit a picture of this size, or "" if it fits.

    A picture with another aspect ratio was cropped or stretched, and there is no way to tell how.
    The exception is a stretch that makes the pixels square, as video players apply.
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
    """Scale a calibration to this image size, which binning or resizing may have changed."""
    across, down = width / camera.width, height / camera.height
    return Pinhole(
        camera.fx * across,
        camera.fy * down,
        camera.cx * across,
        camera.cy * down,
        camera.distortion,
    )


def assumed_pinhole(field_of_view_deg: float, width: int, height: int) -> Pinhole:
    """Return a centred pinhole whose longer image side spans this field of view."""
    focal = max(width, height) / 2 / tan(radians(field_of_view_deg) / 2)
    return Pinhole(focal, focal, (width - 1) / 2, (height - 1) / 2)


class LensCalibration:
    """Holds a stage's camera calibration, and checks it against the pictures that arrive.

    A calibration that does not fit a picture is not used, and `problem` says why. For a `mounted`
    camera, a calibration file that does not fit raises InputError instead, because the mount may
    have been measured with that file.
    """

    def __init__(self, mounted: bool = False) -> None:
        self.problem = ""
        self._mounted = mounted
        self._camera: Intrinsics | None = None
        self._checked: Intrinsics | None = None

    def take(self, camera: Intrinsics) -> None:
        self._camera = camera

    def of(self, pixels: Pixels) -> Intrinsics | None:
        """Return the calibration if there is one and it fits this picture, and otherwise None."""
        camera = self._camera
        if camera is None:
            return None
        if camera is not self._checked:
            self._checked, self.problem = camera, ""
        if cause := misfit(camera, pixels.shape[1], pixels.shape[0]):
            if self._mounted and camera.file:
                raise InputError(f"{camera.file}: {cause}")
            self.problem = f"{camera.file or 'its CameraInfo'} is not used: {cause}"
            return None
        if camera.unknown_lens:
            self.problem = f"its CameraInfo's distortion model {camera.unknown_lens!r} is unknown"
        return camera
