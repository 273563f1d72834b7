from math import isnan

import numpy as np
import pytest
from pytest import approx

from gaze_dynamics.core.records import GazeBasis
from gaze_dynamics.core.stamps import seconds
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
    story = Story(rate).mark().repeat(4, ("eyes_closed", 0.2), ("no_face", 2))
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


def glared(story, name, share_hidden, duration_s):
    random = np.random.default_rng(0)
    for hidden in random.random(round(duration_s * story.rate)) < share_hidden:
        story.look("hidden" if hidden else name, 1 / story.rate)
    return story


def test_a_closure_that_glare_hides_half_the_time_is_sleep_on_time(rate):
    story = glared(Story(rate).mark().look("eyes_closed", 0.2), "eyes_closed", 0.5, 6.5)
    for reason, after_s in (("microsleep", 1), ("asleep", 3), ("unresponsive", 6)):
        assert story.first(reason) == approx(after_s, abs=0.45)
    assert story.seen("alert") == [0, 2, 3]


def test_a_hidden_frame_does_not_make_a_sleeper_unknown(rate):
    story = Story(rate).look("eyes_closed", 3.5).mark()
    assert story.repeat(5, ("hidden", 0.1), ("eyes_closed", 0.1)).seen("drowsiness") == ["asleep"]


def test_a_closure_seen_between_long_glares_adds_up(rate):
    story = Story(rate).mark().repeat(6, ("eyes_closed", 0.6), ("hidden", 0.7))
    assert story.first("microsleep") < 2 and story.first("asleep")


def test_stray_shut_frames_among_hidden_ones_are_no_sleep(rate):
    story = Story(rate).mark().repeat(14, ("eyes_closed", 1 / rate), ("hidden", 0.5))
    assert story.seen("alert") == [0]


def test_a_few_hidden_frames_leave_an_open_driver_ready(rate):
    assert glared(Story(rate).mark(), "front", 0.1, 10).seen("readiness") == ["ready"]


@pytest.mark.parametrize("turn_s", [0.1, 0.2])
@pytest.mark.parametrize("names", [("hidden", "eyes_closed"), ("eyes_closed", "hidden")])
def test_ready_never_outlives_a_blink_of_shut_or_hidden_eyes(rate, names, turn_s):
    story = Story(rate).mark().repeat(4, *((name, turn_s) for name in names))
    ready = [seconds(r.stamp) for r in story.readinesses if r.readiness.label == "ready"]
    assert max(ready) - story.start < 0.61
    assert story.seen("readiness").count("ready") == 1


@pytest.mark.parametrize(("lids", "sleeps"), [(0.8, False), (0.4, True)])
def test_blinks_in_a_flurry_stay_blinks_if_the_lids_plainly_rise_between(rate, lids, sleeps):
    story = Story(rate).mark()
    for _ in range(4):
        story.look("eyes_closed", 0.3, lids=0.0).look("front", 0.2, lids=lids)
    assert (story.first("microsleep") is not None) == sleeps


@pytest.mark.parametrize("shut_s", [0.4, 0.9])
def test_glimpses_between_long_closures_hide_no_sleep(rate, shut_s):
    story = Story(rate).mark()
    for _ in range(12):
        story.look("eyes_closed", shut_s, lids=0.0).look("front", 0.1, lids=0.8)
    assert story.first("microsleep") < 2.2
    assert story.state.alert >= 2


def test_a_head_that_comes_back_up_behind_sunglasses_ends_the_alert(rate):
    story = Story(rate).look("hidden", 5).look("eyes_lowered", 4)
    assert story.state.alert == 2
    assert story.look("hidden", 3).state.alert == 0


def test_a_glimpse_of_open_eyes_before_they_are_hidden_ends_no_alert(rate):
    story = Story(rate).look("eyes_closed", 1.5).mark().look("front", 0.5).look("hidden", 8)
    assert story.seen("alert") == [2]


def test_a_closure_adds_up_across_a_lost_face(rate):
    story = Story(rate).look("eyes_closed", 2).look("no_face", 1).look("eyes_closed", 1.2)
    assert story.state.drowsiness.label == "asleep"


def test_a_microsleep_adds_up_across_a_long_glare(rate):
    story = Story(rate).look("eyes_closed", 2).look("hidden", 3).look("eyes_closed", 1.2)
    assert story.state.drowsiness.label == "asleep"
