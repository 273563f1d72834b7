"""A new driver, against the same one who comes back."""

from math import radians

import numpy as np
import pytest

from gaze_dynamics.core.records import Action, Command, Face
from gaze_dynamics.core.stamps import SECOND
from gaze_dynamics.vision.face.finder import Sighting
from gaze_dynamics.vision.face.identity import Identity, PassengerCheck
from gaze_dynamics.vision.face.looks import HALVES
from gaze_dynamics.vision.face.seat import Place
from support.faces import clip_frames, new_stage, noisy, play, texture, weights


def numbers(pictures, cut_at=None, gap_at=np.inf):
    """Synthetic textures stand for faces."""
    identity, landmarks = Identity(weights().common), np.zeros((478, 3), np.float32)
    landmarks[:, :2] = np.random.default_rng(0).uniform((110, 110), (210, 180), (478, 2))
    landmarks[HALVES[0], 1] -= 80
    landmarks[[33, 263], :2] = (110, 70), (210, 70)
    angles = {"head_azimuth": 0.0, "head_elevation": 0.0, "mouth_opening": 0.0}
    for k, pixels in enumerate(pictures):
        face = Face(stamp=(k + 20 * (k >= gap_at)) * SECOND // 2, landmarks=landmarks, **angles)
        if k == cut_at:
            identity.doubt(face.stamp)
        identity.changes(pixels, face, eyes_seen=True)
    return identity.number


def test_another_face_counts_only_after_a_cut_or_an_empty_seat():
    pictures = [texture(0)] * 10 + [texture(1)] * 20
    assert (numbers(pictures), numbers(pictures, 10), numbers(pictures, gap_at=10)) == (1, 2, 2)


def test_a_change_about_the_eyes_alone_is_no_new_driver():
    in_glasses = np.vstack((texture(1)[:95], texture(0)[95:]))
    assert numbers([texture(0)] * 10 + [in_glasses] * 20, gap_at=10) == 1


def test_a_face_that_drowns_in_noise_is_no_new_driver():
    rng = np.random.default_rng(0)
    clear, drowned = (
        [texture(0)] * 10,
        [noisy(texture(0) // 50 + 60, rng, 1, 30) for _ in range(10)],
    )
    assert numbers(clear + drowned, gap_at=10) == numbers(drowned + clear, gap_at=10) == 1


def test_a_real_person_after_another_gets_the_next_number_and_one_in_glasses_does_not(shared_data):
    clips = (shared_data / f"zju_blinks/clips/00000{n}.mp4" for n in ("1M_FNN", "1M_FBN", "2M_FNN"))
    bare, in_glasses, other = (clip_frames(path, zoom=1)[::3] for path in clips)
    faces = play(new_stage(), bare + [bare[0] * 0] * 15 + in_glasses + other)
    assert (faces[-len(other)].occupant, faces[-1].occupant) == (1, 2)


def test_a_real_driver_keeps_the_number_through_a_cover(face_clip):
    frames = clip_frames(face_clip)[::3]
    faces = play(new_stage(), frames[:15] + [frames[0] * 0] * 20 + frames[10:])
    assert {face.occupant for face in faces} == {1}


def test_a_command_makes_the_next_face_a_new_driver_who_must_show_life_afresh(face_clip):
    frames, stage = clip_frames(face_clip)[::3], new_stage()
    assert not stage.step(Command(stamp=0, action=Action.NEW_DRIVER))  # nobody was seen yet
    before = play(stage, frames[:30])[-1]
    stage.step(Command(stamp=0, action=Action.ACKNOWLEDGE))
    stage.step(Command(stamp=0, action=Action.NEW_DRIVER))
    after = play(stage, frames[30:], start=3.0)
    assert (before.occupant, {face.occupant for face in after}) == (1, {2})
    assert before.since_life < after[0].since_life == np.inf


def refused(poses, side="left", mount_deg=0.0, needed=True):
    """Each pose is a share of the width and an azimuth in left-hand drive, and lasts 0.5 s."""
    sign, verdicts = 1 if side == "left" else -1, []
    check = PassengerCheck(side, sign * mount_deg, needed=needed)
    for index, (share, azimuth) in enumerate(poses):
        face = Sighting.in_profile(Place(500 + sign * (share - 0.5) * 1000, 300, 200), 1, sure=True)
        face = face._replace(pose=face.pose._replace(azimuth=sign * radians(azimuth)))
        verdicts.append(check.refuses(face, 1000, index * SECOND // 2))
    assert bool(check.problem) is verdicts[-1]
    return verdicts


@pytest.mark.parametrize("side", ["left", "right"])
def test_a_lone_passenger_is_refused_even_through_a_look_at_the_camera(side):
    passenger = [(0.42, -30)] * 20 + [(0.42, 0)] * 6 + [(0.42, -30)] * 20
    assert all(refused(passenger, side))
    assert not refused([*passenger, (0.75, 25)], side)[-1]
    assert not any(refused(passenger, side, mount_deg=35) + refused(passenger, side, needed=False))


@pytest.mark.parametrize("side", ["left", "right"])
def test_a_driver_who_looks_to_the_passenger_side_is_kept(side):
    assert not any(refused([(0.4, 5)] * 2 + [(0.4, -45)] * 10, side))
    assert not any(refused([(0.4, 5)] * 25 + [(0.4, -45)] * 200, side))


@pytest.mark.parametrize("side", ["left", "right"])
@pytest.mark.parametrize("glance", [1, 8])
def test_a_driver_first_seen_in_a_glance_is_given_on_looking_ahead(side, glance):
    assert refused([(0.4, -45)] * glance + [(0.4, 5)] * 9, side) == [True] * glance + [False] * 9


def test_a_passenger_who_first_glances_at_the_camera_is_refused_on_looking_ahead():
    assert all(refused([(0.42, -30)] + [(0.42, 0)] * 4 + [(0.42, -30)] * 9)[5:])


def test_a_slight_turn_counts_only_far_from_the_middle():
    assert [refused([(share, -9)])[0] for share in (0.33, 0.47)] == [True, False]
