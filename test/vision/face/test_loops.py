"""Synthetic loops of a real clip."""

from itertools import cycle, islice

import numpy as np
import pytest

from gaze_dynamics.core.records import Frame
from gaze_dynamics.core.stamps import nanoseconds
from support.faces import clip_frames, new_stage, noisy, play


@pytest.mark.parametrize("sigma", [0, 3], ids=["exact", "fresh noise"])
@pytest.mark.parametrize("to_and_fro", [False, True])
def test_a_loop_is_frozen_and_its_blink_is_no_fresh_sign(face_clip, to_and_fro, sigma):
    rng, loop = np.random.default_rng(0), clip_frames(face_clip, zoom=2)[:60:2]
    played = islice(cycle(loop + loop[-2:0:-1] * to_and_fro), 120)
    last = play(new_stage(), (noisy(p, rng, sigma=sigma) for p in played), rate=15)[-1]
    assert last.frozen
    assert last.since_life > 5


def test_a_longer_film_and_a_real_face_in_flickering_light_are_not_frozen(face_clip):
    rng, frames = np.random.default_rng(0), clip_frames(face_clip, zoom=2)
    flickering = [noisy(p, rng, 0.5 if k % 10 < 5 else 1, 2) for k, p in enumerate(frames[::2])]
    for pictures in (frames[::2] * 4, flickering):
        assert not any(face.frozen for face in play(new_stage(), pictures, rate=15))


def test_bands_of_light_that_roll_over_a_real_face_are_no_loop(face_clip):
    def banded(index, picture):
        rows = np.arange(len(picture))[:, None, None]
        return (picture * (0.7 + 0.3 * np.sin(rows / 5 + 1.1 * index))).astype(np.uint8)

    frames = clip_frames(face_clip, zoom=2)
    pictures = [banded(index, picture) for index, picture in enumerate(frames)]
    assert not any(face.frozen for face in play(new_stage(), pictures, rate=15))


def test_a_longer_film_of_which_half_the_frames_are_dropped_goes_on_living(face_clip):
    rng, stage, film = np.random.default_rng(0), new_stage(), clip_frames(face_clip, zoom=2) * 8
    frames = (Frame(stamp=nanoseconds(k / 29.97), pixels=p) for k, p in enumerate(film))
    faces = [stage.step(frame)[0] for frame in frames if rng.random() < 0.5]
    assert not any(face.frozen for face in faces)
    assert faces[-1].since_life < 10
