"""Zones from a camera get the shipped model's trees for cameras. The drives are synthetic."""

from dataclasses import replace

import pytest

from gaze_dynamics.core.records import Zone
from gaze_dynamics.core.stamps import SECOND
from gaze_dynamics.dynamics.simulated import simulated_drive
from gaze_dynamics.io.maneuver_model import load_maneuver_model
from support.scanpaths import predict, scanpath

MODEL = load_maneuver_model()
LOOKS = scanpath((Zone.FRONT, 10), (Zone.REARVIEW, 0.8), (Zone.FRONT, 1))
FILMED = [replace(sample, frame_id="cabin") for sample in LOOKS]


def last(samples, model=MODEL, **parameters):
    return predict(model, samples, **parameters)[-1].probabilities.tolist()


def test_a_cameras_mirror_glance_is_believed_less():
    assert last(FILMED) == last(LOOKS, MODEL.for_camera)
    assert last(FILMED)[2] < last(LOOKS)[2] - 0.05


def test_zones_that_stand_in_for_missing_frames_change_nothing():
    assert last([LOOKS[0], *FILMED[1:-10], *LOOKS[-10:]]) == last(FILMED)


def test_the_kind_of_zones_can_be_set():
    assert last(LOOKS, zones="camera") == last(FILMED)
    assert last(FILMED, zones="exact") == last(LOOKS)


def test_a_model_with_one_set_of_trees_uses_it_for_all_zones():
    assert last(FILMED, replace(MODEL, for_camera=None)) == last(LOOKS)


@pytest.mark.parametrize("seed", range(3))
def test_a_thorough_check_to_the_left_still_alarms(seed):
    drive = replace(simulated_drive(seed), from_camera=True)
    forecasts = predict(MODEL, drive.samples())
    assert {f.alarm for f in forecasts if 19 <= f.stamp / SECOND <= 24} == {"", "left"}
    assert not any(f.alarm for f in forecasts if not 18 < f.stamp / SECOND < 50)
