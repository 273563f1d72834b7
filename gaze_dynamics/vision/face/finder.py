"""Runs the face detector and the landmark network on one image."""

from math import atan2, radians
from typing import NamedTuple

from gaze_dynamics.core.records.base import Floats
from gaze_dynamics.core.records.image import Pixels
from gaze_dynamics.vision.face.crop import FACE_MARGIN, Crop
from gaze_dynamics.vision.face.detector import Detection, FaceDetector
from gaze_dynamics.vision.face.head_pose import HeadPose, fit_pose, profile_pose, unsaturated
from gaze_dynamics.vision.face.mesh import FaceMesh, outline
from gaze_dynamics.vision.face.parameters import FaceParameters, FaceWeights
from gaze_dynamics.vision.face.seat import Place

# Clutter, or one lens of a pair of glasses, can reach log odds of 8.
SURE_LOGIT = 9.0
_FOREHEAD, _CHIN = 10, 152
_EYE_LINE_UNTIL, _MIDLINE_FROM = radians(20), radians(40)
# The nose's reach at a turn of about 40, 50 and 70 degrees.
_TURNED_REACH, _WIDE_REACH, _PROFILE_REACH = 0.45, 0.55, 0.62
_LEAST_PROFILE = radians(25)  # landmarks that read less on a profile have settled on its cheek


class Sighting(NamedTuple):
    """A face with a pose. In full profile it has no landmarks."""

    place: Place
    box: tuple[float, float, float, float]
    pose: HeadPose
    crop: Crop  # where to look in the next frame
    sure: bool  # the detector or the landmark network is confident that this is a face
    landmarks: Floats | None = None
    logit: float = 0.0  # the landmark network's log odds that this is a face

    @classmethod
    def in_profile(cls, place: Place, side: float, *, sure: bool) -> "Sighting":
        x, y, size = place
        box = (x - size / 2, y - size / 2, size, size)
        return cls(place, box, profile_pose(side), Crop(x, y, FACE_MARGIN * size), sure)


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
        if (located := self._mesh.locate(pixels, crop)) is None:
            return None
        landmarks, logit = located
        if (pose := fit_pose(landmarks, self._max_fit_error)) is None:
            return None
        left, top, width, height, angle = outline(landmarks)
        place = Place(left + width / 2, top + height / 2, max(width, height))
        crop = Crop(place.x, place.y, FACE_MARGIN * place.size, _upright(landmarks, pose, angle))
        box = (left, top, width, height)
        return Sighting(place, box, unsaturated(pose), crop, logit >= SURE_LOGIT, landmarks, logit)

    def confirm(
        self, pixels: Pixels, detection: Detection, *, new: bool, least_logit: float = SURE_LOGIT
    ) -> Sighting | None:
        """Landmarks for a detected face, or failing that its pose in profile.

        A `new` face, where none was just seen, needs a sure detection or else `least_logit`.
        """
        crop, reach = detection.crop(), detection.nose_reach
        if new and not detection.sure:
            # The detector may have seen only a part of a face.
            tried = (self._settle(pixels, crop._replace(side=crop.side * k)) for k in (1, 1.5))
            good = [face for face in tried if face and face.logit >= least_logit]
            return max(good, key=lambda face: face.logit, default=None)
        face = self._settle(pixels, crop)
        if face and not (abs(reach) > _PROFILE_REACH and abs(face.pose.azimuth) < _LEAST_PROFILE):
            return face._replace(sure=face.sure or detection.sure)
        if abs(reach) > _TURNED_REACH:
            sure = detection.sure and abs(reach) > _WIDE_REACH
            return Sighting.in_profile(detection.place, reach, sure=sure)
        return None

    def _settle(self, pixels: Pixels, crop: Crop) -> Sighting | None:
        """Run the landmarks twice: the first pass gives a better crop than the detector does."""
        first = self.follow(pixels, crop)
        return first and (self.follow(pixels, first.crop) or first)


def _upright(landmarks: Floats, pose: HeadPose, eye_line: float) -> float:
    """The clockwise turn of a crop in which the face stands upright.

    On a turned head that nods, the eyes' line slopes although the head does not lean. A crop that
    followed it would tip the face over, and the landmarks would slide back toward the camera.
    """
    share = (abs(pose.azimuth) - _EYE_LINE_UNTIL) / (_MIDLINE_FROM - _EYE_LINE_UNTIL)
    if share <= 0:
        return eye_line
    across, down, _ = (landmarks[_CHIN] - landmarks[_FOREHEAD]).tolist()
    return eye_line + min(share, 1.0) * (atan2(-across, down) - eye_line)
