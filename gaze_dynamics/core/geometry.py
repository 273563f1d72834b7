"""Directions and orientations as azimuth, elevation and roll, in radians.

Every frame has x forward, y left and z up (REP-103). In the cabin frame x is the direction of
travel; in a face stage's frame it points from the face to the camera. Azimuth is positive to the
left, elevation up, and roll tilts the head toward the right shoulder.
"""

from math import atan2, cos, hypot, sin

import numpy as np

from gaze_dynamics.core.records.base import Floats


def direction(azimuth: float, elevation: float) -> Floats:
    """Return the unit vector (3,) that points in this direction."""
    level = cos(elevation)
    return np.array((level * cos(azimuth), level * sin(azimuth), sin(elevation)))


def direction_angles(vector: Floats) -> tuple[float, float]:
    """Return the azimuth and elevation of a vector (3,) of any length."""
    x, y, z = vector.tolist()
    return atan2(y, x), atan2(z, hypot(x, y))


def rotation(azimuth: float, elevation: float, roll: float = 0.0) -> Floats:
    """The matrix whose columns are the turned body's forward, left and up axes."""
    ca, sa = cos(azimuth), sin(azimuth)
    ce, se = cos(elevation), sin(elevation)
    cr, sr = cos(roll), sin(roll)
    return np.array(
        (
            (ca * ce, -sa * cr - ca * se * sr, sa * sr - ca * se * cr),
            (sa * ce, ca * cr - sa * se * sr, -ca * sr - sa * se * cr),
            (se, ce * sr, ce * cr),
        )
    )


def rotation_angles(matrix: Floats) -> tuple[float, float, float]:
    """Return the azimuth, elevation and roll of a 3x3 matrix: the inverse of `rotation`."""
    return *direction_angles(matrix[:, 0]), atan2(matrix[2, 1], matrix[2, 2])
