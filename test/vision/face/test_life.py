"""Signs of life in a real clip, and in synthetic films of one of its frames."""

from math import inf, isnan

import numpy as np

from support.faces import clip_frames, new_stage, noisy, play, shifted, still


def test_a_real_face_gives_a_sign_which_then_ages(face_clip):
    stage, frames = new_stage(), clip_frames(face_clip)
    faces = play(stage, frames, rate=30)
    assert faces[0].since_life == inf
    assert faces[-1].since_life < 4
    assert 16 < play(stage, frames[-1:], start=20)[0].since_life < 20


def test_a_photograph_gives_none_by_noise_flicker_or_shaking(portrait):
    rng, stage = np.random.default_rng(0), new_stage()
    shaken = [shifted(portrait, *rng.normal(0, 3, 2)) for _ in range(40)]
    faces = play(stage, [portrait * 0, *(noisy(p, rng, rng.uniform(0.5, 1), 8) for p in shaken)])
    assert {face.since_life for face in faces} == {inf}
    assert isnan(still(stage, portrait).since_life)
