from math import atan, radians, tan

import pytest

from gaze_dynamics.core.lens import true_ray

RAY = tan(radians(35))


@pytest.mark.parametrize(
    ("seen", "distortion"),
    [
        (RAY, ()),
        (RAY * (1 - 0.35 * RAY**2 + 0.13 * RAY**4), (-0.35, 0.13, 0, 0, 0)),
        (RAY / (1 + 0.3 * RAY**2), (0, 0, 0, 0, 0, 0.3, 0, 0)),
        (atan(RAY) * (1 + 0.02 * atan(RAY) ** 2), (0.02, 0, 0, 0)),
    ],
    ids=["none", "plumb_bob", "rational", "fisheye"],
)
def test_a_point_35_degrees_off_the_axis_is_read_so(seen, distortion):
    assert true_ray(seen, 0.0, distortion) == pytest.approx((RAY, 0), abs=0.003)


@pytest.mark.parametrize("distortion", [(-5, 0, 0, 0, 0), (1e300, 0, 0, 0, 0), (-5, 0, 0, 0)])
def test_beyond_the_models_reach_the_point_stays(distortion):
    assert true_ray(0.9, 0.5, distortion) == (0.9, 0.5)
