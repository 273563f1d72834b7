"""Lens distortion, with OpenCV's coefficients. A ray is x and y over depth."""

from math import isfinite

import cv2
import numpy as np

from gaze_dynamics.core.records.base import Floats

_FISHEYE = 4  # coefficients
_UNIT, _NO_TURN = np.eye(3), np.zeros(3)


def is_fisheye(distortion: tuple[float, ...]) -> bool:
    return len(distortion) == _FISHEYE


def true_ray(across: float, down: float, distortion: tuple[float, ...]) -> tuple[float, float]:
    """The ray that the lens bends onto this one; the same if its model does not reach so far."""
    if not distortion:
        return across, down
    undistort = cv2.fisheye.undistortPoints if is_fisheye(distortion) else cv2.undistortPoints
    seen = np.array([[(across, down)]])
    x, y = undistort(seen, _UNIT, np.array(distortion, float)).ravel().tolist()
    miss = np.abs(bent_rays(np.array([[(x, y)]]), distortion) - seen).max()
    return (x, y) if isfinite(x + y) and miss < 0.02 else (across, down)


def bent_rays(rays: Floats, distortion: tuple[float, ...]) -> Floats:
    """Where the lens puts each of a grid of rays, in the same units."""
    flat, coefficients = rays.reshape(-1, 1, 2).astype(float), np.array(distortion, float)
    if is_fisheye(distortion):
        bent = cv2.fisheye.distortPoints(flat, _UNIT, coefficients)
    else:
        points = np.dstack((flat, np.ones((len(flat), 1))))
        bent = cv2.projectPoints(points, _NO_TURN, _NO_TURN, _UNIT, coefficients)[0]
    return np.asarray(bent, float).reshape(rays.shape)
