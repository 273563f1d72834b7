from dataclasses import replace

import numpy as np
import pytest
from pytest import approx

from gaze_dynamics.core.records import Zone
from gaze_dynamics.dynamics.alarms import tally
from gaze_dynamics.dynamics.folds import forecast
from gaze_dynamics.dynamics.simulated import simulated_drive
from gaze_dynamics.dynamics.training import LANE_CHANGES
from gaze_dynamics.evaluation.maneuver import held_out, mirror_rule
from gaze_dynamics.evaluation.maneuver_dreyeve import HeldOutModels, table, windowed
from gaze_dynamics.evaluation.maneuver_noise import AZIMUTH_ERROR, confused, with_azimuth_error
from gaze_dynamics.evaluation.maneuver_paper import paper_rows, single_windows


@pytest.fixture(scope="module")
def drives():
    return windowed(replace(simulated_drive(seed), driver=f"D{seed % 3}") for seed in range(6))


def test_a_driver_changes_neither_their_own_model_nor_their_threshold(drives):
    def learn(seen):
        level = sum(len(drive.events) for drive in seen) / 100
        return lambda drive: np.full((len(drive.times), 3), level + len(drive.events) / 1000)

    doubled = [replace(d, events=d.events * 2) if d.driver == "D0" else d for d in drives]
    before, after = (held_out(each, learn, LANE_CHANGES) for each in (drives, doubled))
    assert before[0].drive.driver == "D0" and before[0].thresholds == after[0].thresholds
    assert after[0].forecast.scores[-1] == approx(0.08 + 0.004)
    assert before[-1].thresholds != after[-1].thresholds


def test_the_mirror_rule_alarms_at_every_check(drives):
    counts = tally([forecast(drives[0], mirror_rule(LANE_CHANGES))], LANE_CHANGES, 1)
    assert counts.leads == approx((4.9, 4.9), abs=0.11)
    assert (counts.true_alarms, counts.false_alarms) == (2, 0)


def test_scripted_lane_changes_are_recalled_by_the_trees_and_by_the_paper(drives):
    trees = table(HeldOutModels(drives).rows(drives))["set for 20/h"]
    assert (trees["maneuvers"], trees["recall"], len(trees["by_driver"])) == (12, 1, 3)
    assert table(paper_rows(drives))["best fit wins"]["recall"] == 1
    assert single_windows(drives, "moment", 1)["recall"] == 1


@pytest.mark.parametrize(("lasting_s", "run"), [(0, 1.25), (1, 30)])
def test_confusion_has_its_rate_and_lasts_as_long_as_asked(lasting_s, run):
    confusion = np.eye(len(Zone))
    confusion[Zone.FRONT, [Zone.FRONT, Zone.LAP]] = 0.8, 0.2
    drive, rng = simulated_drive(), np.random.default_rng(0)
    zones = np.array([confused(drive, confusion, lasting_s, rng).zones for _ in range(30)])
    ahead, wrong = drive.zones == Zone.FRONT, zones == Zone.LAP
    assert (zones[:, ~ahead] == drive.zones[~ahead]).all()
    assert wrong[:, ahead].mean() == approx(0.2, abs=0.03)
    assert wrong.sum() / (wrong[:, 1:] > wrong[:, :-1]).sum() == approx(run, rel=0.2)


def test_the_azimuth_error_has_its_size():
    drive = replace(simulated_drive(), azimuths=np.zeros(1800))
    spoiled = with_azimuth_error(drive, np.random.default_rng(0))
    assert spoiled.azimuths.std() == approx(AZIMUTH_ERROR, rel=0.2)
