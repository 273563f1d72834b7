"""CAN, Autoware, LIDAR and the road camera, as real messages into live nodes."""

import sys
import time
from itertools import count
from math import isnan

import numpy as np
import pytest
from diagnostic_msgs.msg import DiagnosticStatus
from sensor_msgs.msg import Image, PointCloud2

from gaze_dynamics import msg
from gaze_dynamics.core.errors import InputError
from gaze_dynamics.core.records import ControlMode, TurnSignal
from gaze_dynamics.core.stage import Stage
from gaze_dynamics.core.stamps import SECOND, TICK
from gaze_dynamics.io.messages.convert import stamp_of
from gaze_dynamics.nodes.stage.node import StageNode
from gaze_dynamics.nodes.topics.publishers import latched
from gaze_dynamics.nodes.topics.types import MESSAGES
from gaze_dynamics.pipeline.config import Config
from gaze_dynamics.pipeline.graph import build_graph, build_stage
from support.interfaces import messages_of
from support.ros import BEST_EFFORT, image
from support.sensors import (
    LIDAR_HEIGHT,
    SPEED_ID,
    can_settings,
    speed_bytes,
    speed_frame,
    sweep,
    transform,
)

START = 100 * SECOND


class Keeper(Stage):
    def __init__(self):
        self.records = []
        self.ticks = []  # how many records had come at each

    def step(self, record):
        self.records.append(record)
        return ()

    def tick(self, now):
        self.ticks.append(len(self.records))
        return ()


def start(ros, kind, stage=None, **settings):
    config = Config.model_validate(settings)
    spec = next(spec for spec in build_graph(config) if spec.kind == kind)
    StageNode(ros.session.create_node(kind), spec, stage or build_stage(spec, config), config)
    return stage


def values(status):
    return {item.key.rpartition("/")[2]: item.value for item in status.values}


def fd_frame(stamp, speed):
    frame = messages_of("ros2_socketcan_msgs").FdFrame
    return frame(header=MESSAGES.header(stamp, "can"), id=SPEED_ID, len=8, data=speed_bytes(speed))


@pytest.mark.parametrize("make", [speed_frame, fd_frame])
def test_can_frames_give_the_speed_until_they_stop(ros, tmp_path, make):
    frame = make(START, 12.5)
    states = ros.listen(msg.VehicleState, "vehicle/state")
    start(ros, "vehicle", can=can_settings(tmp_path) | {"time_offset_s": 50})
    ros.publisher(type(frame), "from_can_bus").publish(frame)
    ros.wait(lambda: any(state.speed == 12.5 for state in states) and isnan(states[-1].speed))
    assert next(stamp_of(state) for state in states if state.speed == 12.5) == 150 * SECOND
    report = ros.report("vehicle", lambda status: status.level == DiagnosticStatus.ERROR)
    assert "from_can_bus" in report.message


def test_frames_that_share_or_swap_stamps_all_count_and_a_backlog_starves_no_tick(ros, tmp_path):
    class Slow(Keeper):
        def step(self, record):
            time.sleep(0.001)
            return super().step(record)

    keeper = start(ros, "vehicle", Slow(), can=can_settings(tmp_path))
    bus = ros.publisher(type(speed_frame(0, 0)), "from_can_bus", 1000)
    for index in range(900):
        bus.publish(speed_frame(START + (index // 3 - index % 2) * SECOND // 300, 1, index))
    ros.wait(lambda: len(keeper.records) == 900)
    assert [frame.identifier for frame in keeper.records] == list(range(900))
    assert len({taken for taken in keeper.ticks if 0 < taken < 900}) >= 3


def test_diagnostics_give_an_inputs_rate_age_and_rejections(ros, tmp_path):
    start(ros, "vehicle", can=can_settings(tmp_path))
    bus = ros.publisher(type(speed_frame(0, 0)), "from_can_bus")
    overlong = speed_frame(START, 1)
    overlong.dlc = 200
    bus.publish(overlong)
    now = ros.node.get_clock().now
    report = ros.report(
        "vehicle",
        lambda status: float(values(status)["from_can_bus rate_hz"]) > 0,
        lambda: bus.publish(speed_frame(now().nanoseconds - 500 * SECOND, 3)),
    )
    assert 500 <= float(values(report)["from_can_bus age_s"]) < 620
    assert values(report)["from_can_bus rejected"] == "1"
    assert values(report)["bad_frames"] == "0"


def test_a_missing_package_is_named(ros, tmp_path, monkeypatch):
    frame = fd_frame(START, 1)
    messages_of("can_msgs")
    ros.node.create_publisher(type(frame), "from_can_bus", 1)
    monkeypatch.setitem(sys.modules, "ros2_socketcan_msgs", None)
    start(ros, "vehicle", can=can_settings(tmp_path))
    ros.report("vehicle", lambda status: "needs the ROS package ros2_socketcan" in status.message)
    monkeypatch.setitem(sys.modules, "can_msgs", None)
    with pytest.raises(InputError, match="from_can_bus: needs the ROS package can_msgs or ros2_"):
        start(ros, "vehicle", can=can_settings(tmp_path))


def test_autowares_reports_give_the_vehicles_state(ros):
    types = messages_of("autoware_vehicle_msgs")
    states = ros.listen(msg.VehicleState, "vehicle/state")
    start(ros, "vehicle", autoware={"status_namespace": "status"}, vehicle={"steering_ratio": 10})
    reports = {
        "velocity_status": types.VelocityReport(longitudinal_velocity=8.0),
        "steering_status": types.SteeringReport(steering_tire_angle=0.125),
        "turn_indicators_status": types.TurnIndicatorsReport(report=2),
        "control_mode": types.ControlModeReport(mode=1),
    }
    topics = [(ros.publisher(type(r), f"status/{name}", 1), r) for name, r in reports.items()]

    def send():
        for publisher, report in topics:
            getattr(report, "header", report).stamp = ros.node.get_clock().now().to_msg()
            publisher.publish(report)

    def signals(state):
        return state.speed, state.steering_wheel_angle, state.turn_signal, state.control_mode

    expected = 8.0, 1.25, TurnSignal.LEFT, ControlMode.AUTOMATED
    ros.wait(lambda: expected in map(signals, states), send)


def test_a_sweep_needs_its_mount_which_is_sent_only_once(ros):
    mount = transform("base_link", "lidar", x=1.0, z=LIDAR_HEIGHT)
    seen = ros.listen(msg.Surroundings, "vehicle/surroundings")
    start(ros, "surroundings", lidar={})
    lidar, stamps = ros.publisher(PointCloud2, "points", BEST_EFFORT), count(START, TICK)

    def scan():
        lidar.publish(sweep(next(stamps)))

    report = ros.report("surroundings", lambda status: "tf_static" in status.message, scan)
    assert report.level == DiagnosticStatus.WARN and isnan(seen[-1].lead_gap)
    ros.node.create_publisher(type(mount), "/tf_static", latched(1)).publish(mount)
    ros.wait(lambda: not isnan(seen[-1].lead_gap), scan)
    assert seen[-1].lead_gap == pytest.approx(21 - Config().surroundings.front_m, abs=0.3)


def test_the_newest_sweep_wins(ros):
    keeper = start(ros, "surroundings", Keeper(), lidar={})
    lidar = ros.publisher(PointCloud2, "points")
    for step in range(5):
        lidar.publish(sweep(START + step))
    ros.wait(lambda: keeper.records)
    assert [cloud.stamp for cloud in keeper.records] == [START + 4]


def test_autowares_objects_in_the_map_are_placed_by_tf(ros):
    types = messages_of("autoware_perception_msgs")
    car = types.PredictedObject(existence_probability=1.0)
    car.kinematics.initial_pose_with_covariance.pose.position.x = 1030.0
    car.shape.dimensions.x, car.shape.dimensions.y, car.shape.dimensions.z = 4.0, 1.8, 1.5
    seen = ros.listen(msg.Surroundings, "vehicle/surroundings")
    start(ros, "surroundings", autoware={"objects_topic": "objects"})
    objects, stamps = ros.publisher(types.PredictedObjects, "objects"), count(START, TICK)
    poses = ros.publisher(messages_of("tf2_msgs").TFMessage, "/tf")

    def perceive():
        stamp = next(stamps)
        poses.publish(transform("map", "base_link", stamp, x=1000.0))
        objects.publish(types.PredictedObjects(header=MESSAGES.header(stamp, "map"), objects=[car]))

    ros.wait(lambda: seen and not isnan(seen[-1].lead_gap), perceive)
    assert seen[-1].lead_gap == pytest.approx(28 - Config().surroundings.front_m, abs=0.1)


def test_a_road_picture_without_a_lane_gives_an_unknown_lane_with_its_stamp(ros):
    lanes = ros.listen(msg.LaneState, "vehicle/lane")
    ros.start("lane", parameters={"topic": "front/image", "time_offset_s": 1})
    camera, stamps = ros.publisher(Image, "front/image"), count(START, SECOND)
    grey = np.full((360, 640), 90, np.uint8)
    ros.wait(lambda: lanes, lambda: camera.publish(image(grey, next(stamps))))
    assert isnan(lanes[0].offset)
    assert stamp_of(lanes[0]) > START and stamp_of(lanes[0]) % SECOND == 0
    assert values(ros.report("lane"))["camera_info calibrated"] == "False"
