from math import nan

import pytest
from pytest import approx

from gaze_dynamics.core.records import ControlMode, GazeBasis, VehicleState
from gaze_dynamics.core.stamps import SECOND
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


def test_the_alert_lasts_two_seconds_back_on_the_road(rate):
    story = Story(rate).look("lap", 4).look("front", 1.8)
    assert (story.state.alert, story.state.reasons) == (1, ("long_distraction",))
    story.look("front", 0.4)
    assert (story.state.alert, story.readiness.readiness.label) == (0, "ready")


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


@pytest.mark.parametrize(
    ("zone", "after_s"), [("center_stack", 2), ("rearview", 3), ("speedometer", 3)]
)
def test_the_attention_buffer_empties(rate, zone, after_s):
    story = Story(rate).mark().look(zone, after_s + 0.3)
    assert story.first("attention_buffer_empty") == approx(after_s, abs=0.2)


def test_the_buffer_refills_after_its_latency_and_may_alert(rate):
    story = Story(rate, alert_on_empty_buffer=True).look("center_stack", 2.3).look("front", 1.1)
    assert story.state.attention_buffer == approx(1.0, abs=0.21)
    assert story.state.alert == 1


def test_checks_and_the_windshield_are_good_driving(rate):
    before_a_lane_change = ("rearview", 1), ("left", 1.2), ("left_shoulder", 1), ("front", 1.5)
    story = Story(rate).mark().repeat(10, ("right", 1), ("front", 1), ("speedometer", 0.8))
    story.look("right_windshield", 8).repeat(3, *before_a_lane_change).look("left_windshield", 8)
    assert story.seen("alert") == [0]


def test_a_mirror_check_leaves_the_driver_ready(rate):
    story = Story(rate).mark().repeat(5, ("left", 1), ("front", 2), ("eyes_closed", 0.3))
    assert story.seen("readiness") == ["ready"]


def test_checks_that_never_reach_the_road_are_a_distraction(rate):
    story = Story(rate).mark().repeat(2, ("left", 0.9), ("rearview", 0.9), ("right", 0.9))
    assert story.first("long_distraction") == approx(4, abs=0.2)


def test_a_phone_in_front_of_the_speedometer_adds_up(rate):
    story = Story(rate).mark().repeat(25, ("speedometer", 0.9), ("front", 0.3))
    assert story.seen("alert") == [0, 1]


@pytest.mark.parametrize("noise", ["front", "speedometer", "eyes_closed", "no_face", "no_input"])
def test_flicker_resets_no_timer(rate, noise):
    story = Story(rate).mark().look("lap", 0.4).repeat(5, (noise, 2 / rate), ("lap", 0.8))
    assert story.first("long_distraction") == approx(3, abs=0.2)
    assert story.readiness.since_road > 4


def test_blinks_are_no_look_back(rate):
    story = Story(rate).mark().repeat(3, ("lap", 0.9), ("eyes_closed", 0.4))
    assert story.first("long_distraction") == approx(3, abs=0.2)


def test_flicker_on_the_road_keeps_no_alert_alive(rate):
    story = Story(rate).look("lap", 4).repeat(9, ("front", 0.5), ("lap", 1 / rate))
    assert story.readiness.readiness.label == "ready"


def test_repeated_looks_at_the_lap_end_readiness_without_an_alert(rate):
    story = Story(rate).mark().repeat(3, ("lap", 1), ("front", 3))
    assert story.first("looking_at_lap") == approx(0.5, abs=0.2)
    assert story.first("repeated_lap_looks") == approx(8.5, abs=0.2)
    assert story.readiness.readiness.label == "not_ready"
    assert story.look("front", 2.3).readiness.readiness.label == "ready"
    assert story.seen("alert") == [0]


def test_a_face_that_ducks_out_of_view_is_still_looking_away(rate):
    story = Story(rate).mark().look("lap", 1).look("no_face", 3)
    assert story.first("long_distraction") == approx(3, abs=0.2)


@pytest.mark.parametrize(("zone", "loss"), [("left_shoulder", "no_face"), ("lap", None)])
def test_other_losses_raise_no_alert(rate, zone, loss):
    assert Story(rate).mark().look(zone, 1).look(loss, 10).seen("alert") == [0]


@pytest.mark.parametrize(
    ("speed", "alert"), [(0, 0), (5.4, 0), (5.7, 3), (16.7, 3), (-8, 3), (nan, 3), (None, 3)]
)
def test_the_alert_is_withheld_only_at_a_known_low_speed(rate, speed, alert):
    story = Story(rate)
    story.speed = speed
    story.look("right", 20)
    assert story.state.alert == alert
    assert "long_distraction" in story.state.reasons
    assert story.readiness.readiness.label == "not_ready"


@pytest.mark.parametrize("shift", [-2 * SECOND, 10**6 * SECOND])
def test_a_standstill_that_is_stale_or_on_another_clock_is_not_believed(rate, shift):
    story = Story(rate).look("lap", 4, context=lambda at: [VehicleState(stamp=at + shift, speed=0)])
    assert story.state.alert == 1
    assert "vehicle" in story.state.missing_inputs


@pytest.mark.parametrize("alerts", [True, False])
def test_under_automation_looking_away_alerts_by_choice_and_sleep_always(rate, alerts):
    story = Story(rate, alert_under_automation=alerts)
    story.speed, story.mode = 25, ControlMode.AUTOMATED
    story.look("lap", 4)
    assert (story.state.alert, story.readiness.readiness.label) == (alerts, "not_ready")
    assert story.look("eyes_closed", 1.3).state.alert == 2


def test_the_head_alone_raises_and_ends_an_alert(rate):
    story = Story(rate, opening_s=0).mark()
    for zone in ("front", "lap", "front"):
        story.look(zone, 4, basis=GazeBasis.HEAD)
    assert story.seen("alert") == [0, 1, 0]
    assert "ready" not in story.seen("readiness")
