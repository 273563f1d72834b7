"""What the state makes of the body stage's hands and posture."""

import pytest
from pytest import approx

from gaze_dynamics.core.records import Hand, Posture
from gaze_dynamics.eyes.task.parameters import TaskParameters
from gaze_dynamics.eyes.task.stage import TaskClassifier
from support.stories import Story, gaze


def with_tasks(story, *hands):
    """Plays each hand for its duration, with the real task stage beside the monitor."""
    tasks = TaskClassifier(TaskParameters(), None, None)
    for hand, duration_s in hands:

        def context(stamp, hand=hand):
            return tasks.step(gaze(stamp, "front", hand=hand))

        story.look("front", duration_s, hand=hand, context=context)
    return story


def test_a_hand_at_the_head_ends_ready_only_while_it_is_there():
    story = with_tasks(Story().mark(), (Hand.CLEAR, 1), (Hand.AT_HEAD, 1.5), (Hand.CLEAR, 0.1))
    assert story.first("hand_at_head") == approx(1, abs=0.01)
    assert story.seen("readiness") == ["ready", "not_ready", "ready"]
    assert (story.seen("attention"), story.seen("alert")) == (["attentive"], [0])


@pytest.mark.parametrize("call_s", [4, 20])
def test_a_lasting_hand_is_a_task_and_a_distraction_that_warns_once(call_s):
    story = with_tasks(Story().mark(), (Hand.AT_HEAD, call_s), (Hand.CLEAR, 0.2))
    assert story.first("task:hand_at_head") == approx(3, abs=0.15)
    assert story.seen("attention") == ["attentive", "distracted", "attentive"]
    assert story.seen("alert") == [0, 1, 0]
    assert story.readiness.readiness.label == "ready"


def test_a_hand_that_covers_a_yawn_is_no_distraction():
    assert with_tasks(Story().mark(), (Hand.OVER_MOUTH, 5)).seen("attention") == ["attentive"]


def test_a_body_stage_that_stops_ends_ready():
    story = Story().look("front", 1, hand=Hand.CLEAR).mark().look("front", 1)
    assert story.first("no_body_input") == approx(0.3, abs=0.11)
    assert "body" in story.state.missing_inputs
    assert story.look("front", 1, hand=Hand.CLEAR).seen("readiness") == [
        "ready",
        "unknown",
        "ready",
    ]


def test_a_hand_over_the_mouth_neither_hides_nor_splits_a_yawn():
    covered = {"hand": Hand.OVER_MOUTH, "mouth": 0.05}
    story = Story().mark().look("front", 0.5, mouth=0.6).look("front", 1.5, lids=0.9, **covered)
    assert story.look("front", 1.5, mouth=0.6).look("front", 2, mouth=0).state.yawns == 1
    story.look("front", 0.5, lids=0.9, **covered).look("eyes_closed", 2.5, **covered)
    assert story.look("front", 2, mouth=0).state.yawns == 2
    assert story.seen("alert") == [0]


def test_a_chin_on_a_hand_is_no_yawn_and_excuses_no_sleep():
    story = Story().look("front", 3, lids=1, hand=Hand.OVER_MOUTH).mark()
    story.look("eyes_closed", 2, hand=Hand.OVER_MOUTH)
    assert (story.first("microsleep"), story.state.yawns) == (approx(1, abs=0.05), 0)


@pytest.mark.parametrize("posture", [Posture.TURNED_AWAY, Posture.LEANING, Posture.SLUMPED])
def test_a_driver_out_of_position_is_looking_away_and_has_not_left(posture):
    story = Story().mark().look("no_face", 7, posture=posture)
    assert story.first("long_distraction") == approx(3, abs=0.05)
    assert story.seen("alert") == [0, 1, 3] and story.first("no_driver") is None
    assert story.seen("attention")[-2:] == ["distracted", "unresponsive"]
    assert story.readiness.readiness.label == "unknown" and posture.label in story.state.reasons


@pytest.mark.parametrize(
    ("posture", "reason"),
    [(Posture.EMPTY_SEAT, "no_driver"), (Posture.LENS_BLOCKED, "lens_blocked")],
)
def test_an_empty_seat_and_a_blocked_lens_are_told_apart(posture, reason):
    story = Story().mark().look("no_face", 10, posture=posture)
    assert set(story.state.reasons) & {"no_driver", "lens_blocked"} == {reason}
    assert story.first("driver_unseen") == approx(9, abs=0.05)


@pytest.mark.parametrize("opening_s", [0, 4])
def test_a_coat_on_the_seat_of_a_parked_car_does_not_alert_for_ever(opening_s):
    story = Story(10, opening_s=opening_s).look("no_face", 61, posture=Posture.SLUMPED)
    assert story.mark().look("no_face", 20, posture=Posture.SLUMPED).seen("alert") == [0]


def test_a_blocked_lens_does_not_wipe_out_drowsiness():
    story = Story(10, opening_s=12).repeat(4, ("eyes_closed", 0.9), ("front", 3))
    story.look("no_face", 70, posture=Posture.LENS_BLOCKED).look("front", 3)
    assert story.state.drowsiness.label == "drowsy"
