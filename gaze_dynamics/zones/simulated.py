"""Synthetic faces that look at a chosen zone, for the demo and for tests."""

import numpy as np

from gaze_dynamics.core.records import EyeState, Face, GazeMethod, Tracking, Zone
from gaze_dynamics.zones.look import LookParameters

# Targets in a left-hand-drive car: azimuth and elevation from Front, in degrees.
_TARGETS = {
    Zone.FRONT: (0, 0),
    Zone.LEFT_WINDSHIELD: (23, 4),
    Zone.RIGHT_WINDSHIELD: (-34, -4),
    Zone.REARVIEW: (-34, 11),
    Zone.LEFT: (48, -8),
    Zone.RIGHT: (-68, -5),
    Zone.LEFT_SHOULDER: (115, 0),
    Zone.RIGHT_SHOULDER: (-115, 0),
    Zone.SPEEDOMETER: (0, -22),
    Zone.CENTER_STACK: (-32, -26),
    Zone.LAP: (0, -55),
    Zone.OTHER: (0, 50),
}
_JITTER_DEG = 1.5
_MEASURED = LookParameters()


def simulated_face(zone: Zone, stamp: int, rng: np.random.Generator, camera: str = "cabin") -> Face:
    """What a face stage would give for a camera mounted straight ahead."""
    face = Face(stamp=stamp, frame_id=camera, camera=camera)
    if zone == Zone.UNKNOWN:
        return face
    target = _TARGETS.get(zone, _TARGETS[Zone.FRONT])
    azimuth, elevation = np.radians(rng.normal(target, _JITTER_DEG)).tolist()
    face.tracking, face.quality, face.eye_visibility = Tracking.MESH, 1.0, 1.0
    face.head_azimuth = azimuth * _MEASURED.head_azimuth_share
    face.head_elevation = elevation * _MEASURED.head_elevation_share
    face.head_roll, face.gaze_method = 0.0, GazeMethod.NETWORK
    if zone == Zone.EYES_CLOSED:
        face.eyes, face.eye_opening = EyeState.CLOSED, 0.0
        return face
    face.eyes, face.eye_opening = EyeState.OPEN, 1.0
    face.gaze_azimuth = azimuth
    face.gaze_elevation = elevation * _MEASURED.gaze_elevation_share
    face.eye_azimuth = face.gaze_azimuth - face.head_azimuth
    face.eye_elevation = face.gaze_elevation - face.head_elevation
    return face
