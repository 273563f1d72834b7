from dataclasses import replace

import numpy as np
import pytest
from pytest import approx

from benchmarks.scorers.maneuver_camera import (
    AZIMUTH_ERROR,
    confused,
    with_azimuth_error,
    with_false_checks,
)
from benchmarks.scorers.maneuver_noise import replayed
from gaze_dynamics.core.records import Zone
from gaze_dynamics.dynamics.simulated import simulated_drive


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


def test_false_checks_are_rare_and_replace_only_the_road():
    drive = simulated_drive()
    changed = with_false_checks(drive, np.random.default_rng(0)).zones != drive.zones
    assert 0 < changed.mean() < 0.03 and (drive.zones[changed] == Zone.FRONT).all()


def test_replayed_errors_keep_their_share():
    answers = {Zone.FRONT: np.array([Zone.FRONT] * 8 + [Zone.LAP] * 2, np.uint8)}
    zones = replayed(simulated_drive(), answers, np.random.default_rng(0)).zones
    assert (zones == Zone.LAP).sum() / (zones == Zone.FRONT).sum() == approx(0.25, abs=0.03)
