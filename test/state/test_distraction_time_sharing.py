import pytest
from pytest import approx

from gaze_dynamics.core.records import ControlMode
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


@pytest.mark.parametrize(
    ("look", "mode", "alerts"),
    [
        ("left", ControlMode.MANUAL, [0]),
        ("left", ControlMode.AUTOMATED, [0, 1]),
        ("lap", ControlMode.MANUAL, [0, 1]),
    ],
)
def test_checks_at_a_junction_do_not_alert_on_pulling_away(rate, look, mode, alerts):
    story = Story(rate).mark()
    story.speed, story.mode = 3, mode
    story.repeat(5, (look, 1.5), ("right", 1.5), ("front", 1))
    assert "short_distraction" in story.state.reasons
    story.speed = 8
    assert story.look("rearview", 1).look("front", 1).seen("alert") == alerts


def test_checks_count_again_once_the_car_is_under_way(rate):
    story = Story(rate)
    story.speed = 3
    story.repeat(3, ("left", 1.5), ("front", 1))
    story.speed = 8
    story.mark().repeat(6, ("left", 1.5), ("front", 1))
    assert story.seen("alert") == [0]
    assert story.look("left", 1.5).state.alert == 1


def test_slow_checks_that_have_left_the_window_excuse_no_later_ones(rate):
    story = Story(rate)
    story.speed = 3
    story.repeat(5, ("left", 1.5), ("front", 1))
    story.speed = 8
    assert story.repeat(11, ("left", 1), ("front", 1.5)).state.alert == 1


def test_a_slow_speed_that_has_gone_stale_excuses_no_check(rate):
    story = Story(rate)
    story.speed = 3
    story.look("front", 1).speed = None
    assert story.repeat(8, ("left", 1.5), ("front", 1)).state.alert == 1
