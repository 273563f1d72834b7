from math import inf, nan, radians

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from gaze_dynamics.core.stamps import SECOND
from gaze_dynamics.dynamics.trends import NAMES, TrendFeatures, Trends, mirror_image


def follow(*stretches, rate=10):
    """The last trends after (seconds, azimuth in degrees, speed, steering) stretches, by name."""
    trends = Trends()
    inputs = [rest for length, *rest in stretches for _ in range(round(length * rate))]
    for index, (azimuth, *vehicle) in enumerate(inputs):
        last = trends.add(index * SECOND // rate, radians(azimuth), *vehicle)
    return dict(zip(NAMES, last, strict=True))


@pytest.mark.parametrize("rate", [2, 10, 50])
def test_a_mean_forgets_by_time_at_any_rate(rate):
    found = follow((60, 0, 10, 0), (4, 0, 20, 0), rate=rate)
    assert found["speed_4s"] == approx(20 - 10 / np.e, rel=1e-3)


@pytest.mark.parametrize("centre", [-5, 0, 4])
def test_azimuth_counts_from_the_drivers_own_centre(centre):
    found = follow((60, centre, 20, 0), (1.5, centre + 3, 20, 0))
    assert found["near_left_1.5s"] == approx(1 - 1 / np.e, abs=1e-3)
    assert found["offset_0.5s"] == approx(radians(2.75), rel=0.02)


def test_a_missing_input_leaves_only_its_own_trends_unknown():
    blink, lost = (follow((5, 3, 20, 0.1), (length, nan, 20, nan)) for length in (1, 11))
    assert blink["centre_0.5s"] == approx(1) and np.isnan(blink["turn_4s"])
    assert np.isnan(lost["centre_15s"]) and lost["speed_4s"] == approx(20)


def test_a_jump_back_forgets():
    trends = Trends()
    trends.add(60 * SECOND, 0.0, 30.0, 0.0)
    assert TrendFeatures(["speed_15s"])(trends.add(0, 0.0, 5.0, 0.0)) == approx([5])


def test_the_mirror_image_is_what_a_mirrored_drive_gives():
    drive = [(5, 1, 20, 0.1), (1, 9, 21, 0.3), (1, -20, 22, -0.1), (1, 4, 22, 0)]
    mirrored = follow(*((length, -azimuth, v, -wheel) for length, azimuth, v, wheel in drive))
    image = mirror_image(np.array(list(follow(*drive).values())))
    assert dict(zip(NAMES, image, strict=True)) == approx(mirrored | {"mirror_image": 1})


ANY = st.floats() | st.sampled_from([nan, inf, 1e308])


@settings(max_examples=50, derandomize=True, deadline=None)
@given(st.lists(st.tuples(st.integers(0, 10**18), ANY, ANY, ANY), max_size=8))
def test_no_input_spoils_what_follows(inputs):
    trends = Trends()
    for each in inputs:
        assert not np.isinf(trends.add(*each)).any()
    assert np.isfinite(trends.add(10**18 + SECOND, 0.0, 20.0, 0.0)).all()


@pytest.mark.parametrize("name", ["pulse_4s", "zero-zero-zero", "speed_now-", ""])
def test_an_unknown_name_is_refused(name):
    with pytest.raises(ValueError, match="does not know the trend"):
        TrendFeatures([name])
