"""Commands and new thresholds, while the monitor runs."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from gaze_dynamics.core.records import Action, Command
from gaze_dynamics.state.parameters import StateParameters
from support.stories import Story


def drowsy():
    story = Story(10, opening_s=12)
    while not story.state.alert:
        story.repeat(1, ("eyes_closed", 0.9), ("front", 1.5))
    return story


def command(story, action):
    story.monitor.step(Command(stamp=0, action=action))
    return story.mark()


def test_acknowledging_ends_the_drowsiness_warning_but_not_the_state():
    story = command(drowsy(), Action.ACKNOWLEDGE).look("front", 8)
    assert (story.seen("alert"), story.seen("drowsiness")) == ([0], ["drowsy"])


@pytest.mark.parametrize("action", list(Action))
def test_no_command_ends_a_sleep_alert(action):
    story = command(Story().look("eyes_closed", 4), action).look("eyes_closed", 0.5)
    assert story.seen("alert") == [2]


def test_a_new_driver_inherits_nothing_and_must_be_watched_afresh():
    story = command(drowsy(), Action.NEW_DRIVER).look("front", 8)
    assert story.seen("drowsiness") == ["awake"]
    assert story.readinesses[0].readiness.label != "ready" == story.readiness.readiness.label


def test_a_new_threshold_applies_to_the_look_under_way():
    story = Story().mark().look("center_stack", 1.5)
    story.monitor.tune(StateParameters(long_glance_s=2))
    assert story.look("center_stack", 1).first("long_distraction") == approx(2, abs=0.05)


LOOKS = ("front", "left", "lap", "eyes_closed", "eyes_lowered", "hidden", "no_face", None)


@settings(max_examples=15)
@given(st.lists(st.tuples(st.sampled_from(LOOKS), st.floats(0.1, 5)), max_size=12))
def test_a_tuned_monitor_answers_as_one_that_was_built_so(looks):
    halved = {
        name: value / 2
        for name, value in StateParameters()
        if isinstance(value, float) and "bound" not in name and name != "timeout_s"
    }
    built, tuned = Story(10, opening_s=0, **halved), Story(10, opening_s=0)
    for story in (built, tuned):
        for look in [("front", 4), *looks]:
            if story is tuned:
                story.monitor.tune(StateParameters(**halved))
            story.look(*look)
    assert repr(tuned.states + tuned.readinesses) == repr(built.states + built.readinesses)
