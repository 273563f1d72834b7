from math import inf

import numpy as np
import pytest
from rosbags.highlevel import AnyReader

from benchmarks.scorers.surroundings import (
    TOLERANCE_M,
    closing_errors,
    compare_lanes,
    passing,
    read_sweeps,
)
from gaze_dynamics.context.surroundings.parameters import SurroundingsParameters
from gaze_dynamics.context.surroundings.stage import SurroundingsStage
from gaze_dynamics.core.records import Occupancy, Sector
from gaze_dynamics.core.stamps import TICK
from gaze_dynamics.io.messages.clouds import decode_cloud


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
    def settled(sweep):
        stage = sweep.stage()
        return [stage.step(sweep.cloud(i * TICK)) for i in range(3)][-1][0]

    full, front_only = settled(sweeps["000001"]), settled(sweeps["000008"])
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


@pytest.mark.parametrize("height", [2.7, 3.1, 3.4])
def test_a_sparse_sweep_from_a_lorry_does_not_take_a_car_for_the_road(shared_data, height):
    """Model-labelled from plots: the sensor is about 3.1 m up, and a car passes on the left."""
    mount = SurroundingsParameters(mount_x_m=2, mount_z_m=height, mount_yaw_deg=-90)
    stage = SurroundingsStage(mount)
    with AnyReader([shared_data / "rosbags" / "ros1" / "pointcloud_laserscan.bag"]) as reader:
        clouds = [
            decode_cloud(reader.deserialize(raw, connection.msgtype))
            for connection, _, raw in reader.messages()
            if connection.topic == "/luminar_pointcloud"
        ]
    seen = [stage.step(cloud)[0] for cloud in clouds]
    # From so high, no beam passes low enough to show that no car stands just ahead.
    assert all(np.isnan(s.lead_gap) and s.gaps[Sector.AHEAD_LEFT] < 6 for s in seen)
    assert len(seen) == 5
