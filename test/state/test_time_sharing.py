import pytest
from pytest import approx

from support.stories import RATES, Story

pytestmark = pytest.mark.parametrize("rate", RATES)


@pytest.mark.parametrize("zone", ["lap", "left"])
def test_half_second_checks_of_the_road_reset_nothing(rate, zone):
    story = Story(rate).mark().repeat(10, (zone, 2.5), ("front", 0.5))
    assert story.first("short_distraction") == approx(11.5, abs=0.2)
    assert story.first("long_distraction") is None
    assert story.seen("alert") == [0, 1]


def test_two_seconds_on_the_road_restart_the_sum(rate):
    story = Story(rate).mark().repeat(15, ("center_stack", 1.8), ("front", 2.1))
    assert story.seen("alert") == [0]


def test_old_looks_leave_the_sum(rate):
    story = Story(rate).mark().repeat(40, ("center_stack", 0.6), ("front", 1.8))
    assert max(story.seen("time_sharing")) == approx(7.8, abs=0.2)


def test_a_phone_in_front_of_the_speedometer_adds_up(rate):
    story = Story(rate).mark().repeat(25, ("speedometer", 0.9), ("front", 0.3))
    assert story.seen("alert") == [0, 1]


@pytest.mark.parametrize("zone", ["speedometer", "rearview", "left", "right_windshield"])
def test_checks_count_in_full(rate, zone):
    story = Story(rate).mark().repeat(48, (zone, 1.5), ("front", 1))
    assert story.first("short_distraction") == approx(16, abs=0.2)
    assert story.seen("readiness") == ["ready", "not_ready"]


def test_a_discounted_check_counts_in_full_once_it_is_a_stare(rate):
    story = Story(rate, check_weight=0.25).look("left", 1.6)
    assert story.state.time_sharing == approx(0.4, abs=0.06)
    story.look("front", 1).look("left", 2.5)
    assert story.state.time_sharing == approx(2.9, abs=0.21)
