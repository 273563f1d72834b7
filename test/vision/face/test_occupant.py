"""Signs of life, on a synthetic texture that stands for a face."""

import cv2
import numpy as np
import pytest

from gaze_dynamics.core.stamps import SECOND
from gaze_dynamics.vision.face.occupant import Occupant, Scene, Watch
from gaze_dynamics.vision.face.seat import Place
from support.faces import noisy, shifted, texture

FACE, PLACE = texture(0), Place(160, 120, 120)
STEP = SECOND // 10


def lives(pictures):
    watch, verdicts = Watch(pictures[0], PLACE, 0), []
    for index, pixels in enumerate(pictures[1:], 1):
        watch.look(pixels, PLACE, index * STEP)
        verdicts.append(watch.alive)
    return any(verdicts)


def replaced(rows):
    pixels = FACE.copy()
    pixels[rows] = texture(1)[rows]
    return pixels


def test_a_face_that_moves_or_blinks_lives():
    assert lives([shifted(FACE, x, 0) for x in (0, 9, 0)])
    assert lives([FACE, replaced(slice(90, 102)), FACE])


def test_a_picture_does_not_live_by_shaking_or_noise_or_passing_light():
    rng, columns = np.random.default_rng(0), np.arange(320)
    pictures = [
        noisy(shifted(FACE, *rng.normal(0, 1, 2)), rng, 0.7 + 0.3 * np.sin(k + columns / 60), 5)
        for k in range(40)
    ]
    assert not lives(pictures)


def test_a_picture_does_not_live_by_being_uncovered():
    assert not lives([replaced(slice(top, None)) for top in (*range(120, 180, 6), 150, 135, 170)])


def living_occupant():
    occupant = Occupant()
    occupant.meet(FACE, PLACE, SECOND)
    for index, x in enumerate((9, 0)):
        occupant.note(shifted(FACE, x, 0), PLACE, (2 + index) * SECOND)
    return occupant


def test_after_a_living_face_the_seat_admits_that_face_or_one_that_moves():
    occupant, other = living_occupant(), texture(2)
    assert occupant.admits(FACE, PLACE, 100 * SECOND)
    assert not any(occupant.admits(other, PLACE, t * SECOND) for t in range(101, 200))
    moving = enumerate((shifted(other, x, 0) for x in (9, 0)), 2000)
    assert [occupant.admits(pixels, PLACE, k * STEP) for k, pixels in moving] == [False, True]


@pytest.mark.parametrize(("noise", "picture"), [(2, True), (0, False)], ids=["live", "frozen"])
def test_a_face_that_never_changes_is_a_picture_unless_the_camera_is_frozen(noise, picture):
    occupant, rng = Occupant(), np.random.default_rng(0)
    occupant.meet(FACE, PLACE, 0)
    for second in range(1, 13):
        assert second > 10 or not occupant.is_picture(second * SECOND)
        occupant.note(noisy(FACE, rng, sigma=noise), PLACE, second * SECOND)
    assert occupant.is_picture(12 * SECOND) is picture


def test_a_blank_covers_the_face_but_dim_light_does_not():
    occupant = living_occupant()
    assert occupant.is_covered(np.full_like(FACE, 120), PLACE)
    assert not occupant.is_covered(FACE // 8, PLACE)


def test_only_another_view_is_another_scene():
    scene, half_hidden = Scene(FACE, Place(260, 120, 50)), replaced(slice(100, None))
    assert scene.is_other_than(Scene(cv2.flip(FACE, -1)))
    assert not any(scene.is_other_than(Scene(p)) for p in (FACE // 3, FACE * 0, half_hidden))
