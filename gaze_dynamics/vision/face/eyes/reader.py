"""From a face's landmarks and pixels to its eye cues."""

from collections.abc import Sequence
from math import inf, radians

import numpy as np

from gaze_dynamics.core.eyeball import (
    combined_gaze,
    horizontal_surrogate,
    vertical_surrogate,
)
from gaze_dynamics.core.records import EyeState, Face, GazeMethod
from gaze_dynamics.core.records.image import Pixels
from gaze_dynamics.core.stamps import seconds
from gaze_dynamics.vision.face.crop import channels
from gaze_dynamics.vision.face.eyes.descriptor import eye_patches, eye_shape, gradient_histograms
from gaze_dynamics.vision.face.eyes.lids import Eyelids
from gaze_dynamics.vision.face.eyes.network import (
    COLUMNS,
    ROWS,
    EyeNetwork,
    EyeReading,
    eye_views,
    network_input,
)
from gaze_dynamics.vision.face.parameters import FaceParameters

# On rendered heads, the landmarks show only about 0.7 of the eyes' turn.
_GEOMETRY_GAIN = 1.4
_GEOMETRY_WEIGHT = 0.2
_MOST_DISAGREEMENT = radians(12)  # beyond this, the mesh has more likely followed a rim or a glint

_FULL_WEIGHT = 0.5  # an eye less visible than this counts for less than the other
_NEW_DRIVER_S = 60.0


def fused_gaze(eyes: Sequence[EyeReading], face: Face) -> tuple[float, float, float]:
    """Combine the network's reading of each eye with the landmarks' geometry into one gaze.

    Returns the azimuth, the elevation and their expected error, in radians. `face` must already
    have its head pose, `eye_azimuth` and `eye_elevation`.
    """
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


class EyeReader:
    """Reads one driver's eyes in frames whose stamps go forward."""

    def __init__(self, network: EyeNetwork, parameters: FaceParameters) -> None:
        self._network = network
        self._parameters = parameters
        self._lids: Eyelids | None = None
        self._stamp = 0

    def read(self, pixels: Pixels, face: Face) -> list[EyeReading]:
        """Fill in the eye cues of a face that has landmarks and a head pose."""
        elapsed = seconds(max(face.stamp - self._stamp, 0))
        if self._lids is None or elapsed > _NEW_DRIVER_S:
            self._lids, elapsed = Eyelids(self._parameters, face.head_elevation), inf
        self._stamp = face.stamp

        head = face.head_azimuth, face.head_elevation
        right, left = eyes = self._network.read(pixels, eye_views(face.landmarks), head)
        lids = self._lids.judge(eyes, face.head_elevation, elapsed)
        face.gaze_method = GazeMethod.NETWORK
        face.open_probability = np.array((right.open, left.open), np.float32)
        face.closed_probability = np.array((right.closed, left.closed), np.float32)
        face.eyes, face.eye_visibility, face.eyes_lowered = (
            lids.state,
            lids.visibility,
            lids.lowered,
        )
        if lids.state is not EyeState.UNKNOWN:
            face.eye_opening = lids.opening
        if lids.state is EyeState.OPEN:
            weights = min(right.visible, _FULL_WEIGHT), min(left.visible, _FULL_WEIGHT)
            shape = eye_shape(face.landmarks, weights)
            face.eye_azimuth = horizontal_surrogate(shape.iris_offset, face.head_azimuth)
            face.eye_elevation = vertical_surrogate(shape.lid_height, face.head_elevation)
            face.gaze_azimuth, face.gaze_elevation, face.gaze_error = fused_gaze(eyes, face)
            face.eye_descriptor = gradient_histograms(eye_patches(channels(pixels), face.landmarks))
        return eyes


def compile_eye_reader() -> None:
    """Run each compiled step once, so that no live frame waits for the compiler."""
    image, landmarks = channels(np.zeros((2, 2), np.uint8)), np.zeros((478, 3), np.float32)
    network_input(np.zeros((2, ROWS, COLUMNS), np.uint8))
    eye_shape(landmarks, (1.0, 1.0))
    gradient_histograms(eye_patches(image, landmarks))
