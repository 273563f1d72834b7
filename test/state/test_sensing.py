from math import nan

import pytest
from pytest import approx

from support.stories import Story

LOSSES = "no_face", "no_input", "frozen", None


def driving(speed=25, **parameters):
    story = Story(10, opening_s=0, **parameters)
    story.speed = speed
    return story.look("front", 4).mark()


@pytest.mark.parametrize("loss", LOSSES)
def test_a_driver_who_vanishes_from_a_moving_car_alerts_until_they_are_back(loss):
    story = driving().look(loss, 200)
    assert story.first("driver_unseen") == approx(9.2, abs=0.3)
    assert story.first("driver_unseen_long") == approx(15.2, abs=0.3)
    assert story.look("front", 1.5).seen("alert") == [0, 1, 2]
    assert story.look("front", 1).state.alert == 0


def test_glimpses_of_a_face_put_the_alert_off_no_longer():
    story = driving().repeat(8, ("no_face", 1), ("front", 0.2))
    assert story.first("driver_unseen") == approx(9, abs=0.2)


def test_a_driver_who_is_seen_only_now_and_then_alerts():
    story = driving().repeat(3, ("no_face", 8), ("front", 1.5))
    assert story.seen("alert") == [0, 1, 2]


def test_a_motionless_face_has_not_left():
    assert driving(None).look("front", 100, since_life=20.0).seen("alert") == [0, 1]


def test_separate_losses_do_not_add_up():
    assert driving().repeat(5, ("no_face", 5), ("front", 6)).seen("alert") == [0]


def test_a_face_without_a_front_is_not_gone():
    story = driving().look("eyes_closed", 0.7).look("learning_front", 8)
    assert story.seen("alert") == [0]


@pytest.mark.parametrize("loss", ["no_face", "no_input", None])
@pytest.mark.parametrize(
    ("before", "reason", "after_s"),
    [
        ("eyes_closed", "asleep", 3),
        ("eyes_lowered", "eyes_lowered_long", 3),
        ("lap", "long_distraction", 3),
    ],
)
def test_what_was_under_way_counts_on(before, loss, reason, after_s):
    story = driving().look(before, 0.8).look(loss, 7)
    assert story.first(reason) == approx(after_s + 0.2, abs=0.3)
    assert story.first("unresponsive") == approx(6.2, abs=0.3)


def test_a_turn_to_the_rear_seat_counts_on():
    story = driving().look("right_shoulder", 0.5).look("no_face", 5)
    assert story.first("long_distraction") == approx(4, abs=0.2)


@pytest.mark.parametrize(
    "looks",
    [
        [("left", 1), ("no_input", 7)],
        [("eyes_closed", 0.4), ("no_face", 7)],
        [("eyes_closed", 0.7), ("frozen", 7)],
        [("lap", 1), ("frozen", 7)],
        [("eyes_closed", 0.7), ("hidden", 0.8), ("no_face", 6)],
    ],
)
def test_a_check_a_blink_and_a_frozen_picture_do_not_count_on(looks):
    assert driving().repeat(1, *looks).seen("alert") == [0]


@pytest.mark.parametrize("speed", [None, nan])
@pytest.mark.parametrize(("before", "levels"), [("front", [0, 1, 0]), ("lap", [0, 1, 3, 0])])
def test_with_no_speed_the_alert_stops_after_a_minute(speed, before, levels):
    story = driving(speed).look(before, 1).look("no_face", 59)
    assert story.state.alert
    assert story.look("no_face", 200).seen("alert") == levels
    assert story.state.reasons == ("no_driver", "no_face", "degraded")
    story.mark().look("front", 3).look("no_face", 10)
    assert story.seen("alert") == [0, 1]
    assert "ready" in story.seen("readiness")


def test_an_alert_for_what_was_seen_outlasts_that_minute():
    story = driving(None).look("eyes_closed", 1.5).look("no_face", 100)
    assert story.seen("alert") == [0, 2, 3, 2]
    assert "microsleep" in story.state.reasons


@pytest.mark.parametrize(("speed", "alert"), [(None, 2), (nan, 2), (0.5, 2), (-0.5, 2), (0.2, 0)])
def test_a_car_that_moved_must_be_known_to_stand_before_the_alert_stops(speed, alert):
    story = driving().look("no_face", 20)
    story.speed = speed
    assert story.look("no_face", 39).state.alert == 2
    assert story.look("no_face", 2).state.alert == alert


@pytest.mark.parametrize(("speed", "levels"), [(None, [0]), (0, [0]), (25, [0, 1, 2])])
def test_before_a_driver_was_seen_only_a_moving_car_alerts(speed, levels):
    story = Story(10, opening_s=0).mark()
    story.speed = speed
    assert story.look("no_face", 100).seen("alert") == levels


def test_leaving_a_car_that_is_known_to_stand_alerts_nobody():
    assert driving(0).look("left", 2).look("no_face", 100).seen("alert") == [0]


def test_hidden_eyes_are_told_within_ten_seconds_and_then_left_in_peace():
    story = driving().look("hidden", 13.5)
    assert story.first("eyes_hidden") == approx(9, abs=0.2)
    assert (story.state.alert, story.readiness.readiness.label) == (1, "unknown")
    assert story.look("hidden", 299).seen("alert") == [0, 1, 0]
    assert "eyes_hidden" in story.state.reasons
    assert story.look("hidden", 2).state.alert == 1


def test_glimpses_of_the_eyes_and_lost_frames_hide_no_lens():
    story = driving().repeat(8, ("hidden", 1), ("no_face", 0.3), ("front", 0.1))
    assert story.first("eyes_hidden") < 11


def test_separate_glares_do_not_add_up():
    assert driving().repeat(5, ("hidden", 5), ("front", 5.2)).seen("alert") == [0]


def test_nobody_is_ready_while_told_of_hidden_eyes():
    story = driving().look("hidden", 9.5).mark().look("front", 4)
    assert (story.seen("alert"), story.seen("readiness")) == ([1], ["unknown"])
    assert story.look("front", 1).readiness.readiness.label == "ready"


def test_a_camera_that_starts_late_alerts_only_until_it_starts():
    story = Story(10, opening_s=0)
    story.speed = 25
    assert story.look("no_input", 20).state.alert == 2
    assert story.look("front", 0.2).state.alert == 0


@pytest.mark.parametrize(
    ("look", "look_s", "speed", "loss", "alert"),
    [
        ("lap", 3.5, 0, "no_face", 0),
        ("lap", 3.5, 0, "no_input", 1),
        ("lap", 3.5, None, "no_face", 3),
        ("lap", 7, 0, "no_face", 3),
        ("eyes_closed", 1.5, 0, "no_face", 2),
    ],
)
def test_an_empty_seat_in_a_standing_car_ends_only_a_distraction(look, look_s, speed, loss, alert):
    story = driving().look(look, look_s)
    story.speed = speed
    assert story.look(loss, 55).state.alert
    assert story.look(loss, 10).state.alert == alert
