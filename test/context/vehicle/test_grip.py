"""Synthetic torques, at 50 Hz."""

from itertools import groupby

import numpy as np
import pytest

from gaze_dynamics.context.vehicle.grip import TorqueGrip
from gaze_dynamics.context.vehicle.parameters import VehicleParameters
from gaze_dynamics.core.stamps import SECOND

FREE, FIRM = [0.0] * 200, [1.0] * 25


def grips(*torques):
    sensor = TorqueGrip(VehicleParameters())
    felt = (sensor.hear(t, n * SECOND // 50) for n, t in enumerate(np.concatenate(torques)))
    return [grip.label for grip, _ in groupby(felt)]


@pytest.mark.parametrize(
    "bumps", [[9.0] * 3, 2 * np.sin(np.arange(200) * 1.2)], ids=["a pothole", "cobbles"]
)
def test_the_road_is_no_hand(bumps):
    assert grips(FREE, bumps, FREE) == ["unknown", "hands_off"]


def test_a_resting_hand_does_not_flicker():
    resting = np.random.default_rng(0).normal(0.4, 0.3, 3000)
    swaying = 0.7 * np.sin(np.arange(3000) / 30)
    assert grips(FIRM, resting, swaying) == ["unknown", "hands_on"]


def test_a_hand_that_rested_lightly_is_not_seen_to_take_the_wheel():
    assert grips(FREE, [0.4] * 250, FIRM) == ["unknown", "hands_off", "unknown", "hands_on"]


def test_a_gap_in_the_torque_ends_what_was_known():
    assert grips(FIRM, [np.nan] * 60, [0.4] * 50) == ["unknown", "hands_on", "unknown"]
