"""Drowsiness stays with its driver: through a rest of the warning and a restart, and no longer."""

import pytest

from support.stories import Story


def drowsy(**fields):
    story = Story(10).mark()
    while "drowsy" not in story.seen("drowsiness")[-1:] if story.states else True:
        story.look("front", 2, mouth=0.8, **fields).look("front", 2, mouth=0.05, **fields)
    return story


def successor(story, later_s=2):
    restarted = Story(10, opening_s=0)
    restarted.monitor.recall(story.monitor.memory())
    restarted.t = story.t + later_s
    return restarted.mark()


def test_the_warning_sounds_and_rests_while_the_state_stays():
    story = drowsy()
    assert story.state.alert == 1
    story.mark()
    for _ in range(29):
        story.look("front", 2, mouth=0.8).look("front", 8, mouth=0.05)
    assert (story.seen("alert"), story.seen("drowsiness")) == ([1, 0], ["drowsy"])
    assert story.seen("readiness") == ["not_ready"]
    assert story.look("front", 22).seen("alert") == [1, 0, 1, 0]


def test_a_lost_face_or_a_jump_in_time_does_not_cut_the_warning_short():
    story = drowsy().mark().look("no_face", 8)
    story.t = 10.0
    story.look("front", 4.5)
    assert (story.seen("alert"), story.readiness.readiness.label) == ([1], "not_ready")
    assert story.look("front", 1).state.alert == 0


def test_the_warning_stops_when_the_driver_has_left():
    assert drowsy().look("no_face", 61).state.alert == 0


@pytest.mark.parametrize(
    ("first", "then", "fresh"),
    [(1, 2, True), (1, 1, False), (2, 1, False), (0, 1, False), (1, 0, False)],
)
def test_only_another_occupant_starts_afresh(first, then, fresh):
    story = drowsy(occupant=first).look("front", 6, occupant=first).look("no_face", 3)
    story.look("front", 3, occupant=then)
    assert (story.state.yawns == 0) == (story.readiness.readiness.label == "ready") == fresh


def test_the_next_occupant_settles_and_is_warned_for_themselves():
    story = drowsy(occupant=1).look("front", 6, occupant=1).mark().look("front", 1.5, occupant=2)
    assert "ready" not in story.seen("readiness")
    for _ in range(8):
        story.look("front", 2, mouth=0.8, occupant=2).look("front", 2, mouth=0.05, occupant=2)
    assert story.seen("alert")[:2] == [0, 1]


@pytest.mark.parametrize(("speed", "kept"), [(None, False), (0, False), (25, True)])
def test_a_seat_that_was_empty_for_a_minute_has_a_new_driver_unless_the_car_moved(speed, kept):
    story = drowsy()
    story.speed = speed
    assert bool(story.look("no_face", 61).look("front", 3).state.yawns) == kept


def test_a_restart_keeps_a_drowsy_driver_drowsy_while_it_watches_for_itself():
    story = successor(drowsy()).look("front", 60)
    assert "ready" not in story.seen("readiness")
    assert story.state.drowsiness.label == "drowsy"
    assert story.look("front", 260).readiness.readiness.label == "ready"
    assert story.monitor.memory() is None


def test_a_restart_keeps_an_alert_and_so_does_the_next():
    unheard = successor(Story(10).look("eyes_closed", 3.5))
    story = successor(unheard).look("no_face", 70)
    assert (story.seen("alert"), story.state.reasons[0]) == ([2], "asleep")


def test_a_driver_who_vanishes_during_a_restart_is_missed():
    assert successor(drowsy()).look("no_face", 10).first("driver_unseen")


@pytest.mark.parametrize(("later_s", "holds"), [(59, True), (61, False), (-0.8, True), (-5, False)])
def test_the_memory_of_another_drive_does_not_hold(later_s, holds):
    story = successor(drowsy(), later_s).look("front", 3)
    assert (story.readiness.readiness.label != "ready") == holds


def test_a_restart_keeps_the_count_of_slow_blinks_and_the_level():
    before = Story(10).repeat(8, ("eyes_closed", 1.2), ("front", 5))
    story = successor(before).look("front", 3)
    assert story.state.drowsiness_level == pytest.approx(before.state.drowsiness_level, abs=0.02)
    assert story.look("front", 80).state.drowsiness.label == "drowsy"


def test_a_restart_holds_an_alert_for_what_was_seen_and_lets_that_for_an_empty_seat_lapse():
    story = Story(10).look("lap", 4).look("front", 0.5).look("no_face", 10)
    restarted = successor(story).look("no_face", 70)
    assert restarted.state.reasons[0] == "long_distraction"


def test_the_memory_waits_until_the_monitor_is_on_the_zones_clock():
    story = successor(drowsy())
    story.keep(story.monitor.tick(1_800_000_000 * 10**9))
    assert story.look("front", 8).state.drowsiness.label == "drowsy"


@pytest.mark.parametrize("loss", [None, "frozen"])
def test_a_dead_camera_makes_no_driver_fresh(loss):
    assert drowsy().look(loss, 62).look("front", 5).state.drowsiness.label == "drowsy"


def test_an_inherited_alert_for_sleep_outlasts_an_empty_seat():
    restarted = successor(Story(10).look("eyes_closed", 4))
    assert restarted.look("no_face", 70).state.alert == 2
    restarted = successor(Story(10).look("eyes_closed", 4)).look(None, 1)
    assert restarted.look("no_face", 70).state.alert == 2
