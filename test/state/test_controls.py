import pytest

from gaze_dynamics.core.records import Belt, ControlMode, Grip, ReadyBasis
from support.stories import Story

ON, OFF = {"grip": Grip.HANDS_ON}, {"grip": Grip.HANDS_OFF}


def in_sunglasses(controls=OFF, **parameters):
    story = Story(opening_s=0, **{"ready_without_eyes": True} | parameters)
    story.speed, story.mode, story.controls = 25, ControlMode.AUTOMATED, controls
    return story.look("hidden", 10).mark()


def hold(story, controls, duration_s, look="hidden", **fields):
    story.controls = controls
    return story.look(look, duration_s, **fields)


@pytest.mark.parametrize(
    ("controls", "availability"),
    [
        (ON, "available"),
        ({"accelerator": 0.2}, "available"),
        ({"brake": 1.0}, "available"),
        (OFF | {"accelerator": 0.01, "brake": 0.0}, "unknown"),
    ],
)
def test_the_wheel_or_a_pedal_is_one_of_the_two_activities(controls, availability):
    story = Story()
    story.speed = 25
    assert hold(story, controls, 1, "front").readiness.availability.label == "unknown"
    story.repeat(1, ("eyes_closed", 0.2), ("front", 1))
    assert story.readiness.availability.label == availability


def test_an_open_belt_ends_availability_until_it_is_seen_to_shut():
    story = Story()
    story.speed = 25
    hold(story, ON | {"belt": Belt.FASTENED}, 0.2, "eyes_closed").look("front", 1).mark()
    hold(story, ON | {"belt": Belt.OPEN}, 1, "front")
    assert hold(story, {}, 2, "front").readiness.reasons == ("belt_open",)
    hold(story, ON | {"belt": Belt.FASTENED}, 1, "front")
    assert story.seen("availability")[-2:] == ["unavailable", "available"]
    assert story.seen("readiness")[-2:] == ["not_ready", "ready"]


def test_taking_the_wheel_on_request_makes_a_driver_in_sunglasses_ready_with_a_longer_bound():
    story = in_sunglasses().request().look("hidden", 1)
    assert story.seen("readiness") == ["unknown"]
    answer, seen = hold(story, ON, 0.5).readiness, Story().readiness
    assert (answer.readiness.label, answer.basis) == ("ready", ReadyBasis.HEAD_AND_HANDS)
    assert answer.takeover_time_p95 == seen.takeover_time_p95 + 5
    assert (story.state.alert, story.state.drowsiness.label) == (0, "unknown")
    assert seen.basis == ReadyBasis.EYES


@pytest.mark.parametrize(
    "play",
    [
        lambda: hold(in_sunglasses(ready_without_eyes=False).request().look("hidden", 1), ON, 2),
        lambda: hold(in_sunglasses(), ON, 2),
        lambda: in_sunglasses(ON).request().look("hidden", 3),
        lambda: hold(hold(in_sunglasses(ON).request(), OFF, 0.4), ON, 2),
        lambda: hold(in_sunglasses({}).request().look("hidden", 1), ON, 2),
        lambda: hold(hold(in_sunglasses().request().look("hidden", 1), ON, 0.2), OFF, 2),
        lambda: hold(in_sunglasses().request().look("eyes_lowered", 1), ON, 2, "eyes_lowered"),
        lambda: hold(in_sunglasses().request().look("hidden", 1), ON, 2, "no_face"),
        lambda: hold(in_sunglasses().request().look("hidden", 1), ON | {"belt": Belt.OPEN}, 2),
        lambda: hold(in_sunglasses().request().look("hidden", 1).request(active=False), ON, 2),
    ],
    ids=[
        "by default",
        "no request",
        "a resting hand",
        "a resting hand that flickers",
        "a signal that only now arrives",
        "a brush",
        "head down",
        "no face",
        "belt open",
        "withdrawn",
    ],
)
def test_nothing_less_does(play):
    assert "ready" not in play().seen("readiness")


@pytest.mark.parametrize("lapse", ["lets go", "the bus dies", "keeps still"])
def test_readiness_by_the_hands_lapses(lapse):
    story = hold(in_sunglasses().request().look("hidden", 1), ON, 1)
    if lapse == "the bus dies":
        story.speed = None
    hold(story, OFF if lapse == "lets go" else ON, 16 if lapse == "keeps still" else 1.5)
    assert story.seen("readiness") == ["unknown", "ready", "unknown"]


def test_a_hand_that_came_to_the_wheel_while_the_vehicle_was_silent_may_be_resting():
    story = in_sunglasses()
    story.speed = None
    story.look("hidden", 2).request().speed = 25
    assert "ready" not in hold(story, ON, 1).seen("readiness")
