"""Gaze as the tables and the report give it: x to the right, y up, angles in degrees."""

from math import degrees

import numpy as np

from gaze_dynamics.core.records import GazeUnit
from gaze_dynamics.core.records.base import Floats

_FARTHEST = 1e12  # so that no sum of wild values overflows


def as_drawn(azimuth: Floats, elevation: Floats, unit: GazeUnit) -> Floats:
    """An (n, 2) array."""
    points = np.clip(np.column_stack((-azimuth, elevation)).astype(float), -_FARTHEST, _FARTHEST)
    drawn: Floats = points * (degrees(1) if unit is GazeUnit.RADIAN else 1)
    return drawn
