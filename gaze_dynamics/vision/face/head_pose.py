"""Head pose from the 3-D layout of landmarks, or roughly from the detector's keypoints."""

from math import copysign, nan, radians, sqrt
from typing import NamedTuple

import numpy as np

from gaze_dynamics.core.compiled import compiled
from gaze_dynamics.core.geometry import rotation_angles
from gaze_dynamics.core.records.base import Floats

# The rigid points of MediaPipe's canonical face (Google, Apache-2.0): the landmark on the left,
# its twin on the right, centimetres forward, left and up, and the weight of each in the fit.
_RIGID_PAIRS = (
    (4, 4, 7.587, 0.0, -0.463, 0.0709),
    (6, 6, 5.789, 0.0, 2.473, 0.0321),
    (10, 10, 4.482, 0.0, 8.262, 0.0084),
    (263, 33, 3.173, 4.446, 2.664, 0.0587),
    (284, 54, 1.426, 6.279, 6.615, 0.0077),
    (297, 67, 3.729, 3.524, 8.006, 0.0091),
    (346, 117, 2.974, 5.259, 0.946, 0.0098),
    (348, 119, 3.873, 3.301, 0.862, 0.0146),
    (350, 121, 4.224, 1.821, 1.468, 0.0186),
    (356, 127, -2.005, 7.743, 2.365, 0.0052),
    (358, 129, 4.850, 1.786, -0.978, 0.1206),
    (361, 132, -2.252, 7.271, -2.891, 0.0056),
    (362, 133, 3.758, 1.856, 2.585, 0.0533),
    (365, 136, 0.715, 5.085, -7.179, 0.0669),
    (372, 143, 1.561, 6.408, 2.236, 0.0148),
    (376, 147, 1.664, 6.235, -1.944, 0.0143),
    (420, 198, 5.681, 1.247, 0.230, 0.0255),
    (425, 205, 4.138, 3.833, -1.537, 0.0473),
)
_RIGID = {
    index: (forward, side * left, up, weight)
    for left_index, right_index, forward, left, up, weight in _RIGID_PAIRS
    for index, side in ((left_index, 1), (right_index, -1))
}
RIGID_LANDMARKS = np.array(list(_RIGID))
_TABLE = np.array(list(_RIGID.values()))
_WEIGHTS = _TABLE[:, 3] / _TABLE[:, 3].sum()
RIGID_FACE = (_TABLE[:, :3] - _WEIGHTS @ _TABLE[:, :3]) / 100  # metres from the weighted centre

_PROFILE = radians(80)
# The angle from which the landmarks underestimate a turn, and the gain that corrects it. The sides
# differ because the network is not symmetric.
_SATURATION_LEFT, _SATURATION_RIGHT = (radians(40), 2.0), (radians(52), 2.0)
_MAX_ROLL = radians(90)
_COARSE_QUALITY = 0.05
_HALF_QUALITY_SCALE = 250.0  # pixels per metre: a face about 40 pixels wide


class HeadPose(NamedTuple):
    """Angles from the line to the camera, as in `core.geometry`, and how far to trust them."""

    azimuth: float
    elevation: float
    roll: float
    quality: float
    pixels_per_metre: float = nan  # at the face


def fit_pose(landmarks: Floats, max_error: float) -> HeadPose | None:
    """Fit a rigid face to the landmarks. None if it fits badly, faces away or is upside down."""
    matrix, scale, error = _fit_rigid(landmarks)
    facing = matrix.item(0)
    if not (error < max_error and facing > 0):
        return None
    azimuth, elevation, roll = rotation_angles(matrix)
    if abs(roll) > _MAX_ROLL:
        return None
    fit = 1 - (error / max_error) ** 4
    size = scale**2 / (scale**2 + _HALF_QUALITY_SCALE**2)
    return HeadPose(azimuth, elevation, roll, facing * fit * size, scale)


def unsaturated(pose: HeadPose) -> HeadPose:
    """Correct the azimuth of a wide turn, which the network's landmarks underestimate."""
    turn = abs(pose.azimuth)
    onset, gain = _SATURATION_LEFT if pose.azimuth > 0 else _SATURATION_RIGHT
    if not onset < turn < _PROFILE:
        return pose
    stretched = min(onset + gain * (turn - onset), _PROFILE)
    return pose._replace(azimuth=copysign(stretched, pose.azimuth))


def profile_pose(side: float) -> HeadPose:
    """The nominal pose of a head in or past profile. `side` is positive for the person's left."""
    return HeadPose(copysign(_PROFILE, side), 0.0, 0.0, _COARSE_QUALITY)


@compiled
def _fit_rigid(landmarks: Floats) -> tuple[Floats, float, float]:
    """Weighted Procrustes: the rotation, pixels per metre, and the RMS error in metres."""
    centre, matrix = np.zeros(3), np.zeros((3, 3))
    seen_spread = model_spread = 0.0
    for k, index in enumerate(RIGID_LANDMARKS):
        x, y, depth = landmarks[index, 0], landmarks[index, 1], landmarks[index, 2]
        for i, seen in enumerate((-float(depth), float(x), -float(y))):
            centre[i] += _WEIGHTS[k] * seen
            seen_spread += _WEIGHTS[k] * seen * seen
            model_spread += _WEIGHTS[k] * RIGID_FACE[k, i] ** 2
            for j in range(3):
                matrix[i, j] += _WEIGHTS[k] * seen * RIGID_FACE[k, j]
    seen_spread -= centre[0] ** 2 + centre[1] ** 2 + centre[2] ** 2
    rotation, agreement = _nearest_rotation(matrix), 0.0
    for i in range(3):
        for j in range(3):
            agreement += rotation[i, j] * matrix[i, j]
    scale = agreement / model_spread
    return rotation, scale, sqrt(abs(seen_spread / scale**2 - model_spread))


@compiled
def _nearest_rotation(matrix: Floats) -> Floats:
    """Newton's iteration for the polar factor, which needs no LAPACK. NaN for a reflection."""
    r, cofactors = matrix.copy(), np.empty((3, 3))
    for _ in range(8):
        for i in range(3):
            for j in range(3):
                a, b, c, d = (i + 1) % 3, (i + 2) % 3, (j + 1) % 3, (j + 2) % 3
                cofactors[i, j] = r[a, c] * r[b, d] - r[a, d] * r[b, c]
        determinant = (
            r[0, 0] * cofactors[0, 0] + r[0, 1] * cofactors[0, 1] + r[0, 2] * cofactors[0, 2]
        )
        size = determinant ** (1 / 3)
        for i in range(3):
            for j in range(3):
                r[i, j] = (r[i, j] / size + cofactors[i, j] / size**2) / 2
    return r
