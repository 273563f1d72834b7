from math import inf

import numpy as np
import pytest

from gaze_dynamics.core.records import Occupancy, Sector
from gaze_dynamics.evaluation.surroundings import (
    TOLERANCE_M,
    closing_errors,
    compare_lanes,
    passing,
    read_sweeps,
)


@pytest.fixture(scope="module")
def sweeps(shared_data):
    return {
        sweep.name.rpartition("/")[2][:6]: sweep for sweep in read_sweeps(shared_data / "lidar")
    }


def test_lanes_agree_with_the_boxes_or_hold_something_unlabelled(sweeps):
    missed = []
    for name, sweep in sweeps.items():
        for lane in compare_lanes(sweep):
            assert lane.agrees or lane.sector is not Sector.AHEAD
            if lane.measured > lane.labelled + TOLERANCE_M:
                missed.append((name, lane.sector))
            elif not lane.agrees:
                assert np.count_nonzero(lane.heights > 1) > 50
    # That car's box reaches 0.3 m into the lane, and none of its three returns does.
    assert missed == [("lidar_", Sector.AHEAD_RIGHT)]


def test_an_open_lane_is_free_and_an_unseen_one_unknown(sweeps):
    full, front_only = (sweeps[n].stage().step(sweeps[n].cloud())[0] for n in ("000001", "000008"))
    assert (full.left_lane, full.gaps[Sector.AHEAD_LEFT]) == (Occupancy.FREE, inf)
    assert front_only.right_blind_spot is Occupancy.UNKNOWN
    assert np.isnan(front_only.gaps[Sector.BEHIND :]).all()


@pytest.mark.parametrize("speed", [-2, 0, 10])
def test_closing_speed_on_shifted_sweeps(sweeps, speed):
    for name in ("000001", "000008", "lidar_"):
        assert closing_errors(sweeps[name], speed) == pytest.approx([0] * 3, abs=0.1)


def test_a_shifted_truck_passes_through_the_blind_spot(sweeps):
    answers = list(passing(sweeps["lidar_"], "truck", (0, -10, -15, -20, -30)))
    outside, inside = (False, Occupancy.FREE), (True, Occupancy.OCCUPIED)
    assert answers == [outside, inside, inside, inside, outside]
