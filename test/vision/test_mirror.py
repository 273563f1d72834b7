import cv2
import numpy as np
import pytest

from gaze_dynamics.core.records import Tracking
from gaze_dynamics.vision.mirror import TWINS
from support.faces import clip_frames, new_stage, play, still

SIGNS = {
    **dict.fromkeys(("head_azimuth", "head_roll", "eye_azimuth", "gaze_azimuth"), -1),
    **dict.fromkeys(("head_elevation", "gaze_elevation", "quality"), 1),
    **dict.fromkeys(("eye_opening", "eye_visibility", "mouth_opening"), 1),
    "position": np.array((-1, 1, 1)),
}


def test_twins_pair_off():
    assert TWINS[TWINS].tolist() == list(range(478))
    assert TWINS[[33, 133, 61, 468, 168]].tolist() == [263, 362, 291, 473, 168]


def test_landmarks_keep_their_meaning_in_right_hand_drive(portrait):
    left, right = still(new_stage(), portrait), still(new_stage(drive_side="right"), portrait)
    errors = np.linalg.norm((left.landmarks - right.landmarks)[:, :2], axis=1)
    assert errors.max() < 0.05 * left.box[2]
    assert errors[468:].max() < 0.02 * left.box[2]  # less than an iris's radius


@pytest.mark.parametrize("grey", [False, True])
def test_right_hand_drive_is_the_mirror_image_of_left_hand_drive(face_clip, grey):
    frames = [frame[..., 1].copy() if grey else frame for frame in clip_frames(face_clip)[:60]]
    edge = frames[0].shape[1] - 1
    lefts = play(new_stage(), frames, rate=30)
    rights = play(new_stage(drive_side="right"), [cv2.flip(f, 1) for f in frames], rate=30)
    for left, right in zip(lefts, rights, strict=True):
        assert (right.tracking, right.eyes) == (Tracking.MESH, left.eyes)
        assert right.left_iris == pytest.approx((edge, 0) + (-1, 1) * left.right_iris, abs=1e-3)
        assert right.box[0] == pytest.approx(edge - left.box[0] - left.box[2], abs=1e-3)
        for name, sign in SIGNS.items():
            expected = pytest.approx(sign * getattr(left, name), abs=1e-3, nan_ok=True)
            assert getattr(right, name) == expected, name
