from math import nan

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gaze_dynamics.core.records import Attention, Readiness, SecondaryTask, TaskBasis
from gaze_dynamics.core.stamps import seconds
from support.stories import Story


def doing(task, since=nan, basis=TaskBasis.EYE_MOVEMENTS):
    if task is None:
        return None
    fields = {"basis": basis, "since_control_glance": since}
    labels = ("none", "reading") if basis is TaskBasis.EYE_MOVEMENTS else ()
    return lambda stamp: [SecondaryTask(stamp=stamp, task=task, labels=labels, **fields)]


def ready_after(story):
    ready = (r.stamp for r in story.readinesses if r.readiness is Readiness.READY)
    return seconds(next(ready)) - story.start


def test_a_task_ends_readiness_even_with_the_eyes_ahead():
    story = Story().look("front", 1, context=doing("reading"))
    assert story.readiness.readiness is Readiness.NOT_READY
    assert story.readiness.reasons == ("secondary_task", "task:reading", "no_control_glance")
    assert story.readiness.takeover_time == 4.05
    assert (story.state.attention, story.state.alert) == (Attention.DISTRACTED, 0)


def test_a_label_cannot_pass_for_another_reason():
    story = Story().look("front", 1, context=doing("asleep", 3))
    assert story.readiness.reasons == ("secondary_task", "task:asleep")
    assert story.state.drowsiness.label == "awake"


def test_a_control_glance_is_no_readiness():
    story = Story().mark()
    for _ in range(5):
        story.look("center_stack", 1.5, context=doing("watching", 1))
        story.look("front", 1.8, context=doing("watching", 2))
    assert story.seen("readiness")[-1:] == ["not_ready"]
    assert "ready" not in story.seen("readiness")[1:]


@pytest.mark.parametrize("afterwards", ["none", "unknown", None])
@pytest.mark.parametrize(("since", "back_s"), [(5, 2), (60, 4), (nan, 4)])
def test_control_glances_shorten_the_way_back(afterwards, since, back_s):
    story = (
        Story().look("center_stack", 0.5).look("center_stack", 1, context=doing("watching", since))
    )
    story.mark().look("front", 6, context=doing(afterwards))
    assert ready_after(story) == pytest.approx(back_s, abs=0.2)


@pytest.mark.parametrize(
    ("afterwards", "back_s"),
    [(doing("none"), 4), (doing("none", basis=TaskBasis.ZONES), 30), (None, 30)],
    ids=["seen to end", "tracker lost", "node lost"],
)
def test_a_task_in_front_of_the_road_outlasts_its_witness(afterwards, back_s):
    story = Story(opening_s=6).look("front", 5, context=doing("reading"))
    story.mark().look("front", 32, context=afterwards)
    assert ready_after(story) == pytest.approx(back_s, abs=0.2)


def test_losing_the_driver_does_not_end_the_task():
    story = (
        Story().look("lap", 0.5).look("lap", 1, context=doing("visual_task", basis=TaskBasis.ZONES))
    )
    story.look("no_face", 10).look("front", 3)
    assert "task:visual_task" in story.readiness.reasons


@settings(derandomize=True, max_examples=40, deadline=None)
@given(
    st.lists(
        st.tuples(
            st.sampled_from(["front", "front", "lap", "left", "eyes_closed", "no_face", None]),
            st.floats(0.1, 5),
            st.sampled_from(["none", "none", "reading", "unknown"]),
        ),
        max_size=8,
    )
)
def test_no_task_input_ever_raises_readiness(looks):
    alone, told = Story(10), Story(10)
    for zone, duration_s, task in looks:
        alone.look(zone, duration_s)
        told.look(zone, duration_s, context=doing(task))
        if told.readiness.readiness is Readiness.READY:
            assert alone.readiness.readiness is Readiness.READY


def test_only_a_task_that_is_still_reported_makes_the_driver_distracted():
    story = Story().look("front", 1, context=doing("reading")).look("front", 1.5)
    assert (story.state.attention, story.readiness.readiness) == (
        Attention.ATTENTIVE,
        Readiness.NOT_READY,
    )


def test_a_look_away_restarts_the_way_back_from_a_task_and_a_check_does_not():
    def ready_s(zone):
        story = Story().look("lap", 1, context=doing("reading", 3, TaskBasis.ZONES))
        story.look("front", 1.5).look(zone, 0.4).mark()
        return ready_after(story.look("front", 5))

    assert (ready_s("center_stack"), ready_s("left")) == pytest.approx((2, 0.5), abs=0.15)
