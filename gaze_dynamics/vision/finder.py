"""What the networks make of one image."""

from typing import NamedTuple

from gaze_dynamics.core.records.base import Floats
from gaze_dynamics.core.records.image import Pixels
from gaze_dynamics.vision.crop import FACE_MARGIN, Crop
from gaze_dynamics.vision.detector import Detection, FaceDetector
from gaze_dynamics.vision.face_parameters import FaceParameters, FaceWeights
from gaze_dynamics.vision.head_pose import HeadPose, fit_pose, profile_pose
from gaze_dynamics.vision.mesh import FaceMesh, outline
from gaze_dynamics.vision.seat import Place


class Sighting(NamedTuple):
    """A face with a pose. In full profile it has no landmarks."""

    place: Place
    box: tuple[float, float, float, float]
    pose: HeadPose
    landmarks: Floats | None
    crop: Crop  # where to look in the next frame


class FaceFinder:
    """Detects faces and measures them. It remembers nothing between calls."""

    def __init__(self, weights: FaceWeights, parameters: FaceParameters) -> None:
        self.detect = FaceDetector(weights.detector, parameters.min_detection_score).detect
        self._mesh = FaceMesh(weights.mesh)
        self._max_fit_error = parameters.max_fit_error
        # Compile now, so that no live frame waits for the compiler.
        landmarks = self._mesh.warm_up()
        fit_pose(landmarks, self._max_fit_error)
        outline(landmarks)

    def follow(self, pixels: Pixels, crop: Crop) -> Sighting | None:
        """Landmarks, irises and pose of the face in a crop."""
        landmarks = self._mesh.locate(pixels, crop)
        if landmarks is None or (pose := fit_pose(landmarks, self._max_fit_error)) is None:
            return None
        left, top, width, height, angle = outline(landmarks)
        x, y, size = left + width / 2, top + height / 2, max(width, height)
        crop = Crop(x, y, FACE_MARGIN * size, angle)
        return Sighting(Place(x, y, size), (left, top, width, height), pose, landmarks, crop)

    def confirm(self, pixels: Pixels, detection: Detection, min_score: float) -> Sighting | None:
        """Landmarks for a detected face; failing that, its profile if it scored `min_score`."""
        if first := self.follow(pixels, detection.crop()):
            return self.follow(pixels, first.crop) or first  # landmarks frame a face better
        x, y, size = detection.place
        if detection.score >= min_score and (pose := profile_pose(detection.keypoints, size)):
            box = (x - size / 2, y - size / 2, size, size)
            return Sighting(detection.place, box, pose, None, detection.crop())
        return None
