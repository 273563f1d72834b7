"""One gaze, from the network's reading of each eye and from the landmarks' geometry."""

from collections.abc import Sequence
from math import radians

from gaze_dynamics.core.records import Face
from gaze_dynamics.vision.face.eyes.gaze import combined_gaze
from gaze_dynamics.vision.face.eyes.network import EyeReading

# On rendered heads, the landmarks show only about 0.7 of the eyes' turn.
_GEOMETRY_GAIN = 1.4
_GEOMETRY_WEIGHT = 0.2
_MOST_DISAGREEMENT = radians(12)  # beyond this, the mesh has more likely followed a rim or a glint


def fused_gaze(eyes: Sequence[EyeReading], face: Face) -> tuple[float, float, float]:
    """Azimuth, elevation and their expected error. `face` has its head pose and surrogates."""
    total = azimuth = elevation = error = 0.0
    for eye in eyes:
        weight = eye.open**2 / eye.gaze_error**2
        total += weight
        azimuth += weight * eye.azimuth
        elevation += weight * eye.elevation
        error += weight * eye.gaze_error
    geometry = combined_gaze(
        face.head_azimuth,
        face.head_elevation,
        face.head_roll,
        _GEOMETRY_GAIN * face.eye_azimuth,
        _GEOMETRY_GAIN * face.eye_elevation,
    )
    return (
        _corrected(azimuth / total, geometry[0]),
        _corrected(elevation / total, geometry[1]),
        error / total,
    )


def _corrected(learned: float, geometric: float) -> float:
    difference = min(max(geometric - learned, -_MOST_DISAGREEMENT), _MOST_DISAGREEMENT)
    return learned + _GEOMETRY_WEIGHT * difference
