"""The shipped model with speed, azimuth and steering. The drives are synthetic."""

from dataclasses import replace

import numpy as np
import pytest
from pytest import approx

from gaze_dynamics.core.records import TurnSignal, VehicleState, Zone
from gaze_dynamics.core.stamps import SECOND
from gaze_dynamics.dynamics.forecast.alarms import alarming
from gaze_dynamics.dynamics.forecast.drives import latest_at, run_windower
from gaze_dynamics.dynamics.forecast.folds import forecast
from gaze_dynamics.dynamics.forecast.model import combined
from gaze_dynamics.dynamics.forecast.parameters import PredictorParameters
from gaze_dynamics.dynamics.forecast.stage import ManeuverPredictor
from gaze_dynamics.dynamics.simulated import simulated_drive
from gaze_dynamics.dynamics.training import scorer_of, thresholds_of
from gaze_dynamics.dynamics.windower.stage import WindowerParameters
from gaze_dynamics.io.maneuver_model import load_maneuver_model
from support.scanpaths import window

MODEL = load_maneuver_model()
BARE = simulated_drive()
TIMES = BARE.stamps / SECOND
DRIVE = replace(
    BARE,
    speeds=20 + np.sin(TIMES / 5),
    azimuths=0.01 * np.sin(TIMES),
    steering=0.01 * np.sin(TIMES / 3),
)


def live(drive, drive_side="left", signal=TurnSignal.OFF, **parameters):
    predictor = ManeuverPredictor(MODEL, PredictorParameters(**parameters), drive_side)
    speeds, steering, found = drive.filled(drive.speeds), drive.filled(drive.steering), []
    for dynamics in window(drive.samples())[0]:
        row = latest_at(drive.stamps, dynamics.stamp)
        vehicle = {"speed": speeds[row], "steering_wheel_angle": steering[row]}
        predictor.step(VehicleState(stamp=dynamics.stamp, turn_signal=signal, **vehicle))
        found += predictor.step(dynamics)
    return found


def probabilities(maneuvers):
    return np.array([maneuver.probabilities for maneuver in maneuvers])


@pytest.mark.parametrize(
    ("missing", "cues"),
    [
        ((), ("speed", "azimuth", "steering")),
        (("steering",), ("speed", "azimuth")),
        (("steering", "azimuths"), ("speed",)),
        (("speeds",), ()),
    ],
)
def test_it_uses_what_is_known_and_forecasts_both_lane_changes(missing, cues):
    maneuvers = live(replace(DRIVE, **dict.fromkeys(missing)))
    assert maneuvers[200].cues == cues
    for event in DRIVE.events:
        before = [m for m in maneuvers if event.moment - 5 <= m.stamp / SECOND <= event.start]
        assert {m.alarm for m in before} - {""} == {event.label}
    assert not any(m.alarm for m in maneuvers if not 18 < m.stamp / SECOND < 50)


@pytest.mark.parametrize("from_camera", [False, True])
def test_what_is_scored_is_what_the_live_stage_says_as_inputs_come_and_go(from_camera):
    lost = {"steering": (10, 21), "azimuths": (15, 35), "speeds": (42, 44)}
    patchy = {
        name: np.where((start < TIMES) & (end > TIMES), np.nan, getattr(DRIVE, name))
        for name, (start, end) in lost.items()
    }
    drive = replace(DRIVE, from_camera=from_camera, **patchy)
    windowed = run_windower(drive, WindowerParameters())
    scores = forecast(windowed, scorer_of(MODEL)).scores
    maneuvers = live(drive)
    assert len({m.cues for m in maneuvers}) >= 4
    assert probabilities(maneuvers) == approx(scores, nan_ok=True)
    columns = alarming(scores, thresholds_of(MODEL, windowed))
    assert [m.alarm or "keep" for m in maneuvers] == [MODEL.labels[each] for each in columns]


@pytest.mark.parametrize("source", ["exact", "camera"])
def test_a_mirrored_cabin_gives_the_mirrored_forecast(source):
    zones = np.array([zone.mirrored for zone in Zone])[DRIVE.zones]
    mirrored = replace(DRIVE, zones=zones, azimuths=-DRIVE.azimuths, steering=-DRIVE.steering)
    theirs = probabilities(live(mirrored, "right", zones=source))[:, [0, 2, 1]]
    assert probabilities(live(DRIVE, zones=source)) == approx(theirs, nan_ok=True)


@pytest.mark.parametrize("from_camera", [False, True])
@pytest.mark.parametrize("zone", sorted(set(Zone) - {Zone.FRONT}))
def test_no_stare_alarms_on_the_move(zone, from_camera):
    zones = np.where(abs(TIMES - 25) < 10, zone, Zone.FRONT)
    assert not any(m.alarm for m in live(replace(DRIVE, zones=zones, from_camera=from_camera)))


def test_a_signal_alarms_whatever_the_trends():
    assert live(DRIVE, signal=TurnSignal.RIGHT)[100].alarm == "right"


def test_speed_and_steering_forecast_nothing_without_gaze():
    blind = replace(DRIVE, zones=np.where(TIMES > 50, Zone.UNKNOWN, DRIVE.zones))
    assert np.isnan(live(blind)[560].probabilities).all()


def test_trends_can_be_switched_off():
    assert live(DRIVE, use_trends=False)[200].cues == ("speed",)


def test_the_papers_model_can_be_chosen():
    maneuvers = live(DRIVE, method="paper")
    assert [maneuvers[index].alarm for index in (100, 230, 450)] == ["", "left", "right"]
    fitness = maneuvers[230].fitness
    assert maneuvers[230].probabilities == approx(fitness / fitness.sum(), abs=1e-5)


def test_forecasts_of_different_shapes_are_not_combined():
    with pytest.raises(ValueError, match="differ in shape"):
        combined(np.full((4, 3), 1 / 3), np.full((1, 3), 1 / 3), 1.0)
