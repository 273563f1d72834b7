from math import isnan

import pytest
from pytest import approx

from gaze_dynamics.core.records import GazeBasis
from support.stories import RATES, Story

pytestmark = pytest.mark.parametrize("rate", RATES)


@pytest.mark.parametrize(
    ("closure_s", "drowsiness", "alert"),
    [(0.2, "awake", 0), (1.5, "microsleep", 2), (3.5, "asleep", 2), (6.5, "asleep", 3)],
)
def test_closures_with_the_head_forward(rate, closure_s, drowsiness, alert):
    story = Story(rate).look("eyes_closed", closure_s)
    assert (story.state.drowsiness.label, story.state.alert) == (drowsiness, alert)
    assert (story.state.attention.label == "attentive") == (alert == 0)
    assert story.readiness.since_road == approx(closure_s, abs=0.21)


@pytest.mark.parametrize("noise", ["eyes_closed", "front", "lap", "no_face"])
def test_each_stage_of_sleep_comes_on_time_through_flicker(rate, noise):
    story = Story(rate).mark().look("eyes_closed", 0.5)
    story.repeat(4, (noise, 2 / rate), ("eyes_closed", 1.5))
    for reason, after_s in (("microsleep", 1), ("asleep", 3), ("unresponsive", 6)):
        assert story.first(reason) == approx(after_s, abs=0.2)


def test_a_head_that_drops_with_shut_eyes_is_asleep(rate):
    story = Story(rate).look("lap", 0.5).look("eyes_closed", 3.3)
    assert story.state.drowsiness.label == "asleep"
    assert "attentive" not in story.mark().look("eyes_closed", 1).seen("attention")


def test_a_blink_that_loses_the_face_does_not_grow_into_sleep(rate):
    story = Story(rate).mark().repeat(8, ("eyes_closed", 0.2), ("no_face", 2))
    assert story.seen("alert") == [0]
    assert isnan(story.state.blink_duration)


def test_only_open_eyes_end_a_sleep_alert(rate):
    story = Story(rate).look("eyes_closed", 7).mark().look("front", 20, basis=GazeBasis.HEAD)
    assert story.seen("alert") == [3]
    assert story.look("front", 2.3).state.alert == 0


def test_a_driver_just_woken_is_ready_but_slow(rate):
    story = Story(rate).look("eyes_closed", 1.5).look("front", 3)
    assert story.readiness.readiness.label == "ready"
    assert story.readiness.takeover_time_p95 == 15
    assert story.look("front", 30).readiness.takeover_time_p95 == 10


def test_blinks_are_measured_and_left_out_of_perclos(rate):
    story = Story(rate).mark().repeat(50, ("eyes_closed", 0.3), ("front", 1))
    assert story.state.perclos == 0
    assert story.state.blink_duration == approx(0.3, abs=0.01)
    assert story.seen("readiness") == ["ready"]


def test_perclos_fires_at_its_limit_and_fades(rate):
    story = Story(rate, opening_s=60, slow_blink_s=2).mark()
    story.repeat(12, ("eyes_closed", 0.8), ("front", 2.2))
    # Nine seconds are passed in the twelfth closure, once that is known to be no blink.
    assert story.first("high_perclos") == approx(33.5, abs=0.2)
    assert story.state.perclos == approx(0.16, abs=0.005)
    assert (story.state.drowsiness.label, story.state.alert) == ("drowsy", 1)
    assert story.look("front", 40).readiness.readiness.label == "ready"


def test_one_closure_in_a_short_clip_is_not_drowsiness(rate):
    story = Story(rate).mark().look("eyes_closed", 4.5).look("front", 3)
    assert isnan(story.state.perclos)
    assert "drowsy" not in story.look("front", 60).seen("drowsiness")


def test_time_without_the_eyes_is_left_out_of_perclos(rate):
    story = Story(rate, opening_s=36).look("eyes_closed", 2).look("front", 2)
    story.look("front", 1, basis=GazeBasis.HEAD).mark().look("front", 20, basis=GazeBasis.HEAD)
    assert story.seen("perclos") == [approx(0.05, abs=0.002)]
    assert story.seen("drowsiness") == ["unknown"]


def test_slow_blinks_are_drowsy_from_the_fifth(rate):
    story = Story(rate).mark().repeat(5, ("eyes_closed", 0.6), ("front", 3))
    assert story.first("slow_blinks") == approx(4 * 3.6 + 0.6 + 0.25, abs=0.2)


@pytest.mark.parametrize(("speed", "alert"), [(10, 0), (15, 1)])
def test_the_third_yawn_is_drowsy(rate, speed, alert):
    story = Story(rate).mark()
    story.speed = speed
    for _ in range(3):
        story.look("front", 2, mouth=0.8).look("front", 8, mouth=0.05)
    assert story.first("frequent_yawns") == approx(21.2, abs=0.2)
    assert (story.state.yawns, story.state.alert) == (3, alert)
    assert story.readiness.readiness.label == "not_ready"


def test_talking_is_no_yawn(rate):
    story = Story(rate).look("front", 3, mouth=0.4)
    for _ in range(10):
        story.look("front", 0.4, mouth=0.1).look("front", 0.5, mouth=0.8)
    assert story.state.yawns == 0


def test_eyes_shut_by_a_yawn_are_no_microsleep(rate):
    story = Story(rate).mark().look("eyes_closed", 3.2, mouth=0.8)
    assert story.readiness.readiness.label == "not_ready"
    assert story.look("front", 2, mouth=0.0).seen("alert") == [0]


def test_a_sleeper_with_an_open_mouth_is_still_caught(rate):
    story = Story(rate).mark().look("eyes_closed", 7, mouth=0.8)
    assert story.first("asleep") == approx(4, abs=0.2)
    assert story.first("unresponsive") == approx(6, abs=0.2)


def test_a_slack_jaw_excuses_nothing(rate):
    story = Story(rate).look("front", 11, mouth=0.8).mark().look("eyes_closed", 2, mouth=0.8)
    assert story.first("microsleep") == approx(1, abs=0.2)
