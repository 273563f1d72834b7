from math import isnan

import pytest
from pytest import approx

from gaze_dynamics.core.records import ControlMode, ZoneReason
from support.stories import RATES, Story

pytestmark = pytest.mark.parametrize("rate", RATES)


@pytest.mark.parametrize("mode", [ControlMode.MANUAL, ControlMode.AUTOMATED])
def test_they_alert_and_escalate_as_sleep_does_without_its_name(rate, mode):
    story = Story(rate, alert_under_automation=False)
    story.speed, story.mode = 25, mode
    story.look("eyes_lowered", 1 / rate).mark().look("eyes_lowered", 6.5)
    assert story.seen("readiness") == ["not_ready"]
    assert story.seen("alert") == [0, 2, 3]
    assert story.first("eyes_lowered_long") == approx(3, abs=0.2)
    assert story.first("unresponsive") == approx(6, abs=0.2)
    assert story.seen("drowsiness") == ["unknown"]
    assert story.first("microsleep") is story.first("asleep") is None
    assert story.readiness.availability.label == "unknown"


def test_they_are_never_the_road_whatever_the_zone_says(rate):
    story = Story(rate).look("front", 1 / rate, reason=ZoneReason.EYES_LOWERED)
    assert story.readiness.readiness.label == "not_ready"
    assert story.look("front", 3.3, reason=ZoneReason.EYES_LOWERED).state.alert == 2


def test_a_look_down_that_starts_with_a_blink_is_no_microsleep(rate):
    story = Story(rate).mark().look("eyes_closed", 0.3).look("eyes_lowered", 1.2).look("front", 1)
    assert story.seen("alert") == [0]
    assert story.readiness.readiness.label == "ready"
    assert isnan(story.state.blink_duration)


def test_a_closure_counts_on_when_the_head_drops(rate):
    story = Story(rate).mark().look("eyes_closed", 0.7).look("eyes_lowered", 6)
    for reason, after_s in (("microsleep", 1), ("asleep", 3), ("unresponsive", 6)):
        assert story.first(reason) == approx(after_s, abs=0.2)
    assert story.state.drowsiness.label == "asleep"


@pytest.mark.parametrize(("shut_s", "lowered_s"), [(0.1, 0.1), (0.1, 0.9), (0.4, 0.7)])
def test_flicker_with_shut_eyes_resets_nothing(rate, shut_s, lowered_s):
    story = Story(rate, alert_under_automation=False).mark()
    story.speed, story.mode = 25, ControlMode.AUTOMATED
    turns = ("eyes_lowered", lowered_s), ("eyes_closed", shut_s)
    story.repeat(round(7 / (shut_s + lowered_s)), *turns)
    assert story.first("eyes_lowered_long") == approx(3, abs=0.2)
    assert story.first("unresponsive") == approx(6, abs=0.2)


def test_perclos_counts_only_the_eyes_that_were_seen_shut(rate):
    story = Story(rate, opening_s=56).look("eyes_closed", 0.6).look("eyes_lowered", 10)
    story.look("eyes_closed", 0.6).look("front", 3)
    assert story.state.perclos == approx(1.2 / 60, abs=0.004)


def test_separate_looks_down_do_not_add_up_behind_glare(rate):
    story = Story(rate).mark().repeat(3, ("eyes_lowered", 1.8), ("hidden", 3))
    assert story.first("eyes_lowered_long") is None


def test_only_open_eyes_end_the_alert(rate):
    story = Story(rate).look("eyes_lowered", 7).mark().look("hidden", 10).look("no_face", 0.4)
    assert story.seen("alert") == [3]
    assert story.look("front", 4.5).state.alert == 0


@pytest.mark.parametrize(("lowered_s", "measured"), [(0.1, True), (0.6, False)])
def test_a_blink_is_measured_if_the_lids_soon_rise(rate, lowered_s, measured):
    story = Story(rate)
    for _ in range(8):
        story.look("eyes_closed", 0.4).look("eyes_lowered", lowered_s).look("front", 5)
    assert (story.state.blink_duration == approx(0.4, abs=0.1)) == measured


@pytest.mark.parametrize(("hidden_s", "alert"), [(1, 3), (3, 0)])
def test_the_heads_return_ends_the_alert_only_if_the_eyes_were_hidden_before(rate, hidden_s, alert):
    story = Story(rate).look("hidden", hidden_s).look("eyes_lowered", 7)
    assert story.state.alert == 3
    assert story.look("hidden", 4).state.alert == alert
