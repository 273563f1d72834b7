"""Signs of life for `ready`, and R157's two activities for `available`."""

from math import inf

import pytest
from pytest import approx

from gaze_dynamics.core.records import ControlMode, GazeBasis, TurnSignal, VehicleState
from support.stories import Story

BLINK, GLANCE = ("eyes_closed", 0.2), ("left", 0.6)


def after_a_sign(story, duration_s, name="front"):
    for frame in range(round(duration_s * story.rate)):
        story.look(name, 1 / story.rate, since_life=frame / story.rate)
    return story


def signal(state, mode=ControlMode.MANUAL):
    return lambda at: [VehicleState(stamp=at, turn_signal=state, control_mode=mode)]


def test_a_photograph_is_never_ready_attentive_awake_or_available():
    story = Story(10, opening_s=0).mark().look("front", 100, since_life=inf)
    for field in ("readiness", "attention", "drowsiness"):
        assert story.seen(field) == ["unknown"]
    assert story.seen("availability") == ["unknown", "unavailable"]
    assert (story.seen("alert"), story.state.reasons) == ([0], ("no_sign_of_life",))


def test_ready_lapses_fifteen_seconds_after_the_last_sign_and_then_the_driver_is_unseen():
    story = after_a_sign(Story(10).mark(), 30)
    assert story.first("no_sign_of_life") == approx(15.1, abs=0.11)
    assert story.first("driver_unseen") == approx(24.1, abs=0.2)
    assert story.seen("readiness") == ["ready", "unknown", "not_ready"]
    assert after_a_sign(story, 3).readiness.readiness.label == "ready"


def test_a_hidden_frame_lends_a_photograph_no_life():
    story = Story(10).look("front", 1, since_life=20).mark().look("hidden", 1, since_life=20)
    assert story.seen("attention") == ["unknown"]


def test_a_sleeper_needs_no_sign_of_life_to_alert_and_a_photograph_ends_no_alert():
    story = Story(10).look("eyes_closed", 12, since_life=20)
    assert (story.state.drowsiness.label, story.state.attention.label) == ("asleep", "unresponsive")
    assert "driver_unseen" not in story.state.reasons
    assert story.mark().look("front", 8, since_life=inf).seen("alert") == [3]


def test_behind_sunglasses_the_head_must_move_to_stay_attentive():
    story = Story(10).mark().look("hidden", 31)
    assert story.first("no_sign_of_life") == approx(15, abs=0.2)
    assert story.seen("attention") == ["attentive", "unknown"]
    assert story.readiness.availability.label == "unavailable"
    head = {"basis": GazeBasis.HEAD, "since_life": inf}
    story.look("left", 0.6, **head).mark().look("front", 14, **head)
    assert story.seen("attention")[-1] == "attentive"
    assert story.look("lap", 4, **head).look("front", 2.5, **head).state.alert == 0


@pytest.mark.parametrize(
    ("looks", "availability"),
    [([], "unknown"), ([BLINK], "unknown"), ([GLANCE], "unknown"), ([BLINK, GLANCE], "available")],
)
def test_available_takes_two_kinds_of_activity(looks, availability):
    story = Story(10).repeat(12, *looks, ("front", 3))
    assert story.readiness.availability.label == availability
    assert story.readiness.readiness.label == "ready"


def test_activities_hold_for_thirty_seconds():
    story = Story(10).repeat(1, BLINK, ("front", 1), GLANCE, ("front", 28))
    assert story.readiness.availability.label == "available"
    assert story.look("front", 1).readiness.availability.label == "unknown"


def test_a_photograph_that_swings_and_is_passed_by_a_hand_is_not_available():
    story = Story(10, opening_s=0).mark()
    for name, duration_s in [BLINK, ("front", 1), GLANCE, ("front", 1)] * 3:
        story.look(name, duration_s, since_life=inf)
    assert story.seen("availability") == ["unknown"]


def test_a_blink_is_not_also_a_movement():
    story = Story(10)
    for _ in range(3):
        after_a_sign(after_a_sign(after_a_sign(story, 0.2), 0.2, "eyes_closed"), 4)
    assert story.readiness.availability.label == "unknown"
    assert after_a_sign(story, 1).readiness.availability.label == "available"


def test_an_unset_field_is_no_movement():
    story = Story(10).repeat(1, BLINK).look("front", 5, since_life=0.0)
    assert (story.readiness.readiness.label, story.readiness.availability.label) == (
        "ready",
        "unknown",
    )


@pytest.mark.parametrize("name", ["lap", "eyes_lowered"])
def test_a_head_that_stays_down_is_not_moving(name):
    story = Story(10).look(name, 34).look("eyes_closed", 0.2).look("lap", 1)
    assert story.readiness.availability.label != "available"


@pytest.mark.parametrize(
    ("before", "after", "mode", "counts"),
    [
        (TurnSignal.OFF, TurnSignal.LEFT, ControlMode.MANUAL, True),
        (TurnSignal.OFF, TurnSignal.LEFT, ControlMode.AUTOMATED, False),
        (TurnSignal.LEFT, TurnSignal.LEFT, ControlMode.MANUAL, False),
        (TurnSignal.UNKNOWN, TurnSignal.LEFT, ControlMode.MANUAL, False),
        (TurnSignal.OFF, TurnSignal.UNKNOWN, ControlMode.MANUAL, False),
    ],
)
def test_the_drivers_own_turn_signal_is_an_activity(before, after, mode, counts):
    story = Story(10).repeat(1, BLINK).look("front", 1, context=signal(before, mode))
    story.look("front", 1, context=signal(after, mode))
    assert (story.readiness.availability.label == "available") == counts


@pytest.mark.parametrize(("name", "duration_s"), [("no_face", 0.3), ("eyes_lowered", 3.5)])
def test_earlier_activities_do_not_vouch_for_a_driver_who_is_not_seen(name, duration_s):
    story = Story(10).repeat(1, BLINK, ("front", 1), GLANCE, ("front", 1))
    assert story.readiness.availability.label == "available"
    assert story.look(name, duration_s).readiness.availability.label == "unknown"


def test_one_activity_behind_sunglasses_is_too_few():
    story = Story(10)
    for _ in range(8):
        story.look("left", 0.6, basis=GazeBasis.HEAD).look("hidden", 4)
    assert story.readiness.availability.label == "unavailable"


@pytest.mark.parametrize(("name", "duration_s"), [("left", 0.1), ("eyes_lowered", 1)])
def test_flicker_and_lowered_eyes_are_no_movement(name, duration_s):
    story = Story(10).repeat(1, BLINK, ("front", 1), (name, duration_s), ("front", 1))
    assert story.readiness.availability.label == "unknown"


def test_a_photograph_that_follows_hidden_eyes_is_lifeless_at_once():
    story = Story(10).look("hidden", 6).mark().look("front", 1, since_life=inf)
    assert story.state.attention.label == "unknown"


@pytest.mark.parametrize(("shut_s", "alerts"), [(0.2, [0]), (0.04, [0, 1, 2])])
def test_blinks_that_the_pixels_cannot_confirm_raise_no_alert_but_give_no_ready(shut_s, alerts):
    story = Story(opening_s=0).mark()
    story.speed = 25
    for name, duration_s in 6 * [("front", 4), ("eyes_closed", shut_s)]:
        story.look(name, duration_s, since_life=float("inf"))
    assert story.seen("alert") == alerts and "ready" not in story.seen("readiness")
