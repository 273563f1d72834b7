import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gaze_dynamics.vision.face.eyes.network import COLUMNS, ROWS, EyeView, network_input

angles = st.floats(-1.2, 1.2)


@given(angles, angles, angles, st.sampled_from([1, -1]))
def test_a_direction_comes_back_from_a_view(azimuth, elevation, turn, side):
    view = EyeView(0, 0, 1, turn, side)
    back = view.from_view(*view.to_view(azimuth, elevation))
    assert back == pytest.approx((azimuth, elevation), abs=1e-9)


@pytest.mark.parametrize("side", [1, -1])
@pytest.mark.parametrize("step", [0.7, 1, 2, 3.2, 4])
def test_a_spot_and_a_direction_toward_it_appear_in_the_same_place(side, step):
    """The spot lies 8 of the view's pixels to the image's right of the centre."""
    y, x = np.mgrid[:300, :300]
    image = 250 * np.exp(-((x - 150 - 8 * step) ** 2 + (y - 150) ** 2) / (2 * step) ** 2)
    view = EyeView(150, 150, step, 0.5, side)
    seen, (rows, columns) = view.cut(image.astype(np.uint8)), np.mgrid[:ROWS, :COLUMNS]
    right = np.average(columns, weights=seen) - (COLUMNS - 1) / 2
    up = (ROWS - 1) / 2 - np.average(rows, weights=seen)
    assert (right, up) == pytest.approx(800 * np.array(view.to_view(0.01, 0)), abs=0.1)


def test_an_eye_outside_the_image_is_blank():
    image = np.full((50, 50, 3), 200, np.uint8)
    assert not EyeView(-3, 20, 1, 0, 1).cut(image).any()
    assert (EyeView(0, 49.5, 5, 1, -1).cut(image) == 200).all()


def test_exposure_barely_changes_what_the_network_sees():
    views = np.random.default_rng(0).integers(100, 250, (2, ROWS, COLUMNS), np.uint8)
    assert network_input(views // 2) == pytest.approx(network_input(views), abs=0.1)
