from math import isnan

import pytest
from pytest import approx

from gaze_dynamics.core.records import GazeBasis
from support.stories import RATES, Story

pytestmark = pytest.mark.parametrize("rate", RATES)


def test_blinks_are_measured_and_left_out_of_perclos(rate):
    story = Story(rate).mark().repeat(50, ("eyes_closed", 0.3), ("front", 1))
    assert story.state.perclos == 0
    assert story.state.blink_duration == approx(0.3, abs=0.01)
    assert story.seen("readiness") == ["ready"]


def test_perclos_fires_at_its_limit_and_fades(rate):
    story = Story(rate, opening_s=60, drowsy_blinks=100).mark()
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
