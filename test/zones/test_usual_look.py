import numpy as np
import pytest

from gaze_dynamics.core.records import EyeState, Face, Tracking
from gaze_dynamics.zones.usual_look import estimate_front
from support.drivers import looking


def test_glances_away_do_not_pull_the_estimate():
    rng = np.random.default_rng(0)
    faces = [
        looking(n / 30, *rng.normal((-50, -20) if n % 10 < 4 else (0, 0), 2), bias=(20.7, 5.3))
        for n in range(3000)
    ]
    front = estimate_front(faces)
    assert not front.confirmed
    assert (front.gaze.azimuth_deg, front.gaze.elevation_deg) == pytest.approx((20.7, 5.3), abs=0.5)


@pytest.mark.parametrize("poor", [{"tracking": Tracking.COARSE}, {"eyes": EyeState.CLOSED}])
def test_poor_poses_and_sleep_stay_out_of_the_estimate(poor):
    faces = [looking(n / 30, 0, -40, **poor) if n > 60 else looking(n / 30) for n in range(600)]
    assert estimate_front(faces).head.elevation_deg == pytest.approx(0, abs=0.1)


def test_no_face_gives_no_front():
    assert estimate_front(Face(stamp=n * 10**8) for n in range(100)) is None
