"""Driver stories with context, told to the shipped model. All are synthetic."""

from dataclasses import replace
from math import inf

import numpy as np
import pytest
from pytest import approx

from gaze_dynamics.core.records import (
    LaneState,
    Marking,
    Occupancy,
    Side,
    Surroundings,
    TurnSignal,
    VehicleState,
    Zone,
)
from gaze_dynamics.core.stamps import SECOND, nanoseconds
from gaze_dynamics.dynamics.forecast.parameters import PredictorParameters
from gaze_dynamics.dynamics.forecast.stage import ManeuverPredictor
from gaze_dynamics.io.maneuver_model import load_maneuver_model
from support.scanpaths import scanpath, window

MODEL = load_maneuver_model()
AHEAD, BLIND = [(Zone.FRONT, 10)], [(Zone.UNKNOWN, 10)]
LEFT_CHECK = [*AHEAD, (Zone.LEFT, 1), (Zone.FRONT, 0.3)]
PLACES = ("left_lane", "left_blind_spot", "right_lane", "right_blind_spot")


def forecast(looks, *context, age_s=0.0, drive_side="left", **parameters):
    """The Maneuver at the end of `looks`, with context of a given age."""
    dynamics = window(scanpath(*looks, rate=10))[0][-1]
    predictor = ManeuverPredictor(MODEL, PredictorParameters(**parameters), drive_side)
    for record in context:
        assert predictor.step(replace(record, stamp=dynamics.stamp - nanoseconds(age_s))) == []
    (maneuver,) = predictor.step(dynamics)
    return maneuver


def signal(side, stamp=0):
    return VehicleState(stamp=stamp, turn_signal=TurnSignal[side.upper()])


def moving(speed):
    return VehicleState(stamp=0, speed=speed)


def drift(side, time_to_crossing=1.0, **fields):
    return LaneState(stamp=0, drift=Side[side.upper()], time_to_crossing=time_to_crossing, **fields)


def traffic(*occupied):
    seen = {place: Occupancy.OCCUPIED if place in occupied else Occupancy.FREE for place in PLACES}
    return Surroundings(stamp=0, **seen)


EVERYTHING = replace(signal("right"), speed=0.0), drift("right"), traffic("right_lane")
NOTHING_KNOWN = VehicleState(stamp=0), LaneState(stamp=0), Surroundings(stamp=0)


@pytest.mark.parametrize("looks", [AHEAD, LEFT_CHECK, BLIND])
@pytest.mark.parametrize(
    ("context", "age_s"),
    [((), 0), (NOTHING_KNOWN, 0), (EVERYTHING, 1.1), (EVERYTHING, -0.1)],
    ids=["absent", "unknown", "stale", "from the future"],
)
def test_without_usable_context_the_forecast_is_from_gaze_alone(looks, context, age_s):
    maneuver = forecast(looks, *context, age_s=age_s)
    np.testing.assert_array_equal(maneuver.probabilities, maneuver.gaze_probabilities)
    assert maneuver.alarm == maneuver.gaze_alarm
    assert (maneuver.cues, maneuver.unchecked_side) == ((), Side.UNKNOWN)


@pytest.mark.parametrize("drive_side", ["left", "right"])
@pytest.mark.parametrize("looks", [AHEAD, BLIND])
@pytest.mark.parametrize("cue", [signal, drift])
@pytest.mark.parametrize("side", ["left", "right"])
def test_a_signal_or_a_drift_forecasts_with_no_check_and_with_no_gaze(side, cue, looks, drive_side):
    maneuver, plain = forecast(looks, cue(side), drive_side=drive_side), forecast(looks)
    assert (maneuver.alarm, maneuver.gaze_alarm) == (side, "")
    assert maneuver.cues == (f"{cue.__name__}_{side}",)
    assert maneuver.probabilities.sum() == approx(1)
    assert maneuver.gaze_probabilities == approx(plain.probabilities, abs=1e-3, nan_ok=True)


def test_other_context_makes_no_forecast_without_gaze():
    maneuver = forecast(BLIND, moving(25.0), traffic("left_lane"))
    assert np.isnan(maneuver.probabilities).all() and not maneuver.alarm


def test_a_slow_drift_or_a_touch_while_moving_away_is_no_cue():
    assert forecast(AHEAD, drift("left", 4.0)).cues == ()
    assert forecast(AHEAD, drift("left", inf, touching=Side.RIGHT)).cues == ()


@pytest.mark.parametrize(
    "against",
    [
        signal("right"),
        moving(0.0),
        LaneState(stamp=0, left_marking=Marking.SOLID),
        traffic("left_lane"),
        traffic("left_blind_spot"),
    ],
)
def test_what_speaks_against_a_side_lowers_it(against):
    maneuver = forecast(LEFT_CHECK, against)
    assert maneuver.probabilities[1] < maneuver.gaze_probabilities[1] - 0.05
    assert maneuver.gaze_alarm == "left"


def test_a_brief_look_alarms_on_the_move_and_not_at_a_standstill():
    look = [*AHEAD, (Zone.LEFT, 0.7), (Zone.FRONT, 0.3)]
    assert forecast(look, moving(25.0)).alarm == "left"
    assert forecast(look, moving(0.0)).alarm == ""
    assert forecast(look, moving(0.0), use_speed=False).alarm == "left"


@pytest.mark.parametrize("looks", [AHEAD, BLIND, [(Zone.LEFT, 1), *AHEAD], [(Zone.RIGHT, 2)]])
@pytest.mark.parametrize("cue", [signal, drift])
@pytest.mark.parametrize("place", PLACES[:2])
def test_moving_toward_an_occupied_side_without_a_recent_look_is_flagged(looks, cue, place):
    maneuver = forecast(looks, cue("left"), traffic(place), occupied_odds=1e-6)
    assert maneuver.unchecked_side == Side.LEFT and maneuver.alarm != "left"


def test_a_change_forecast_from_the_rear_view_mirror_alone_is_flagged():
    maneuver = forecast(
        [*AHEAD, (Zone.REARVIEW, 1), (Zone.FRONT, 0.3)], traffic("right_blind_spot")
    )
    assert maneuver.unchecked_side == Side.RIGHT


@pytest.mark.parametrize(
    ("looks", "context"),
    [
        ([*LEFT_CHECK, (Zone.FRONT, 4)], (signal("left"), traffic("left_lane"))),
        ([*AHEAD, (Zone.LEFT_SHOULDER, 0.5)], (signal("left"), traffic("left_blind_spot"))),
        (AHEAD, (signal("left"), traffic("right_lane"))),
        (AHEAD, (signal("off"), traffic(*PLACES))),
    ],
    ids=["mirror", "shoulder", "free side", "no lane change"],
)
def test_careful_driving_is_not_flagged(looks, context):
    assert forecast(looks, *context).unchecked_side == Side.NEITHER


def test_a_side_that_the_sensor_does_not_see_is_not_called_safe():
    half_seen = replace(traffic(), left_blind_spot=Occupancy.UNKNOWN)
    assert forecast(AHEAD, signal("left"), half_seen).unchecked_side == Side.UNKNOWN


def test_gaze_that_arrives_late_meets_the_context_of_its_own_time():
    dynamics = window(scanpath(*AHEAD))[0]
    predictor = ManeuverPredictor(MODEL, PredictorParameters())
    for side, t in (("right", 60), ("off", 5), ("left", 5.5), ("right", 5.4), ("off", 6)):
        predictor.step(signal(side, nanoseconds(t)))  # the first is from before a jump back
    alarms = {d.stamp / SECOND: predictor.step(d)[0].alarm for d in dynamics}
    assert {t: alarm for t, alarm in alarms.items() if alarm} == dict.fromkeys(
        (5.5, 5.6, 5.7, 5.8, 5.9), "left"
    )
