from math import isnan, nan

import numpy as np
import pytest
from pytest import approx

from gaze_dynamics.core.records import (
    ControlMode,
    Grip,
    Posture,
    Progress,
    Sector,
    Surroundings,
    TakeoverRequest,
    Zone,
)
from support.stories import RATES, Story


def automated(rate=30, **parameters):
    story = Story(rate, **parameters)
    story.speed, story.mode, story.controls = 25, ControlMode.AUTOMATED, {"grip": Grip.HANDS_OFF}
    return story.look("front", 2)


def take_control(story, look="front"):
    story.mode = ControlMode.MANUAL
    return story.look(look, 1)


def ended(story):
    return [response for response in story.responses if response.ended]


def steps(story):
    return list(dict.fromkeys(response.progress.label for response in story.responses))


@pytest.mark.parametrize("rate", RATES)
def test_each_step_of_a_takeover_is_timed_from_the_request(rate):
    story = automated(rate).look("lap", 4).request(10)
    story.repeat(1, ("lap", 1.2), ("front", 0.8), ("left", 0.6), ("front", 0.5))
    story.controls = {"grip": Grip.HANDS_ON}
    (last,) = ended(take_control(story.look("front", 1.4)))
    times = last.first_road_glance, last.first_mirror_glance, last.hands_on, last.elapsed
    assert times == approx((1.2, 2.0, 3.1, 4.5), abs=1e-3)
    assert (last.condition, last.time_budget) == ("distracted", 10)
    assert " ".join(steps(story)) == "requested looked_at_road looked_at_mirror hands_on in_control"
    assert story.responses[-1] is last


def test_what_the_driver_was_already_doing_took_no_time():
    story = automated()
    story.controls = {"grip": Grip.HANDS_ON}
    (last,) = ended(take_control(story.look("front", 1).request().look("front", 1)))
    assert (last.condition, last.first_road_glance, last.hands_on) == ("attentive", 0, 0)
    assert isnan(last.first_mirror_glance) and isnan(last.time_budget)


def test_a_flicker_is_no_look_at_the_road():
    story = automated().look("lap", 1).request()
    story.repeat(1, ("lap", 1), ("front", 0.1), ("lap", 0.9), ("front", 1))
    assert story.responses[-1].first_road_glance == approx(2, abs=1e-3)


def test_a_look_at_the_vehicle_that_look_next_names_is_a_step():
    gaps = np.full(len(Sector), np.inf, np.float32)
    gaps[Sector.BEHIND_RIGHT] = 20

    def traffic(stamp):
        return [Surroundings(stamp=stamp, gaps=gaps)]

    story = automated().look("front", 1, context=traffic).request()
    for zone in ("left", "front", "right"):
        story.look(zone, 1, context=traffic)
    last = story.responses[-1]
    assert (last.progress, last.vehicle_zone) == (Progress.LOOKED_AT_VEHICLE, Zone.RIGHT)
    assert (last.first_mirror_glance, last.first_vehicle_glance) == approx((0, 2), abs=1e-3)


@pytest.mark.parametrize(("budget_s", "due_s"), [(4, 4), (nan, 10), (0, 10), (-1, 0)])
def test_a_driver_is_late_after_the_budget_or_else_their_bound(budget_s, due_s):
    story = automated().request(budget_s).look("front", 12)
    late = next(r for r in story.responses if r.progress == Progress.NO_RESPONSE)
    assert late.elapsed == approx(due_s, abs=0.05) and not ended(story)
    (last,) = ended(take_control(story))
    assert (last.progress, last.elapsed) == (Progress.IN_CONTROL, approx(12))


def test_a_withdrawn_request_lasted_as_long_as_it_stood():
    story = automated().request().look("front", 3).request(active=False).look("front", 1)
    (last,) = ended(take_control(story))
    assert (last.progress, last.elapsed) == (Progress.LOOKED_AT_ROAD, approx(3))


def test_a_withdrawal_may_overtake_the_report_of_manual_control():
    story = automated().request().look("front", 3).request(active=False).look("front", 0.1)
    (last,) = ended(take_control(story))
    assert (last.progress, last.elapsed) == (Progress.IN_CONTROL, approx(3.1))


def test_repeats_of_a_request_are_one_takeover_even_after_it_has_ended():
    story = automated().request(8).look("front", 1).request(7).look("front", 1)
    (last,) = ended(take_control(story).request(5).look("front", 1))
    assert (last.elapsed, last.time_budget) == (approx(2), 8)


def test_a_new_request_right_after_a_withdrawal_loses_neither():
    story = automated().request().look("front", 1).request(active=False).look("front", 0.1)
    take_control(story.request().look("front", 2))
    assert [response.elapsed for response in ended(story)] == approx([1, 2])


def test_automation_that_gives_up_on_a_sleeper_is_no_takeover():
    story = automated().look("eyes_closed", 4).request(5).look("eyes_closed", 6)
    (last,) = take_control(story, "eyes_closed").monitor.finish()
    assert (last.condition, last.progress) == ("asleep", Progress.NO_RESPONSE)
    assert last.elapsed == approx(7, abs=0.05)


def test_a_request_to_an_unseen_driver_has_no_condition():
    assert automated().look("no_face", 1).request().look("front", 1).responses[0].condition == (
        "unknown"
    )


@pytest.mark.parametrize("jump_s", [-50.01, 9000])
def test_a_request_that_comes_with_a_jump_in_time_is_timed_on_the_new_clock(jump_s):
    story = automated(10)
    story.t += jump_s
    requested_s, request = story.t, TakeoverRequest(stamp=round(story.t * 1e9), active=True)
    story.look("front", 3, context=lambda _: [request])
    (last,) = ended(take_control(story))
    assert (last.requested / 1e9, last.elapsed) == approx((requested_s, 3))


@pytest.mark.parametrize("jump_s", [-50, 9000])
def test_a_jump_in_time_ends_the_takeover_where_it_stood(jump_s):
    story = automated().request().look("front", 2)
    story.t += jump_s
    (last,) = ended(take_control(story))
    assert last.progress != Progress.IN_CONTROL and last.elapsed == approx(2, abs=0.05)


def test_a_request_that_is_never_withdrawn_ends_after_five_minutes():
    (last,) = ended(automated(10).request().look("front", 310))
    assert (last.progress, last.elapsed) == (Progress.NO_RESPONSE, 300)


@pytest.mark.parametrize(
    ("look", "duration_s", "fields"),
    [("eyes_lowered", 4, {}), ("lap", 7, {}), ("no_face", 4, {"posture": Posture.SLUMPED})],
)
def test_a_driver_who_may_have_collapsed_is_in_control_only_once_they_look_up(
    look, duration_s, fields
):
    story = automated(10).request().look(look, duration_s, **fields)
    story.mode = ControlMode.MANUAL
    assert not ended(story.look(look, 2, **fields))
    (last,) = ended(story.look("front", 1))
    assert (last.progress, last.elapsed) == (Progress.IN_CONTROL, approx(duration_s + 2, abs=0.35))


def test_a_driver_who_has_just_woken_is_listed_under_the_condition_whose_bound_they_have():
    story = automated(10).look("eyes_closed", 1.5).look("front", 5)
    assert (story.readiness.readiness.label, story.readiness.takeover_time_p95) == ("ready", 15)
    last = story.request().look("front", 12).responses[-1]
    assert (last.condition, last.progress) == ("drowsy", Progress.LOOKED_AT_ROAD)


def test_a_look_that_ends_as_the_request_comes_is_no_response_to_it():
    story = automated(10).request().look("lap", 2).look("front", 1)
    assert story.responses[-1].first_road_glance == approx(2)


def test_a_request_that_comes_too_late_is_urgent_and_not_unlimited():
    assert 0 < automated(10).request(-2).look("front", 1).responses[-1].time_budget < 0.1


def test_manual_control_from_before_the_vehicle_fell_silent_is_no_takeover():
    story = take_control(automated(10))
    story.speed = None
    assert not ended(story.look("front", 2).request().look("front", 2))


def test_an_empty_seat_takes_over_only_if_somebody_uses_a_control():
    story = automated(10).request().look("no_face", 2)
    assert not ended(take_control(story, "no_face"))
    story.controls = {"brake": 0.5}
    assert ended(story.look("no_face", 0.2))[0].elapsed == approx(3, abs=0.15)
