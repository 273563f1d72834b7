"""Who is followed, in synthetic cabins made from one real portrait."""

import cv2
import numpy as np
import pytest

from gaze_dynamics.core.records import Tracking
from gaze_dynamics.vision.face.detector import FaceDetector
from gaze_dynamics.vision.face.mesh import FaceMesh
from gaze_dynamics.vision.face.seat import SeatRegion
from gaze_dynamics.vision.face.tracker import TWINS
from support.faces import cabin, centre, clip_frames, new_stage, play, shifted, still

DRIVER, PASSENGER = (0.75, 170), (0.36, 300)

SIGNS = {
    **dict.fromkeys(("head_azimuth", "head_roll", "eye_azimuth", "gaze_azimuth"), -1),
    **dict.fromkeys(("head_elevation", "gaze_elevation", "quality"), 1),
    **dict.fromkeys(("eye_opening", "eye_visibility", "mouth_opening"), 1),
    "position": np.array((-1, 1, 1)),
}


def centres(faces):
    return np.array([centre(face) for face in faces])


def test_a_larger_passenger_is_never_the_driver_even_when_left_alone(portrait):
    both, alone = cabin(portrait, DRIVER, PASSENGER), cabin(portrait, PASSENGER)
    found = centres(play(new_stage(), [both] * 20 + [alone] * 60 + [both], rate=2))
    assert found[:20] == pytest.approx(0.75, abs=0.02)
    assert np.isnan(found[20:80]).all()
    assert found[80] == pytest.approx(0.75, abs=0.02)


def test_a_passenger_who_gets_in_later_is_remembered_too(portrait):
    scenes = [cabin(portrait, DRIVER)] * 3 + [cabin(portrait, DRIVER, PASSENGER)] * 10
    found = centres(play(new_stage(), scenes + [cabin(portrait, PASSENGER)] * 3, rate=2))
    assert found[:13] == pytest.approx(0.75, abs=0.02)
    assert np.isnan(found[13:]).all()


def test_the_driver_wins_the_track_back_and_keeps_the_seat(portrait):
    alone, both = cabin(portrait, PASSENGER), cabin(portrait, DRIVER, PASSENGER)
    found = centres(play(new_stage(), [alone] * 10 + [both] * 25 + [alone] * 3, rate=5))
    assert found[0] == pytest.approx(0.36, abs=0.02)  # nothing says yet that he is a passenger
    assert found[25:35] == pytest.approx(0.75, abs=0.02)
    assert np.isnan(found[35:]).all()


def swaying(scene, count):
    return [shifted(scene, 16 * (index % 2), 0) for index in range(count)]


@pytest.mark.parametrize("side", ["left", "right"])
@pytest.mark.parametrize("other", [(0.4, 200), (0.7, 100)], ids=["in front", "behind"])
def test_a_passenger_first_seen_while_the_driver_is_hidden_is_never_followed(portrait, other, side):
    driver, passenger = cabin(portrait, (0.75, 190)), cabin(portrait, other)
    scenes = swaying(driver, 4) + swaying(passenger, 8) + swaying(driver, 4)
    if side == "right":
        scenes = [cv2.flip(scene, 1) for scene in scenes]
    stage = new_stage(drive_side=side)
    faces = play(stage, scenes[:4]) + play(stage, scenes[4:12], start=1, rate=0.1)
    found = centres(faces + play(stage, scenes[12:], start=72))
    assert np.isnan(found[4:12]).all()
    assert found[[0, -1]] == pytest.approx(0.75 if side == "left" else 0.25, abs=0.03)


def test_a_picture_on_the_headrest_does_not_take_the_place_of_a_driver_who_ducks(portrait):
    driver, empty = cabin(portrait, (0.7, 220)), cabin(portrait)
    ducking = [shifted(driver, 0, down) for down in range(0, 160, 20)]
    headrest = cabin(portrait, (0.7, 190))
    scenes = [*ducking, empty] + [headrest] * 20 + ducking[::-1]
    found = centres(play(new_stage(), scenes, rate=5))
    assert np.isnan(found[8:29]).all()
    assert found[-4:] == pytest.approx(0.7, abs=0.02)


def test_a_living_face_takes_the_track_from_a_better_placed_picture_and_keeps_it(portrait):
    picture = cabin(portrait, (0.85, 200))[:, 900:]
    scenes = swaying(cabin(portrait, (0.52, 200)), 40)
    for scene in scenes:
        scene[:, 900:] = picture
    assert centres(play(new_stage(), scenes, rate=5))[16:] == pytest.approx(0.52, abs=0.03)


def test_a_blank_cover_is_no_face_and_the_driver_is_found_as_it_lifts(portrait):
    scene = cabin(portrait, (0.6, 200))
    covered = cv2.circle(scene.copy(), (768, 360), 180, (110, 130, 170), cv2.FILLED)
    found = centres(play(new_stage(), swaying(scene, 5) + [covered] * 5 + [scene]))
    assert np.isnan(found[5:10]).all()
    assert found[10] == pytest.approx(0.6, abs=0.02)


def test_a_lone_face_on_the_passenger_side_counts_only_in_a_still(portrait):
    stage, scene = new_stage(), cabin(portrait, (0.2, 250))
    assert np.isnan(centres(play(stage, [scene] * 3))).all()
    assert centre(still(stage, scene)) == pytest.approx(0.2, abs=0.02)


def test_a_driver_who_leans_over_is_followed(portrait):
    path = np.linspace(0.5, 0.15, 20)
    faces = play(new_stage(), [cabin(portrait, (share, 250)) for share in path])
    assert centres(faces) == pytest.approx(path, abs=0.02)


def test_someone_outside_the_window_does_not_take_the_track(portrait):
    scene = cabin(portrait, (0.45, 330), (0.85, 110))
    assert centres(play(new_stage(), [scene] * 12, rate=2)) == pytest.approx(0.45, abs=0.02)


def test_right_hand_drive_has_the_driver_on_the_left_and_a_region_where_it_is_drawn(portrait):
    scene = cabin(portrait, (0.25, 170), (0.64, 300))
    assert centre(play(new_stage(drive_side="right"), [scene])[0]) == pytest.approx(0.25, abs=0.02)
    stage = new_stage(drive_side="right", seat_region=SeatRegion(left=0.5))
    assert centre(play(stage, [scene])[0]) == pytest.approx(0.64, abs=0.02)


def test_a_seat_region_overrides_the_side_and_needs_no_further_detection(portrait, monkeypatch):
    stage, scene = new_stage(seat_region=SeatRegion(right=0.3)), cabin(portrait, (0.2, 200), DRIVER)
    assert centre(play(stage, [scene])[0]) == pytest.approx(0.2, abs=0.02)
    with monkeypatch.context() as patch:
        patch.delattr(FaceDetector, "_detect_in")
        assert centres(play(stage, [scene] * 30, start=0.1)) == pytest.approx(0.2, abs=0.02)
    assert np.isnan(centre(play(stage, [cabin(portrait, DRIVER)], start=4)[0]))


def test_scrambled_landmarks_are_rejected_and_leave_no_trace(portrait, monkeypatch):
    stage, rng, locate = new_stage(), np.random.default_rng(0), FaceMesh.locate

    def scrambled(self, pixels, crop):
        if located := locate(self, pixels, crop):
            landmarks = located[0]
            half = landmarks[:, 0] > np.median(landmarks[:, 0])
            landmarks[half] = rng.permutation(landmarks[half])
        return located

    before = play(stage, [portrait] * 3)[-1]
    with monkeypatch.context() as patch:
        patch.setattr(FaceMesh, "locate", scrambled)
        during = play(stage, [portrait] * 5, start=0.3)
    after = play(stage, [portrait], start=0.8)[0]
    assert [face.tracking for face in during] == [Tracking.UNKNOWN] * 5
    assert after.gaze_azimuth == pytest.approx(before.gaze_azimuth, abs=0.03)


@pytest.mark.parametrize("side", [1, -1])
def test_a_turn_into_profile_keeps_a_coarse_pose(portrait, monkeypatch, side):
    """The clip has no profile, so the mesh is made to fail and the nose keypoint is moved."""
    stage, detect = new_stage(), FaceDetector._detect_in

    def in_profile(self, pixels, view):
        detections = detect(self, pixels, view)
        for detection in detections:
            detection.keypoints[2, 0] += side * 0.6 * detection.place.size
        return detections

    play(stage, [portrait])
    with monkeypatch.context() as patch:
        patch.setattr(FaceMesh, "locate", lambda *_: None)
        patch.setattr(FaceDetector, "_detect_in", in_profile)
        for face in play(stage, [portrait] * 3, start=0.1):
            assert face.tracking is Tracking.COARSE
            assert 70 <= side * np.degrees(face.head_azimuth) <= 90
            assert 0 < face.quality < 0.1
            assert np.isnan([face.gaze_azimuth, *face.left_iris]).all()
    assert play(stage, [portrait], start=0.4)[0].tracking is Tracking.MESH


def test_a_track_that_neither_network_is_sure_of_ends(portrait, monkeypatch):
    stage, locate = new_stage(), FaceMesh.locate
    play(stage, [portrait])
    monkeypatch.setattr(FaceMesh, "locate", lambda *args: (locate(*args)[0], 1.0))
    monkeypatch.setattr(FaceDetector, "_detect_in", lambda *_: [])
    faces = play(stage, [portrait] * 4, start=0.9, rate=1.1)
    assert [face.tracking for face in faces] == [Tracking.MESH] * 3 + [Tracking.UNKNOWN]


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
