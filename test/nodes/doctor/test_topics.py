"""Real publishers and planners, in a participant of their own."""

import threading
import time
from contextlib import contextmanager

import numpy as np
import pytest
from rclpy.duration import Duration
from rclpy.qos import QoSProfile
from sensor_msgs.msg import Image, PointCloud2
from std_msgs.msg import String

from gaze_dynamics.core.stamps import SECOND
from gaze_dynamics.msg import TakeoverReadiness
from gaze_dynamics.nodes.doctor.topics import check_topics
from gaze_dynamics.nodes.topics.publishers import latched
from gaze_dynamics.pipeline.config import Config
from support.findings import assert_troubles, troubles
from support.interfaces import messages_of
from support.ros import BEST_EFFORT, PATIENCE_S, image

PIXELS = np.zeros((48, 64), np.uint8)
READINESS = "driver/takeover_readiness"
PATIENT = {  # so that a loaded machine fails no test
    "driver_state": {"timeout_s": 10, "valid_s": 2, "context_timeout_s": 10},
    "zone_classifier": {"timeout_s": 10},
}


def fresh():
    return image(PIXELS, time.time_ns())


@contextmanager
def publishing(ros, makers, qos=10, delay_s=0):
    sources = [(ros.node.create_publisher(Image, name, qos), make) for name, make in makers.items()]
    stop = threading.Event()

    def work():
        stop.wait(delay_s)
        while not stop.wait(0.03):
            for publisher, make in sources:
                publisher.publish(make())

    thread = threading.Thread(target=work)
    thread.start()
    try:
        yield
    finally:
        stop.set()
        thread.join()


def checked(ros, cameras, patience_s=PATIENCE_S, **settings):
    config = Config(cameras={name: {} for name in cameras}, **PATIENT, **settings)
    _, findings = check_topics(config, ros.namespace, 0.7, patience_s)
    return findings


def faults(findings):
    return [item for item in findings if item.level.value == "fault"]


@pytest.mark.parametrize(("qos", "name"), [(10, "reliable"), (BEST_EFFORT, "best effort")])
def test_a_sound_camera_and_planner(ros, qos, name):
    ros.listen(TakeoverReadiness, READINESS, latched(1))
    with publishing(ros, {"cabin/image_raw": fresh}, qos):
        findings = checked(ros, ["cabin"])
    camera, planner = [item.text for item in findings if item.level.value == "ok"][:2]
    assert not faults(findings)
    assert camera.startswith("64x48 grey at")
    assert camera.endswith(f"/{ros.namespace}/probe, {name}")
    assert planner.endswith("probe matches")


def test_cameras_that_send_the_wrong_thing(ros):
    makers = {
        "behind/image_raw": lambda: image(PIXELS, time.time_ns() - 60 * SECOND),
        "junk/image_raw": lambda: Image(encoding="made_up", height=1, width=1, step=1, data=b"0"),
        "twice/image_raw": fresh,
    }
    ros.node.create_publisher(Image, "twice/image_raw", 1)
    with publishing(ros, makers):
        findings = checked(ros, ["behind", "junk", "twice"])
    assert_troubles(
        faults(findings),
        "*/behind/image_raw: stamps are 6?.?? s behind*time_offset_s*",
        "*/junk/image_raw: unreadable: *made_up*",
        "*/twice/image_raw: has several publishers*",
    )


def test_topics_that_give_nothing(ros):
    ros.node.create_publisher(Image, "mute/image_raw", 1)
    ros.node.create_publisher(String, "text/image_raw", 1)
    ros.node.create_publisher(PointCloud2, "velodyne_points", 1)
    ros.node.create_publisher(messages_of("tf2_msgs").TFMessage, "/tf_static", 1)
    findings = checked(ros, ["mute", "text"], 1, lidar={}, road_camera={"topic": "no spaces"})
    assert_troubles(
        findings,
        "fault topics: no spaces: *name*",
        "fault */points: nobody publishes it; topics of the same type: */velodyne_points*",
        "fault topic /tf_static: the QoS of */probe does not match*transient local*",
        "fault */mute/image_raw: nothing usable comes from */probe*",
        "fault */text/image_raw: carries std_msgs/msg/String*",
    )


def test_planners_that_would_miss_the_answer(ros):
    ros.listen(TakeoverReadiness, READINESS, QoSProfile(depth=1, deadline=Duration(seconds=1)))
    ros.listen(TakeoverReadiness, READINESS, BEST_EFFORT)
    for _ in range(2):
        ros.node.create_publisher(TakeoverReadiness, READINESS, latched(1))
    with publishing(ros, {"cabin/image_raw": fresh}):
        lines = [line for line in troubles(checked(ros, ["cabin"])) if READINESS in line]
    for words in (
        "has 2 publishers",
        "will get nothing: Subscription deadline",
        "best effort",
    ):
        assert sum(words in line for line in lines) == 1, lines


def test_our_own_camera_is_awaited_once_it_has_a_publisher(ros):
    config = Config(cameras={"cabin": {"source": "0"}}, **PATIENT)
    with publishing(ros, {"cabin/image_raw": fresh}, delay_s=2):
        heard, findings = check_topics(config, ros.namespace, 1, PATIENCE_S)
    assert heard and not faults(findings)
