from math import nan

import pytest

from gaze_dynamics.core.records import ControlMode, GazeBasis, VehicleState
from gaze_dynamics.core.stamps import SECOND
from support.stories import RATES, Story

pytestmark = pytest.mark.parametrize("rate", RATES)


def test_the_alert_lasts_two_seconds_back_on_the_road(rate):
    story = Story(rate).look("lap", 4).look("front", 1.8)
    assert (story.state.alert, story.state.reasons) == (1, ("long_distraction",))
    story.look("front", 0.4)
    assert (story.state.alert, story.readiness.readiness.label) == (0, "ready")


def test_flicker_on_the_road_keeps_no_alert_alive(rate):
    story = Story(rate).look("lap", 4).repeat(9, ("front", 0.5), ("lap", 1 / rate))
    assert story.readiness.readiness.label == "ready"


@pytest.mark.parametrize(
    ("speed", "alert"), [(0, 0), (5.4, 0), (5.7, 3), (16.7, 3), (-8, 3), (nan, 3), (None, 3)]
)
def test_the_alert_is_withheld_only_at_a_known_low_speed(rate, speed, alert):
    story = Story(rate)
    story.speed = speed
    story.look("right", 20)
    assert story.state.alert == alert
    assert "long_distraction" in story.state.reasons
    assert story.readiness.readiness.label == "not_ready"


@pytest.mark.parametrize("shift", [-2 * SECOND, 10**6 * SECOND])
def test_a_standstill_that_is_stale_or_on_another_clock_is_not_believed(rate, shift):
    story = Story(rate).look("lap", 4, context=lambda at: [VehicleState(stamp=at + shift, speed=0)])
    assert story.state.alert == 1
    assert "vehicle" in story.state.missing_inputs


@pytest.mark.parametrize("alerts", [True, False])
def test_under_automation_looking_away_alerts_by_choice_and_sleep_always(rate, alerts):
    story = Story(rate, alert_under_automation=alerts)
    story.speed, story.mode = 25, ControlMode.AUTOMATED
    story.look("lap", 4)
    assert (story.state.alert, story.readiness.readiness.label) == (alerts, "not_ready")
    assert story.look("eyes_closed", 1.3).state.alert == 2


def test_the_head_alone_raises_and_ends_an_alert(rate):
    story = Story(rate, opening_s=0).mark()
    for zone, duration_s in (("front", 1), ("lap", 4), ("front", 3)):
        story.look(zone, duration_s, basis=GazeBasis.HEAD)
    assert story.seen("alert") == [0, 1, 0]
    assert "ready" not in story.seen("readiness")
