"""The renderer of synthetic heads, on a mask of two eye rings and a nose."""

import importlib
from dataclasses import replace
from math import radians, sin
from types import SimpleNamespace

import numpy as np
import pytest

AROUND = 24
LID_DISTANCES = 0.0, 0.3, 0.8, 1.5


@pytest.fixture(scope="module")
def heads():
    names = "kit", "head", "view", "render", "portrait"
    return SimpleNamespace(**{n: importlib.import_module(f"training.heads.{n}") for n in names})


@pytest.fixture(scope="module")
def mask(heads):
    turn = np.arange(AROUND) * 2 * np.pi / AROUND
    points, triangles, margins = [], [], []
    for side in (-1, 1):
        first = len(points)
        for distance in LID_DISTANCES:
            left = side * (3.17 - (1.15 + distance) * np.cos(turn))
            up = 3.45 + (0.5 + distance) * np.sin(turn)
            points += np.c_[9.55 - 0.5 * np.cos(turn) ** 2, left, up].tolist()
        for k in range(AROUND * (len(LID_DISTANCES) - 1)):
            a, b = first + k, first + k - k % AROUND + (k + 1) % AROUND
            triangles += [(a, b, b + AROUND)[::side], (a, b + AROUND, a + AROUND)[::side]]
        half = np.arange(AROUND // 2 + 1)
        margins.append((first + half, first + -half % AROUND))
    a, b, c = range(len(points), len(points) + 3)
    points += [(9, 0, 9), (9, 0, 0), (15, 0, 3)]
    triangles += [(a, b, c), (c, b, a)]
    neutral = np.array(points, float)
    lid_distance = np.r_[np.tile(np.repeat(LID_DISTANCES, AROUND), 2), 9, 9, 9]
    expressions = np.zeros((len(heads.kit.EXPRESSIONS), *neutral.shape), np.float32)
    blink = expressions[heads.kit.EXPRESSIONS.index("eyeBlink")]
    blink[:, 2] = -2 * np.maximum(neutral[:, 2] - 3.45, 0) * (lid_distance == 0)
    return heads.kit.Kit(
        neutral=neutral,
        triangles=np.array(triangles, np.int32),
        material=np.full(len(neutral), heads.kit.SKIN),
        identities=np.zeros((1, *neutral.shape), np.float32),
        expressions=expressions,
        margins=np.array(margins),
        lid_distance=lid_distance,
        openness=np.ones(len(neutral)),
    )


@pytest.fixture(scope="module")
def look(heads, mask):
    """Renders the mask at 20 pixels a centimetre, with nothing as dark as the pupils."""
    head = heads.head.make_head(mask, 0)
    pale = dict.fromkeys(("skin", "iris", "brow", "eye_shadow"), (0.6, 0.6, 0.6))
    paint = head.paint._replace(**pale, liner_depth=0.0, lower_liner=0.0)
    head = replace(head, paint=paint, droop=0.0, kappa=0.0, lash_width=0.0)
    camera = heads.view.Camera(240, 100, 2000.0, (0.0, 0.0, 100.0))
    light = heads.view.Light(direct=0.0, ambient=1.0, windows=0.0)
    return lambda **view: heads.render.render(
        head, heads.view.View(camera=camera, light=light, **view)
    )


def dark_spot(picture, near):
    rows, columns = np.nonzero(picture[..., 1] < 30)
    dark = np.c_[columns, rows]
    return dark[np.linalg.norm(dark - near, axis=1) < 12]


@pytest.mark.parametrize(("azimuth", "elevation"), [(20, 0), (-20, 0), (0, -12)])
def test_the_pupils_move_as_a_real_eye_s_do(look, azimuth, elevation):
    ahead, start = look()
    turned, end = look(gaze_azimuth=radians(azimuth), gaze_elevation=radians(elevation))
    # The pupil seems to lie about 1.08 cm from the eye's centre. The person's left is our right.
    expected = 20 * 1.08 * np.array((sin(radians(azimuth)), -sin(radians(elevation))))
    for before, after in zip(start.pupils, end.pupils, strict=True):
        shift = dark_spot(turned, after).mean(axis=0) - dark_spot(ahead, before).mean(axis=0)
        assert shift == pytest.approx(expected, abs=0.8)
        assert after - before == pytest.approx(expected, abs=0.8)


def test_the_gap_falls_with_the_closure_until_no_pupil_shows(look):
    (_, opened), (_, half), (picture, shut) = (look(closure=part) for part in (0, 0.5, 1))
    assert opened.gap == pytest.approx([1 / 2.3] * 2, abs=0.05)
    assert half.gap == pytest.approx(opened.gap / 2, abs=0.05)
    assert shut.gap.tolist() == [0, 0]
    assert not len(dark_spot(picture, shut.pupils[0]))


def test_a_turn_to_the_left_hides_the_left_eye_behind_the_nose(look):
    labels = look(head_azimuth=radians(55), gaze_azimuth=radians(45))[1]
    assert labels.hidden.tolist() == [False, True]
    assert labels.eye_azimuth == pytest.approx(radians(-10))
    assert labels.corners[0, 1, 0] < labels.corners[1, 1, 0]
    assert not look()[1].hidden.any()


def test_rims_are_drawn_and_leave_the_labels_alone(heads, look):
    (bare, labels), (framed, same) = look(), look(glasses=heads.view.Glasses(rim=0.3))
    assert (framed[..., 1] < 50).sum() > (bare[..., 1] < 50).sum() + 1000
    assert same.gap.tolist() == labels.gap.tolist()


def test_a_portrait_depends_on_its_seed_alone_and_never_shows_a_benchmark_head(heads, mask):
    first, again, other = (heads.portrait.portrait(mask, seed, 64)[0] for seed in (3, 3, 4))
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)
    with pytest.raises(ValueError, match="negative"):
        heads.portrait.portrait(mask, -1)


def test_a_missing_kit_is_named(heads, tmp_path):
    with pytest.raises(FileNotFoundError, match="ICT-FaceKit"):
        heads.kit.load_kit(tmp_path)
