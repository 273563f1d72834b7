"""A new driver, against the same one who comes back."""

import numpy as np

from gaze_dynamics.core.records import Face
from gaze_dynamics.core.stamps import SECOND
from gaze_dynamics.vision.face.identity import Identity
from gaze_dynamics.vision.face.looks import HALVES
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
