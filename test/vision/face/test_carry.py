import cv2
import numpy as np
import pytest

from gaze_dynamics.core.stamps import nanoseconds
from gaze_dynamics.vision.face.carry import Follower
from gaze_dynamics.vision.face.crop import Crop
from gaze_dynamics.vision.face.finder import FaceFinder
from gaze_dynamics.vision.face.parameters import FaceParameters
from support.faces import weights


@pytest.fixture(scope="module")
def finder():
    return FaceFinder(weights(), FaceParameters())


@pytest.fixture
def follow(finder, portrait):
    """Follows the portrait into some pictures at 30 Hz. A carried face keeps its very pose."""

    def follow(pictures, interval_s=0.19):
        follower, faces = Follower(finder, interval_s), []
        face = finder.follow(portrait, Crop(265, 200, 260))
        for index, pixels in enumerate([portrait, *pictures]):
            face = follower.follow(pixels, face, nanoseconds(1 + index / 30))
            faces.append(face)
        return faces, [bool(face) and face.pose is faces[0].pose for face in faces[1:]]

    return follow


def moved(picture, across=0.0, down=0.0, turn_deg=0.0):
    matrix = cv2.getRotationMatrix2D((265, 200), turn_deg, 1)
    matrix[:, 2] += across, down
    return cv2.warpAffine(picture, matrix, picture.shape[1::-1], borderMode=cv2.BORDER_REPLICATE)


def test_landmarks_move_along_with_a_shaking_picture(follow, portrait):
    (first, second), carried = follow([moved(portrait, 4.5, -3)])
    assert carried == [True]
    shift = second.landmarks - first.landmarks
    assert shift == pytest.approx(np.tile((4.5, -3, 0), (478, 1)), abs=0.5)


def test_a_still_face_is_measured_again_after_the_interval(follow, portrait):
    assert follow([portrait] * 7)[1] == [True] * 5 + [False] * 2
    assert follow([portrait] * 2, interval_s=0)[1] == [False] * 2


@pytest.mark.parametrize(
    "change",
    [lambda p: moved(p, 20), lambda p: moved(p, turn_deg=20), lambda p: p // 2, np.zeros_like],
    ids=["a move", "a tilt", "new light", "nothing"],
)
def test_a_face_that_changes_is_measured_at_once(follow, portrait, change):
    assert follow([change(portrait)])[1] == [False]
