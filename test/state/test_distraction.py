from math import nan, radians

import pytest
from pytest import approx

from gaze_dynamics.core.records import VehicleState
from support.stories import RATES, Story

pytestmark = pytest.mark.parametrize("rate", RATES)


@pytest.mark.parametrize("zone", ["lap", "center_stack", "other", "left", "speedometer"])
def test_a_stare_is_a_long_distraction_and_then_unresponsive(rate, zone):
    story = Story(rate).mark().look(zone, 7)
    assert story.first("long_distraction") == approx(3, abs=0.2)
    assert story.first("unresponsive") == approx(6, abs=0.2)
    assert story.seen("alert") == [0, 1, 3]
    assert story.seen("attention")[-2:] == ["distracted", "unresponsive"]


def test_a_glance_just_short_of_the_limit_does_not_alert(rate):
    assert Story(rate).mark().look("lap", 2.8).look("front", 3).seen("alert") == [0]


def test_checks_and_the_windshield_are_good_driving(rate):
    before_a_lane_change = ("rearview", 1), ("left", 1.2), ("left_shoulder", 1), ("front", 1.5)
    story = Story(rate).mark().repeat(5, ("right", 1), ("front", 1), ("speedometer", 0.8))
    story.look("front", 3).look("right_windshield", 3.8).look("front", 3)
    story.repeat(2, *before_a_lane_change).look("front", 1).look("left_windshield", 3.8)
    assert story.seen("alert") == [0]


def test_a_mirror_check_leaves_the_driver_ready(rate):
    story = Story(rate).mark().repeat(5, ("left", 1), ("front", 2), ("eyes_closed", 0.3))
    assert story.seen("readiness") == ["ready"]


def test_checks_that_never_reach_the_road_are_a_distraction(rate):
    story = Story(rate).mark().repeat(2, ("left", 0.9), ("rearview", 0.9), ("right", 0.9))
    assert story.first("long_distraction") == approx(4, abs=0.2)


@pytest.mark.parametrize("noise", ["front", "speedometer", "eyes_closed", "no_face", "no_input"])
def test_flicker_resets_no_timer(rate, noise):
    story = Story(rate).mark().look("lap", 0.4).repeat(5, (noise, 2 / rate), ("lap", 0.8))
    assert story.first("long_distraction") == approx(3, abs=0.2)
    assert story.readiness.since_road > 4


def test_blinks_are_no_look_back(rate):
    story = Story(rate).mark().repeat(3, ("lap", 0.9), ("eyes_closed", 0.4))
    assert story.first("long_distraction") == approx(3, abs=0.2)


def test_a_face_that_ducks_out_of_view_is_still_looking_away(rate):
    story = Story(rate).mark().look("lap", 1).look("no_face", 3)
    assert story.first("long_distraction") == approx(3, abs=0.2)


@pytest.mark.parametrize("zone", ["left_windshield", "right_windshield"])
@pytest.mark.parametrize("toward_deg", [nan, 18, -90, 22])
def test_a_side_windshield_is_the_road_only_in_a_bend_to_that_side(rate, zone, toward_deg):
    angle = radians(toward_deg if zone == "left_windshield" else -toward_deg)
    story = Story(rate).mark()
    story.look(zone, 20, context=lambda at: [VehicleState(stamp=at, steering_wheel_angle=angle)])
    if toward_deg > 20:
        assert story.seen("readiness") == ["ready"]
    else:
        assert story.first("no_recent_road_look") == approx(2, abs=0.2)
        assert story.first("long_distraction") == approx(4, abs=0.2)
        assert story.seen("alert") == [0, 1]
