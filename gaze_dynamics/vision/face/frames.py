"""Coordinate frames of a face: the picture's orientation, and the head and gaze after REP-155."""

from math import isfinite

import numpy as np

from gaze_dynamics.core.geometry import direction_angles, rotation
from gaze_dynamics.core.orientation import AS_IT_IS, Orientation
from gaze_dynamics.core.records import Face
from gaze_dynamics.core.records.base import Floats

# The outer corners of the person's left and right eyes, the forehead and the chin.
_ENDS = [263, 33, 10, 152]

# Columns: forward, left and up of a person who looks back along the optical axis.
_FACING_CAMERA = np.array(((0.0, 1, 0), (0, 0, -1), (-1, 0, 0)))
# Columns: right, down and forward, in a frame of forward, left and up.
_OPTICAL_AXES = np.array(((0.0, 0, 1), (-1, 0, 0), (0, -1, 0)))


def orientation_of(face: Face) -> Orientation:
    """How the picture was turned and mirrored, recovered from a face stage's record.

    The record's landmarks are in the picture as it arrived, and its angles in the upright one.
    Without landmarks, the picture is taken to be upright.
    """
    if len(face.landmarks) <= max(_ENDS):
        return AS_IT_IS
    left, right, top, bottom = face.landmarks[_ENDS, :2].astype(float)
    seen = np.column_stack((left - right, top - bottom))
    head = rotation(face.head_azimuth, face.head_elevation, face.head_roll)
    upright = head[1:, 1:] * ((1,), (-1,))  # the head's left and up axes, as steps right and down
    match = upright @ seen.T
    return Orientation.nearest(match) if np.isfinite(match).all() else AS_IT_IS


def optical_frame(face: Face) -> str:
    return face.frame_id or face.camera


def head_frames(face: Face) -> dict[str, Floats]:
    """The axes, as columns, of `face` and `gaze`, where known. Both lie at `face.position`.

    `face` has x out of the face and z to the top of the head; `gaze` has z along the gaze, x right
    and y down. The record is a face stage's, whose angles are zero toward the camera
    and belong to the upright picture.
    """
    if face.frozen or not np.isfinite(face.position).all():
        return {}
    facing = _FACING_CAMERA.copy()
    facing[:2] = Orientation(orientation_of(face).turns).matrix.T @ facing[:2]
    toward_camera = facing @ rotation(*direction_angles(-face.position @ facing))
    angles = {
        "face": ((face.head_azimuth, face.head_elevation, face.head_roll), np.eye(3)),
        "gaze": ((face.gaze_azimuth, face.gaze_elevation, face.head_roll), _OPTICAL_AXES),
    }
    return {
        name: toward_camera @ rotation(*turn) @ axes
        for name, (turn, axes) in angles.items()
        if isfinite(sum(turn))
    }


def quaternion(matrix: Floats) -> list[float]:
    """A rotation as x, y, z, w."""
    (xx, xy, xz), (yx, yy, yz), (zx, zy, zz) = matrix.tolist()
    products = np.array(  # four times the product of each two components
        (
            (1 + xx - yy - zz, xy + yx, xz + zx, zy - yz),
            (xy + yx, 1 - xx + yy - zz, yz + zy, xz - zx),
            (xz + zx, yz + zy, 1 - xx - yy + zz, yx - xy),
            (zy - yz, xz - zx, yx - xy, 1 + xx + yy + zz),
        )
    )
    row = products[products.diagonal().argmax()]  # the one furthest from zero
    return [float(part) for part in row / np.linalg.norm(row)]
