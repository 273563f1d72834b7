"""The edges of the alert: what raises it, what holds it, and what must not end it."""

from math import isnan

import pytest
from pytest import approx

from gaze_dynamics.core.records import ControlMode, FrontStatus, GazeBasis, ZoneReason
from gaze_dynamics.core.stamps import nanoseconds
from support.stories import Story, gaze


def test_only_a_disputed_front_keeps_a_stare_from_escalating():
    assert Story(10).look("lap", 8, front=FrontStatus.PROVISIONAL).state.alert == 3
    assert Story(10).look("lap", 8, front=FrontStatus.DISPUTED).state.alert == 1


def test_each_look_away_has_its_own_three_seconds_to_answer():
    story = Story(10).look("lap", 4).look("front", 3).mark().look("lap", 7)
    assert story.first("unresponsive") == approx(6, abs=0.2)


def test_a_new_look_away_under_a_standing_warning_escalates_after_three_seconds():
    story = Story(10).repeat(5, ("lap", 2.5), ("front", 0.5)).mark().look("lap", 4)
    assert story.first("unresponsive") == approx(3.3, abs=0.2)


def test_the_choice_for_automation_leaves_manual_driving_alone():
    story = Story(10, alert_under_automation=False)
    story.speed, story.mode = 25, ControlMode.MANUAL
    assert story.look("lap", 4).state.alert == 1


def test_looks_at_the_lap_that_only_repeat_neither_alert_nor_escalate():
    story = Story(10, long_glance_s=9).repeat(3, ("lap", 0.7), ("front", 3)).mark().look("lap", 5)
    assert "repeated_lap_looks" in story.state.reasons
    assert story.seen("alert") == [0]


@pytest.mark.parametrize(
    "after", [[("hidden", 5), ("front", 0.5)], [("front", 1.9), ("hidden", 3)]]
)
def test_a_sleep_alert_takes_two_seconds_of_open_eyes_to_end(after):
    assert Story(10).look("eyes_closed", 1.5).mark().repeat(1, *after).seen("alert") == [2]


def test_an_unresponsive_sleeper_stays_so_behind_sunglasses_and_a_starer_does_not():
    story = Story(10).look("eyes_closed", 7).mark().look("hidden", 5)
    assert (story.seen("alert"), story.state.reasons[:2]) == ([3], ("unresponsive", "asleep"))
    assert "microsleep" not in story.state.reasons
    assert Story(10).look("lap", 7).look("hidden", 3).state.alert == 0


def test_eyes_that_were_visible_before_they_dropped_must_open_to_end_the_alert():
    story = Story(10).look("eyes_lowered", 0.6).look("no_face", 3).mark().look("hidden", 4)
    assert story.seen("alert") == [2]
    story = Story(10).look("hidden", 1).look("eyes_lowered", 4).mark().look("hidden", 4)
    assert story.seen("alert") == [2]


def test_a_freeze_brings_back_only_an_alert_that_has_just_ended():
    story = Story(10).look("eyes_closed", 4).look("front", 6.5).look("frozen", 1)
    assert story.state.alert == 2
    assert story.look("no_face", 70).state.alert == 2
    assert Story(10).look("eyes_closed", 4).look("front", 8).look("frozen", 1).state.alert == 0


def test_a_later_finding_does_not_hide_from_a_freeze_the_alert_that_ended():
    story = Story(10).look("lap", 4).look("front", 2.5)
    assert story.repeat(1, ("eyes_closed", 0.7), ("front", 2.5), ("frozen", 1)).state.alert == 1


def test_a_closure_that_a_yawn_excused_counts_in_full_once_it_outlasts_the_yawn():
    story = Story(10).look("eyes_closed", 1, mouth=0.8).mark().look("eyes_closed", 2.5, mouth=0.1)
    assert story.first("asleep") == approx(2, abs=0.2)


def test_long_open_eyes_earn_no_credit_against_later_closures():
    story = Story(30).look("eyes_closed", 0.2, lids=0.0).look("front", 10, lids=1.0).mark()
    for _ in range(6):
        story.look("eyes_closed", 0.4, lids=0.0).look("front", 0.1, lids=0.8)
    assert story.first("microsleep") < 2.2


def test_the_buffer_refills_late_and_only_to_its_size():
    story = Story(60).look("lap", 1).look("front", 0.54)
    assert story.state.attention_buffer == approx(1.4, abs=0.03)
    assert story.look("front", 0.67).look("lap", 1.04).state.attention_buffer == approx(1, abs=0.03)


def test_an_empty_buffer_counts_until_it_is_half_full():
    story = Story(30).look("lap", 2.2).look("front", 0.4).look("lap", 0.1).mark().look("front", 0.7)
    assert story.seen("attention") == ["distracted"]
    assert story.look("front", 0.4).state.attention.label == "attentive"


def test_a_closure_beyond_a_blink_drains_the_buffer():
    assert Story(30).look("eyes_closed", 0.4).state.attention_buffer == 2
    assert Story(30).look("eyes_closed", 1.58).state.attention_buffer == approx(1, abs=0.1)
    assert Story(30).look("eyes_closed", 4).state.attention_buffer == 0


def test_a_wide_glimpse_does_not_end_a_microsleep_that_glare_had_mostly_hidden():
    story = Story(30).look("eyes_closed", 0.4).look("hidden", 0.4).look("eyes_closed", 0.3)
    story.look("front", 0.14, lids=0.9).mark().look("eyes_closed", 2.2)
    assert story.first("asleep") == approx(1.8, abs=0.2)


def test_lowered_eyes_after_a_blink_keep_it_from_being_forgotten():
    story = Story(30).look("eyes_closed", 0.4).look("eyes_lowered", 1.5).mark()
    assert story.look("eyes_closed", 1).first("microsleep") == approx(0.6, abs=0.1)


def test_open_eyes_end_a_spell_of_lowered_eyes_wherever_they_look():
    story = Story(10).mark().repeat(1, ("eyes_lowered", 2), ("lap", 0.5), ("eyes_lowered", 2))
    assert story.first("eyes_lowered_long") is None


def test_lowered_eyes_that_grow_unresponsive_alert_under_automation_too():
    story = Story(10, alert_under_automation=False)
    story.speed, story.mode = 2, ControlMode.AUTOMATED
    story.look("eyes_lowered", 7)
    story.speed = 25
    assert story.look("eyes_lowered", 1).mark().look("hidden", 4).seen("alert") == [3]


def test_shut_eyes_between_lowered_ones_are_not_ready():
    story = Story(10).look("eyes_lowered", 0.6).mark().look("eyes_closed", 0.3)
    assert all("eyes_lowered" in state.reasons for state in story.states)


def test_shut_eyes_count_toward_lowered_ones_that_follow():
    story = Story(10).mark().look("eyes_closed", 0.4).look("eyes_lowered", 4)
    assert story.first("eyes_lowered_long") == approx(3, abs=0.11)


def test_a_long_closure_restarts_the_time_on_the_road_that_ends_an_alert():
    story = Story(10).look("lap", 4).look("front", 1.8).look("eyes_closed", 0.7).mark()
    assert story.look("front", 1.7).seen("alert") == [1]


def test_a_longer_time_to_restart_the_sum_can_still_be_reached():
    story = Story(10, time_sharing_reset_s=5).look("lap", 2).look("front", 4.5)
    assert story.state.time_sharing == approx(2, abs=0.11)
    assert story.look("front", 1).state.time_sharing == 0


def test_a_gap_between_zones_is_no_time_on_the_road_even_without_ticks():
    story = Story(10).look("lap", 4).look("front", 0.5).mark()
    story.keep(story.monitor.step(gaze(nanoseconds(story.t + 3), "front")))
    story.keep(story.monitor.tick(nanoseconds(story.t + 3.01)))
    assert (story.state.alert, story.readiness.readiness.label) == (1, "not_ready")


def test_a_change_is_stamped_with_its_zone():
    story = Story(10).mark()
    story.keep(story.monitor.step(gaze(nanoseconds(story.t + 0.05), "no_face")))
    assert story.state.stamp == nanoseconds(story.t + 0.05)


def test_a_tick_that_jumps_back_ends_readiness():
    story = Story(10).mark()
    story.keep(story.monitor.tick(nanoseconds(10)))
    assert (story.readiness.stamp, story.readiness.readiness.label) == (nanoseconds(10), "unknown")


def test_readiness_begins_only_with_visible_eyes_on_the_road():
    story = Story(30).look("no_face", 0.1).mark().look("left", 0.8)
    assert "ready" not in story.seen("readiness")
    story = Story(30).look("no_face", 0.04).mark().look("hidden", 0.1)
    assert "ready" not in story.seen("readiness")


def test_a_sleeper_whose_face_is_back_is_judged_by_their_eyes():
    story = Story(10).look("eyes_closed", 2).look("hidden", 1).look("eyes_closed", 0.1)
    assert story.state.drowsiness.label == "microsleep"


def test_the_times_are_given_only_while_the_driver_is_seen():
    story = Story(10).look("lap", 1).look("eyes_closed", 0.8)
    assert (story.state.off_road_time, story.state.eyes_closed_time) == approx((1.7, 0.7), abs=0.15)
    state = story.look("no_face", 0.2).state
    times = state.attention_buffer, state.off_road_time, state.time_sharing, state.eyes_closed_time
    assert all(map(isnan, times))


def test_a_long_good_view_excuses_no_long_loss():
    story = Story(10, opening_s=60).look("no_face", 1.5).mark().look("front", 1.5)
    assert "ready" not in story.seen("readiness")
    story = Story(10, opening_s=60).look("no_face", 0.8).mark().look("front", 0.5)
    assert "ready" not in story.seen("readiness")


def test_degraded_sensing_lasts_until_the_eyes_have_settled():
    story = Story(10).look("hidden", 7).mark().look("front", 1.5)
    assert all("degraded" in state.reasons for state in story.states)


def test_a_closure_that_begins_in_a_yawn_is_no_slow_blink():
    story = Story(10, opening_s=12).look("eyes_closed", 0.3, mouth=0.8).look("eyes_closed", 0.6)
    assert story.look("front", 1).state.drowsiness_level == 0


def test_a_driver_whose_front_is_being_learned_is_not_attentive():
    assert Story(10).look("learning_front", 0.5).state.attention.label == "unknown"


def test_a_look_away_is_not_ready_even_before_the_eyes_have_settled():
    assert Story(10, opening_s=0).look("lap", 1).readiness.readiness.label == "not_ready"


@pytest.mark.parametrize(
    ("name", "duration_s", "time_s"),
    [("eyes_closed", 0.8, 3.91), ("eyes_lowered", 3.5, 15), ("lap", 7, 15)],
)
def test_the_time_to_take_over_follows_the_gravest_reason(name, duration_s, time_s):
    assert Story(10).look(name, duration_s).readiness.takeover_time == time_s


def test_sums_hold_at_a_high_rate_and_after_a_restart_of_the_sum():
    story = Story(120).look("lap", 2.5).look("front", 25).mark()
    story.repeat(8, ("center_stack", 1.5), ("front", 0.5))
    assert story.first("short_distraction") == approx(13, abs=0.2)


def test_a_mouth_that_only_opened_excuses_no_later_closure():
    story = Story(10).look("front", 2, mouth=0.8).look("front", 3, mouth=0.1).mark()
    assert story.look("eyes_closed", 2, mouth=0.35).first("microsleep") == approx(1, abs=0.11)
    story = Story(10).look("front", 0.5, mouth=0.8).look("front", 0.3, mouth=0.1).mark()
    assert story.look("eyes_closed", 2, mouth=0.1).first("microsleep") == approx(1, abs=0.11)


@pytest.mark.parametrize(
    ("looks", "level"),
    [
        # Hidden eyes excuse only an alert that began behind them, and with no shut eyes seen.
        ([("eyes_lowered", 4), ("hidden", 1.8), ("no_face", 1), ("eyes_lowered", 0.5)], 2),
        ([("hidden", 3), ("eyes_lowered", 1), ("eyes_closed", 0.4), ("eyes_lowered", 3)], 2),
        ([("eyes_closed", 7)], 3),
    ],
)
def test_hidden_eyes_lower_no_alert_for_sleep(looks, level):
    story = Story(10).repeat(1, *looks).mark().look("hidden", 4)
    assert story.seen("alert") == [level]


def test_time_on_the_road_before_a_loss_does_not_count_toward_ending_an_alert():
    story = Story(10).look("lap", 3.5).repeat(1, ("front", 1.5), ("no_face", 1), ("front", 1))
    assert story.state.alert == 1


def test_a_long_drive_is_no_credit_against_a_loss():
    story = Story(10).repeat(1, ("hidden", 4), ("front", 14), ("hidden", 4)).mark().look("front", 1)
    assert "ready" not in story.seen("readiness")


def test_hidden_eyes_are_told_again_after_a_jump_in_time():
    story = Story(10, opening_s=30).look("hidden", 20)
    story.t -= 100
    assert story.mark().look("hidden", 10).state.alert == 1


@pytest.mark.parametrize("between", [[("front", 3)], [("front", 1.6), ("center_stack", 0.3)] * 17])
def test_old_checks_at_a_junction_excuse_no_later_ones(between):
    story = Story(10)
    story.speed = 3
    story.repeat(4, ("left", 1.5), ("front", 1))
    story.speed = 25
    assert (
        story.repeat(1, *between)
        .repeat(6, ("left", 1.5), ("front", 0.5))
        .repeat(1, ("left", 1.2))
        .state.alert
        == 1
    )


def test_hidden_eyes_do_not_take_the_place_of_a_driver_who_is_still_unseen():
    story = Story(10)
    story.speed = 25
    story.repeat(2, ("no_input", 7), ("front", 0.7)).look("no_face", 0.2).mark().look("hidden", 1.5)
    assert story.state.alert == 2


@pytest.mark.parametrize(
    ("looks", "level"),
    [
        (
            [
                ("eyes_closed", 0.7),
                ("front", 7),
                *[("eyes_closed", 2.2), ("front", 0.7)] * 2,
                ("front", 3.3),
            ],
            2,
        ),
        ([("right_windshield", 7), ("front", 2.2)], 1),
    ],
)
def test_a_freeze_keeps_the_alert_that_it_seemed_to_end(looks, level):
    story = Story(10).repeat(1, *looks).mark().look("frozen", 4)
    assert {state.alert for state in story.states if "frozen_camera" in state.reasons} == {level}


def test_hidden_eyes_after_sleep_keep_an_earlier_unresponsive():
    story = Story(10).repeat(1, ("center_stack", 7), ("front", 0.7), ("eyes_closed", 4))
    assert story.mark().look("hidden", 4).seen("alert") == [3]


def test_a_closure_counts_through_a_flicker_into_lowered_eyes():
    story = Story(10).mark().repeat(1, ("eyes_closed", 0.7), ("front", 0.2), ("eyes_lowered", 1))
    assert story.first("microsleep") == approx(1, abs=0.05)


def test_lowered_eyes_toward_the_lap_are_a_look_at_the_lap():
    assert "looking_at_lap" in Story(10).look("eyes_lowered", 0.8).state.reasons


@pytest.mark.parametrize(("opening", "is_slow"), [(0.3, True), (0.7, False)])
def test_until_the_usual_opening_is_known_lids_are_low_under_a_half(opening, is_slow):
    story = Story(10, opening_s=12).look("eyes_closed", 0.1).look("front", 0.6, lids=opening)
    assert (story.look("front", 1, lids=1).state.drowsiness_level > 0) == is_slow


def test_lids_that_open_for_one_frame_do_not_end_a_closure():
    story = Story(10).mark()
    for _ in range(3):
        story.look("eyes_closed", 0.6).look("front", 0.1, lids=0.9, mouth=0.6)
    assert story.first("microsleep")


def test_eyes_that_were_hidden_before_an_absence_do_not_lower_its_alert():
    story = Story(10)
    story.speed = 25
    story.repeat(1, ("hidden", 2.2), ("no_face", 8), ("no_input", 7), ("front", 0.7))
    assert story.look("no_face", 0.2).mark().look("hidden", 1.5).seen("alert") == [2]


def test_hidden_eyes_are_timed_afresh_after_an_absence():
    story = Story(10).repeat(1, ("hidden", 2.2), ("no_face", 12), ("hidden", 1))
    assert "driver_unseen" in story.state.reasons and "eyes_hidden" not in story.state.reasons


def test_lowered_eyes_are_never_on_the_road():
    story = Story(10).look("front", 1, reason=ZoneReason.EYES_LOWERED, basis=GazeBasis.HEAD)
    assert story.state.off_road_time == approx(0.9, abs=0.15)
