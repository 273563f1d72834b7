"""Driver stories, told to the shipped model."""

from dataclasses import replace

import numpy as np
import pytest
from pytest import approx

from gaze_dynamics.core.records import GazeDynamics, Zone
from gaze_dynamics.core.stamps import SECOND
from gaze_dynamics.dynamics.forecast.parameters import PredictorParameters
from gaze_dynamics.dynamics.forecast.stage import ManeuverPredictor
from gaze_dynamics.dynamics.simulated import simulated_drive
from gaze_dynamics.io.maneuver_model import load_maneuver_model
from support.scanpaths import predict, scanpath

FRONT = Zone.FRONT
CHECKS = [
    *((side, Zone.LEFT, "left") for side in ("left", "right")),
    *((side, Zone.LEFT_SHOULDER, "left") for side in ("left", "right")),
    *((side, Zone.RIGHT, "right") for side in ("left", "right")),
    *((side, Zone.RIGHT_SHOULDER, "right") for side in ("left", "right")),
    ("left", Zone.REARVIEW, "right"),
    ("right", Zone.REARVIEW, "left"),
]


@pytest.fixture(scope="module")
def model():
    return load_maneuver_model()


def alarms(forecasts):
    return {forecast.alarm for forecast in forecasts} - {""}


def flickering(samples):
    rng = np.random.default_rng(0)
    return [replace(s, zone=Zone(rng.integers(14))) if rng.random() < 0.1 else s for s in samples]


@pytest.mark.parametrize("rate", [2, 10, 30, 60])
@pytest.mark.parametrize(("drive_side", "zone", "label"), CHECKS)
def test_a_check_raises_its_side(model, drive_side, zone, label, rate):
    forecasts = predict(model, scanpath((FRONT, 10), (zone, 1), (FRONT, 9), rate=rate), drive_side)
    before, after = (next(f for f in forecasts if f.stamp >= t * SECOND) for t in (9, 11.5))
    assert after.labels == ("keep", "left", "right")
    column = after.labels.index(label)
    assert before.probabilities.argmax() == before.fitness.argmax() == 0
    assert after.probabilities[1:].argmax() + 1 == after.fitness.argmax() == column
    assert after.fitness[column] > before.fitness[column]
    assert after.probabilities.sum() == approx(1)
    assert alarms(forecasts) == {label} and not before.alarm and not forecasts[-1].alarm


@pytest.mark.parametrize("zone", sorted({zone for _, zone, _ in CHECKS}))
@pytest.mark.parametrize(
    "pieces", [(2.5,), (30,), (1.2, 1.2, 1.2)], ids=["short", "long", "blinking"]
)
def test_a_stare_is_no_check_and_hides_no_later_one(model, zone, pieces):
    stare = [look for length in pieces for look in ((zone, length), (Zone.EYES_CLOSED, 0.2))]
    looks = (FRONT, 10), *stare, (FRONT, 3)
    assert not alarms(predict(model, scanpath(*looks)))
    assert alarms(predict(model, scanpath(*looks, (Zone.LEFT, 1), (FRONT, 1)))) == {"left"}


def test_a_mirrored_cabin_gives_the_mirrored_forecast(model):
    samples = flickering(simulated_drive().samples())
    mirrored = predict(model, [replace(s, zone=s.zone.mirrored) for s in samples], "right")
    for ours, theirs in zip(predict(model, samples), mirrored, strict=True):
        assert ours.probabilities == approx(theirs.probabilities[[0, 2, 1]], nan_ok=True)
        assert ours.fitness == approx(theirs.fitness[[0, 2, 1]], nan_ok=True, rel=1e-4)


def test_a_label_with_no_counterpart_is_renamed_in_the_other_drive_side(model):
    merging = replace(model, labels=("keep", "merge_left", "upright"))
    forecasts = predict(merging, scanpath((FRONT, 5), (Zone.RIGHT, 1), (FRONT, 0.3)), "right")
    assert forecasts[-1].labels == ("keep", "merge_right", "upright")
    assert forecasts[-1].alarm == "merge_right"


@pytest.mark.parametrize("zone", sorted(set(Zone) - {zone for _, zone, _ in CHECKS}))
def test_no_other_look_alarms_however_long(model, zone):
    samples = scanpath((zone, 3), (FRONT, 10), (zone, 1), (FRONT, 1), (zone, 40), (FRONT, 5))
    assert not alarms(predict(model, samples))
    assert not alarms(predict(model, flickering(samples)))


@pytest.mark.parametrize("zone", [Zone.UNKNOWN, Zone.EYES_CLOSED, None])
def test_without_gaze_there_is_no_forecast(model, zone):
    last = predict(model, scanpath((FRONT, 5), (Zone.LEFT, 1), (zone, 5), (FRONT, 0.1)))[-1]
    assert np.isnan(last.probabilities).all() and np.isnan(last.fitness).all()
    assert len(last.probabilities) == 3 and not last.alarm


def test_the_forecast_starts_once_enough_is_seen(model):
    forecasts = predict(model, scanpath((FRONT, 2), (Zone.LEFT, 1), (FRONT, 0.3)))
    assert np.isnan(forecasts[10].probabilities).all()
    assert forecasts[16].probabilities[0] > 0.9
    assert forecasts[-1].alarm == "left"


def test_a_message_of_nans_gives_no_forecast(model):
    (forecast,) = ManeuverPredictor(model, PredictorParameters()).step(GazeDynamics(stamp=1))
    assert np.isnan(forecast.probabilities).all() and not forecast.alarm


def test_the_threshold_can_be_set(model):
    brief = scanpath((FRONT, 10), (Zone.LEFT, 0.3), (FRONT, 2))
    assert not alarms(predict(model, brief))
    assert alarms(predict(model, brief, threshold=0.06)) == {"left"}


@pytest.mark.parametrize("seed", range(3))
def test_the_simulated_lane_changes_are_forecast_through_flicker(model, seed):
    drive = simulated_drive(seed)
    forecasts = predict(model, flickering(drive.samples()))
    for event in drive.events:
        before = [f for f in forecasts if event.moment - 5 <= f.stamp / SECOND <= event.start]
        assert alarms(before) == {event.label}
    assert not alarms(f for f in forecasts if not 18 < f.stamp / SECOND < 48)
