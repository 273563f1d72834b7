"""From a face's landmarks and pixels to its eye cues."""

from math import exp, inf

import numpy as np

from gaze_dynamics.core.records import EyeState, Face, GazeMethod
from gaze_dynamics.core.records.image import Pixels
from gaze_dynamics.core.stamps import seconds
from gaze_dynamics.vision.crop import channels
from gaze_dynamics.vision.eye_patches import eye_patches, gradient_histograms
from gaze_dynamics.vision.eye_shape import eye_shape
from gaze_dynamics.vision.eye_visibility import eye_visibilities, iris_and_white
from gaze_dynamics.vision.eyelids import Eyelids
from gaze_dynamics.vision.face_parameters import FaceParameters
from gaze_dynamics.vision.gaze import combined_gaze, horizontal_surrogate, vertical_surrogate

_TRUST_S = 0.15  # visibility falls at once but returns over this time: a glint is not an eye
_FULL_WEIGHT = 0.2  # an eye less visible than this counts for less than the other
_NEW_DRIVER_S = 60.0


class EyeReader:
    """Reads one driver's eyes in frames whose stamps go forward."""

    def __init__(self, parameters: FaceParameters) -> None:
        self._parameters = parameters
        self._lids = Eyelids(parameters.closed_below)
        self._stamp: int | None = None
        self._recent_visibility = 0.0

    def read(self, pixels: Pixels, face: Face) -> None:
        """Fill in the eye cues of a face that has landmarks and a head pose."""
        elapsed = inf if self._stamp is None else seconds(max(face.stamp - self._stamp, 0))
        self._stamp = face.stamp
        face.gaze_method = GazeMethod.NETWORK
        if _NEW_DRIVER_S < elapsed < inf:
            self._lids = Eyelids(self._parameters.closed_below)

        image = channels(pixels)
        patches = eye_patches(image, face.landmarks)
        right, left = eye_visibilities(image, face.landmarks, patches)
        now = max(right, left)
        self._recent_visibility = now + (self._recent_visibility - now) * exp(-elapsed / _TRUST_S)
        face.eye_visibility = min(now, self._recent_visibility)
        if face.eye_visibility < self._parameters.min_eye_visibility:
            return

        shape = eye_shape(face.landmarks, (min(right, _FULL_WEIGHT), min(left, _FULL_WEIGHT)))
        nearer = (
            int(face.head_azimuth < 0) if min(right, left) > _FULL_WEIGHT else int(left > right)
        )
        iris, white = iris_and_white(image, face.landmarks, nearer)
        state, opening = self._lids.judge(shape.lid_gap, iris, white, face.head_elevation, elapsed)
        if state is not EyeState.UNKNOWN:
            face.eyes, face.eye_opening = state, opening
        if state is EyeState.OPEN:
            head = face.head_azimuth, face.head_elevation, face.head_roll
            face.eye_azimuth = horizontal_surrogate(shape.iris_offset, face.head_azimuth)
            face.eye_elevation = vertical_surrogate(shape.lid_height, face.head_elevation)
            gaze = combined_gaze(*head, face.eye_azimuth, face.eye_elevation)
            face.gaze_azimuth, face.gaze_elevation = gaze
            face.eye_descriptor = gradient_histograms(patches)


def compile_eye_reader() -> None:
    """Run each compiled step once, so that no live frame waits for the compiler."""
    image, landmarks = channels(np.zeros((2, 2), np.uint8)), np.zeros((478, 3), np.float32)
    patches = eye_patches(image, landmarks)
    eye_shape(landmarks, eye_visibilities(image, landmarks, patches))
    iris_and_white(image, landmarks, 0)
    gradient_histograms(patches)
