"""How a picture was turned and mirrored, read back from the face that was found in it."""

import numpy as np

from gaze_dynamics.core.geometry import rotation
from gaze_dynamics.core.orientation import AS_IT_IS, Orientation
from gaze_dynamics.core.records import Face

# The outer corners of the person's left and right eyes, the forehead and the chin.
_ENDS = [263, 33, 10, 152]


def orientation_of(face: Face) -> Orientation:
    """For a face stage's record, whose landmarks are in the picture as it arrived, and whose angles
    are in the upright one. Without landmarks the picture is taken to be upright.
    """
    if len(face.landmarks) <= max(_ENDS):
        return AS_IT_IS
    left, right, top, bottom = face.landmarks[_ENDS, :2].astype(float)
    seen = np.column_stack((left - right, top - bottom))
    head = rotation(face.head_azimuth, face.head_elevation, face.head_roll)
    upright = head[1:, 1:] * ((1,), (-1,))  # the head's left and up axes, as steps right and down
    match = upright @ seen.T
    return Orientation.nearest(match) if np.isfinite(match).all() else AS_IT_IS
