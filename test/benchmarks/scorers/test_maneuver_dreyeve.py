from dataclasses import replace

import numpy as np
import pytest

from benchmarks.datasets.dreyeve import read_dreyeve
from benchmarks.scorers.maneuver_camera import through_a_camera
from benchmarks.scorers.maneuver_dreyeve import (
    HeldOutModels,
    filmed,
    fit_lane_changes,
    table,
    windowed,
)
from gaze_dynamics.dynamics.forecast.alarms import Tally, tally
from gaze_dynamics.dynamics.forecast.folds import forecast
from gaze_dynamics.dynamics.simulated import simulated_drive
from gaze_dynamics.dynamics.training import LANE_CHANGES, scorer_of, thresholds_of
from gaze_dynamics.io.maneuver_model import load_maneuver_model


@pytest.fixture(scope="module")
def drives():
    return windowed(replace(simulated_drive(seed), driver=f"D{seed % 3}") for seed in range(6))


def test_scripted_lane_changes_are_recalled(drives):
    trees = table(HeldOutModels(drives).rows(drives))["set for 20/h"]
    assert (trees["maneuvers"], trees["recall"], len(trees["by_driver"])) == (12, 1, 3)


def test_errors_teach_only_the_trees_for_cameras(drives):
    noisy = filmed([replace(simulated_drive(seed), driver=f"D{seed}") for seed in range(3)])
    (plain,), (both,) = (fit_lane_changes(each, [20]) for each in (drives, drives + noisy))
    assert plain.for_camera is None
    assert both.calibration == plain.calibration != both.for_camera.calibration


def test_a_drivers_own_labels_teach_nothing_to_the_model_that_scores_them(drives):
    def renamed(drive):
        return replace(drive, events=tuple(e._replace(label="turn") for e in drive.events))

    def counts(taught, driver):
        return [own for _, name, own in taught.rows(drives) if name == driver]

    spoiled = [renamed(drive) if drive.driver == "D0" else drive for drive in drives]
    before, after = HeldOutModels(drives), HeldOutModels(spoiled)
    assert counts(before, "D0") == counts(after, "D0")
    assert counts(before, "D1") != counts(after, "D1")


@pytest.mark.slow
def test_the_shipped_model_keeps_its_budget_with_a_cameras_errors(shared_data):
    """It was trained on these drives, with other draws of the errors."""
    model, rng, total = load_maneuver_model(), np.random.default_rng(0), Tally()
    for drive in windowed(through_a_camera(d, rng) for d in read_dreyeve(shared_data / "dreyeve")):
        scores = forecast(drive, scorer_of(model))
        total += tally([scores], LANE_CHANGES, thresholds_of(model, drive))
    assert total.false_per_hour <= 20 and total.recall() > 0.3
