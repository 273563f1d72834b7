from math import radians

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gaze_dynamics.core.geometry import direction, rotation, rotation_angles


@given(st.floats(-3.1, 3.1), st.floats(-1.5, 1.5), st.floats(-3.1, 3.1))
def test_angles_survive_a_rotation_matrix(azimuth, elevation, roll):
    matrix = rotation(azimuth, elevation, roll)
    assert matrix @ matrix.T == pytest.approx(np.eye(3), abs=1e-9)
    assert matrix[:, 0] == pytest.approx(direction(azimuth, elevation))
    assert rotation_angles(matrix) == pytest.approx((azimuth, elevation, roll), abs=1e-9)


def test_positive_is_left_up_and_toward_the_right_shoulder():
    assert direction(radians(90), 0) == pytest.approx((0, 1, 0))
    assert direction(0, radians(90)) == pytest.approx((0, 0, 1))
    crown = rotation(0, 0, radians(90))[:, 2]
    assert crown == pytest.approx((0, -1, 0))
