from math import cos, radians, sin

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gaze_dynamics.core.eyeball import (
    combined_gaze,
    horizontal_surrogate,
    vertical_surrogate,
)


@given(st.floats(-0.7, 0.7), st.floats(-0.7, 0.7))
def test_the_surrogate_inverts_the_projection_of_an_eyeball_and_never_overshoots(head, eye):
    iris, corners = 10.5 * sin(head + eye), 8.0 * sin(head)
    read = horizontal_surrogate((iris - corners) / (13.3 * cos(head)), head)
    assert abs(read) <= abs(eye) + 1e-6
    assert read == pytest.approx(eye, abs=0.55 * eye**2 + 1e-6)


@given(st.floats(-10, 10), st.floats(-1.5, 1.5))
def test_wild_landmarks_give_an_angle_that_an_eye_can_reach(cue, head):
    assert abs(horizontal_surrogate(cue, head)) <= radians(45)
    assert abs(vertical_surrogate(cue, head)) <= radians(45)


def test_a_lowered_lid_looks_down():
    lowered, resting, raised = (vertical_surrogate(height, 0) for height in (0.15, 0.34, 0.45))
    assert lowered < radians(-20) < radians(-1) < resting < radians(1) < raised


@pytest.mark.parametrize(
    ("angles", "expected"),
    [((30, 0, 0, 15, 0), (45, 0)), ((0, -20, 0, 0, -10), (0, -30)), ((0, 0, 90, 20, 0), (0, 20))],
)
def test_the_eyes_turn_within_the_head(angles, expected):
    assert np.degrees(combined_gaze(*np.radians(angles))) == pytest.approx(expected, abs=1e-9)
