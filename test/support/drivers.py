"""Synthetic drivers, described by where they look."""

from math import nan, radians

import numpy as np

from gaze_dynamics.core.geometry import direction, direction_angles, rotation
from gaze_dynamics.core.records import (
    ControlMode,
    EyeState,
    Face,
    GazeMethod,
    Tracking,
    VehicleState,
)
from gaze_dynamics.core.records.face import EYE_DESCRIPTOR_SIZE
from gaze_dynamics.core.stamps import nanoseconds
from gaze_dynamics.zones.look import LookParameters

MEASURED = LookParameters()


def looking(t, azimuth=0.0, elevation=0.0, *, eyes=EyeState.OPEN, bias=(0, 0), **fields):
    """A face whose true look is at these degrees from Front, which itself lies at `bias`."""
    seen = eyes == EyeState.OPEN
    gaze = azimuth, elevation * MEASURED.gaze_elevation_share
    return Face(
        stamp=nanoseconds(t),
        head_azimuth=radians(bias[0] + azimuth * MEASURED.head_azimuth_share),
        head_elevation=radians(bias[1] + elevation * MEASURED.head_elevation_share),
        head_roll=0.0,
        eyes=eyes,
        gaze_azimuth=radians(bias[0] + gaze[0]) if seen else nan,
        gaze_elevation=radians(bias[1] + gaze[1]) if seen else nan,
        **{"frame_id": "cabin", "camera": "cabin", "tracking": Tracking.MESH, "quality": 1.0}
        | fields,
    )


def by_network(face, bias=(0, 0)):
    """The same look as today's face stage gives it. The network reads `bias` degrees further than
    the geometry, whose surrogates the face also holds."""
    to_head = rotation(face.head_azimuth, face.head_elevation, face.head_roll).T
    eye = direction_angles(to_head @ direction(face.gaze_azimuth, face.gaze_elevation))
    face.eye_azimuth, face.eye_elevation = eye
    face.gaze_azimuth += radians(bias[0])
    face.gaze_elevation += radians(bias[1])
    face.gaze_method, face.eye_descriptor = GazeMethod.NETWORK, np.zeros(EYE_DESCRIPTOR_SIZE)
    return face


class Drive:
    """Plays a story to a zone classifier at 10 Hz."""

    def __init__(self, classifier, measure=lambda face: face):
        self.classifier = classifier
        self.measure = measure
        self.t = 100.0

    def look(self, duration_s, *angles, speed=None, mode=ControlMode.MANUAL, **face):
        """Returns the last `GazeZone`."""
        for _ in range(round(duration_s * 10)):
            self.t += 0.1
            if speed is not None:
                stamp = nanoseconds(self.t)
                self.classifier.step(VehicleState(stamp=stamp, speed=speed, control_mode=mode))
            zone, _ = self.classifier.step(
                self.measure(looking(self.t, *angles, **{"frame_id": self.classifier.frame} | face))
            )
        return zone
