"""Synthetic stories, through the real monitor, to a driving stack that does as it is asked."""

from dataclasses import replace

import pytest

from gaze_dynamics.core.records import Grip, VehicleState
from gaze_dynamics.core.stamps import SECOND, nanoseconds
from gaze_dynamics.state.minimum_risk import Ask, MinimumRisk
from support.stories import Story

FREE = {"grip": Grip.HANDS_OFF, "accelerator": 0.0, "brake": 0.0}
HAND, FOOT = {"grip": Grip.HANDS_ON}, {"brake": 0.4}


class Car:
    def __init__(self):
        self.story, self.decision = Story(10), MinimumRisk()
        self.asked, self.answers = [], True

    @property
    def now(self):
        return nanoseconds(self.story.t)

    def go(self, look, duration_s, controls=None, *, monitor=True, vehicle=True):
        for _ in range(round(duration_s * 10)):
            story, now = self.story.mark(), self.now
            story.look(look, 0.1)
            if vehicle:
                self.decision.hear_vehicle(VehicleState(stamp=now, **FREE | (controls or {})), now)
            for state, readiness in zip(story.states, story.readinesses, strict=True):
                if monitor:
                    self.decision.hear_state(state, now)
                    self.decision.hear_readiness(readiness, now)
            if ask := self.decision.due(now):
                self.asked.append(ask)
                if self.answers:
                    self.decision.confirm(ask, now)
        return self


def stopping(controls=None):
    car = Car().go("front", 2, controls).go("eyes_closed", 8, controls)
    assert car.asked == [Ask.REQUEST]
    car.asked.clear()
    return car


def test_only_an_unresponsive_driver_stops_the_car():
    car = Car().go("lap", 4).go("front", 6, HAND).go("eyes_closed", 5.5)
    assert (car.story.state.alert, car.asked) == (2, [])
    assert car.go("eyes_closed", 1).asked == [Ask.REQUEST]


def test_an_expired_state_asks_for_nothing():
    state, decision = Story(10).look("eyes_closed", 7).state, MinimumRisk()
    decision.hear_state(state, state.valid_until + 1)
    assert (state.alert, decision.requested) == (3, False)


@pytest.mark.parametrize("control", [HAND, FOOT, {"accelerator": 0.2}], ids=str)
def test_a_driver_who_wakes_and_takes_a_control_cancels_once_ready_has_lasted(control):
    car = stopping().go("front", 4.5, control)
    assert (car.story.readiness.readiness.label, car.asked) == ("ready", [])
    assert car.go("front", 3, control).asked == [Ask.CANCEL]
    assert car.go("eyes_closed", 7).asked == [Ask.CANCEL, Ask.REQUEST]


def test_neither_ready_nor_a_control_cancels_alone():
    assert not stopping().go("front", 20).asked
    assert not stopping().go("eyes_closed", 20, HAND).asked


@pytest.mark.parametrize(("resting", "other"), [(HAND, FOOT), (FOOT, HAND)], ids=["hand", "foot"])
def test_what_rested_there_all_along_is_no_input(resting, other):
    car = stopping(resting).go("front", 10, resting)
    assert not car.go("front", 0.3).go("front", 5, resting).asked  # the sensor flickers
    assert not car.go("front", 2, vehicle=False).go("front", 5, resting).asked
    assert car.go("front", 0.5, resting | other).asked == [Ask.CANCEL]


def test_a_foot_that_slips_onto_a_pedal_in_sleep_is_no_input():
    assert not stopping().go("eyes_closed", 2, FOOT).go("front", 20, FOOT).asked


def test_a_signal_that_only_begins_or_a_brief_touch_is_no_input():
    car = stopping().go("front", 8, {"grip": Grip.UNKNOWN}).go("front", 2, HAND)
    assert not car.go("front", 2).go("front", 0.2, FOOT).go("front", 2).asked


def test_a_dead_monitor_cancels_nothing():
    assert not stopping().go("front", 8).go("front", 20, HAND, monitor=False).asked


def test_one_ready_that_claims_to_hold_for_long_has_not_lasted():
    car = stopping().go("front", 3)
    until = {"valid_until": car.now + 100 * SECOND}
    car.decision.hear_state(replace(car.story.state, **until), car.now)
    car.decision.hear_readiness(replace(car.story.readiness, **until), car.now)
    assert not car.go("front", 20, HAND, monitor=False).asked


@pytest.mark.parametrize("jump_s", [-50, 50])
def test_a_jump_in_time_is_no_lasting_ready(jump_s):
    car = stopping().go("front", 3, HAND)
    car.story.t += jump_s
    assert not car.go("front", 10, HAND).asked


def test_a_restart_adopts_the_request_and_needs_all_the_evidence_again():
    car = stopping().go("front", 4, HAND)
    car.decision = MinimumRisk()
    car.decision.hear_list(car.now, listed=True)
    assert not car.go("front", 10, HAND).asked
    assert car.go("front", 1, HAND | FOOT).asked == [Ask.CANCEL]


def test_a_request_stays_due_until_confirmed_and_a_cancel_only_while_it_has_grounds():
    car = Car()
    car.answers = False
    car.go("eyes_closed", 7).go("front", 8, monitor=False)
    assert car.decision.due(car.now) is Ask.REQUEST
    assert car.go("front", 4, HAND).decision.due(car.now) is Ask.CANCEL
    assert car.go("eyes_closed", 2, HAND).decision.due(car.now) is Ask.REQUEST


def test_a_request_that_the_stack_has_lost_is_made_again():
    car = stopping()
    car.decision.hear_list(car.now, listed=False)
    assert car.go("front", 10).asked == [Ask.REQUEST]
    car.decision.lose_contact()
    car.decision.hear_list(car.now, listed=False)
    assert car.go("front", 1).asked == [Ask.REQUEST] * 2


def test_an_operator_may_cancel_for_a_driver_who_is_lastingly_ready():
    car = stopping().go("front", 10)
    car.decision.hear_list(car.now, listed=False)
    assert not car.go("front", 1).asked and not car.decision.requested
