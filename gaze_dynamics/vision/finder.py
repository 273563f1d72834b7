"""What the networks make of one image."""

from typing import NamedTuple

import cv2

from gaze_dynamics.core.records.base import Floats
from gaze_dynamics.core.records.image import Pixels
from gaze_dynamics.vision.crop import FACE_MARGIN, Crop
from gaze_dynamics.vision.detector import Detection, FaceDetector
from gaze_dynamics.vision.face_parameters import FaceParameters, FaceWeights
from gaze_dynamics.vision.head_pose import HeadPose, fit_pose, profile_pose
from gaze_dynamics.vision.mesh import FaceMesh, outline
from gaze_dynamics.vision.seat import Place

# Clutter, or one lens of a pair of glasses, can reach log odds of 8.
_SURE_LOGIT = 9.0


class Sighting(NamedTuple):
    """A face with a pose. In full profile it has no landmarks."""

    place: Place
    box: tuple[float, float, float, float]
    pose: HeadPose
    crop: Crop  # where to look in the next frame
    sure: bool  # one of the two networks has no doubt that this is a face
    landmarks: Floats | None = None
    logit: float = 0.0  # the landmark network's log odds that this is a face


class FaceFinder:
    """Detects faces and measures them. It remembers nothing between calls."""

    def __init__(self, weights: FaceWeights, parameters: FaceParameters) -> None:
        cv2.setNumThreads(1)  # on crops this small, its pool spins for longer than it works
        self.detect = FaceDetector(weights.detector, parameters.min_detection_score).detect
        self._mesh = FaceMesh(weights.mesh)
        self._max_fit_error = parameters.max_fit_error
        # Compile now, so that no live frame waits for the compiler.
        landmarks = self._mesh.warm_up()
        fit_pose(landmarks, self._max_fit_error)
        outline(landmarks)

    def follow(self, pixels: Pixels, crop: Crop) -> Sighting | None:
        """Landmarks, irises and pose of the face in a crop."""
        if (located := self._mesh.locate(pixels, crop)) is None:
            return None
        landmarks, logit = located
        if (pose := fit_pose(landmarks, self._max_fit_error)) is None:
            return None
        left, top, width, height, angle = outline(landmarks)
        place = Place(left + width / 2, top + height / 2, max(width, height))
        crop = Crop(place.x, place.y, FACE_MARGIN * place.size, angle)
        box = (left, top, width, height)
        return Sighting(place, box, pose, crop, logit >= _SURE_LOGIT, landmarks, logit)

    def confirm(self, pixels: Pixels, detection: Detection, *, new: bool) -> Sighting | None:
        """Landmarks for a detected face, or failing that its pose in profile.

        A `new` face, where none was just seen, needs one of the two networks to be sure of it.
        """
        crop = detection.crop()
        if new and not detection.sure:
            # The detector may have seen only a part of a face.
            tried = (self._settle(pixels, crop._replace(side=crop.side * k)) for k in (1, 1.5))
            sure = [face for face in tried if face and face.sure]
            return max(sure, key=lambda face: face.logit, default=None)
        if face := self._settle(pixels, crop):
            return face._replace(sure=face.sure or detection.sure)
        x, y, size = detection.place
        if pose := profile_pose(detection.keypoints, size):
            box = (x - size / 2, y - size / 2, size, size)
            return Sighting(detection.place, box, pose, crop, detection.sure)
        return None

    def _settle(self, pixels: Pixels, crop: Crop) -> Sighting | None:
        """Look twice: landmarks frame a face better than the detector does."""
        first = self.follow(pixels, crop)
        return first and (self.follow(pixels, first.crop) or first)
