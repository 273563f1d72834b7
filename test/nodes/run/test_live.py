"""The whole graph, live, on two cameras that misbehave."""

import threading
from dataclasses import replace
from itertools import pairwise

import cv2
import numpy as np
import pytest
from sensor_msgs.msg import Image

from gaze_dynamics import msg
from gaze_dynamics.core.mount import STRAIGHT_AHEAD
from gaze_dynamics.core.records import Glance, Readiness, Zone, ZoneReason
from gaze_dynamics.core.stage import Stage
from gaze_dynamics.core.stamps import SECOND
from gaze_dynamics.io.messages.convert import stamp_of
from gaze_dynamics.nodes.run.live import start_live
from gaze_dynamics.pipeline.config import Config
from gaze_dynamics.pipeline.graph import build_graph, load_stages
from gaze_dynamics.pipeline.sensors import Camera
from gaze_dynamics.pipeline.stages.face import face_topic
from gaze_dynamics.pipeline.stages.perspective_selector import DRIVER_FACE
from gaze_dynamics.pipeline.stages.zone_classifier import GAZE_ZONE
from support.ros import PATIENCE_S, image

CAMERAS = ("mirror", "pillar")


class Car:
    def __init__(self, ros, pixels):
        config = Config(cameras={name: Camera(mount=STRAIGHT_AHEAD) for name in CAMERAS})
        self.records = []
        self.zones = ros.listen(msg.GazeZone, GAZE_ZONE.name)
        self.faces = ros.listen(msg.Face, DRIVER_FACE.name)
        stages = load_stages(build_graph(config), config)
        start_live(ros.session, stages, config, lambda _, record: self.records.append(record))
        self.stamp = 100 * SECOND
        self._ros = ros
        self._pixels, self._rng = pixels, np.random.default_rng(0)
        self._cameras = {name: ros.publisher(Image, f"{name}/image_raw") for name in CAMERAS}

    def film(self, cameras, until, stamped=True):
        """Send frames from these cameras until a fresh zone meets the condition."""

        def shoot():
            self.stamp += SECOND // 10
            # Without a sensor's noise, the camera would be taken for frozen.
            pixels = self._pixels ^ self._rng.integers(0, 4, self._pixels.shape, np.uint8)
            for name in cameras:
                self._cameras[name].publish(image(pixels, self.stamp * stamped))
            self._ros.settle()

        self.zones.clear()
        self._ros.wait(lambda: self.zones and until(self.zones[-1]), shoot, every_s=0.001)


def seen(zone):
    return zone.reason == ZoneReason.OBSERVED


@pytest.fixture
def car(ros, portrait):
    return Car(ros, cv2.cvtColor(portrait, cv2.COLOR_BGR2GRAY))


def test_one_camera_dies_then_both_then_one_returns(ros, car):
    car.film(CAMERAS, seen)
    dead = car.faces[-1].camera
    (other,) = set(CAMERAS) - {dead}
    car.film([other], lambda zone: seen(zone) and car.faces[-1].camera == other)
    ros.report("perspective_selector", lambda status: f"{dead}/face" in status.message)

    car.film([], lambda zone: zone.reason == ZoneReason.NO_INPUT)
    assert car.zones[-1].zone == Zone.UNKNOWN

    car.film([dead], seen)
    assert car.faces[-1].camera == dead


def test_a_looping_bag_starts_afresh_and_says_so_once(ros, car, capfd):
    car.stamp = 108 * SECOND
    car.film(CAMERAS, lambda zone: seen(zone) and stamp_of(zone) >= 110 * SECOND)
    car.stamp = 100 * SECOND
    car.film(CAMERAS, lambda zone: seen(zone) and 101 * SECOND < stamp_of(zone) < 108 * SECOND)
    assert 100 * SECOND < car.records[-1].stamp < 108 * SECOND
    assert all(glance.duration >= 0 for glance in car.records if isinstance(glance, Glance))
    log = capfd.readouterr().err
    assert [log.count(f"{name}/image_raw: time jumped back") for name in CAMERAS] == [1, 1]


def test_time_advances_on_images_without_stamps(ros, car):
    forecasts = ros.listen(msg.Maneuver, "driver/maneuver")
    car.film(CAMERAS[:1], seen, stamped=False)
    forecasts.clear()
    car.film(CAMERAS[:1], lambda zone: seen(zone) and len(forecasts) >= 3, stamped=False)
    assert all(0 < stamp_of(a) < stamp_of(b) for a, b in pairwise(forecasts))


def test_readiness_says_unknown_while_another_stage_is_still_compiling(ros):
    config, compiled = Config(), threading.Event()
    builders = load_stages(build_graph(config)[1:], config)
    slow, build = next(iter(builders.items()))
    builders[slow] = lambda: compiled.wait(PATIENCE_S) and build()
    told = []

    def listen(message):
        told.append(message.readiness)
        if len(told) == 3:
            compiled.set()

    ros.node.create_subscription(msg.TakeoverReadiness, "driver/takeover_readiness", listen, 10)
    start_live(ros.session, builders, config, lambda topic, record: None)
    assert told[:3] == [Readiness.UNKNOWN] * 3


def test_a_second_monitor_is_reported_and_a_steady_gaze_is_not(ros, car):
    ros.node.create_publisher(msg.GazeZone, GAZE_ZONE.name, 1)
    assert "driver/gaze_zone has 2 publishers" in ros.report("zone_classifier").message
    assert "driver/glance" not in ros.report("task_classifier").message


def test_two_stages_both_get_the_frames_of_one_camera(ros, face_clip):
    config = Config(cameras={"cabin": Camera(source=str(face_clip), loop=True)})
    face = next(spec for spec in build_graph(config) if spec.kind == "face")
    second = replace(
        face,
        declaration=replace(face.declaration, per_camera=False),
        outputs=(face_topic("second"),),
    )
    heard = set()
    stages = load_stages([face, second], config)
    start_live(ros.session, stages, config, lambda topic, _: heard.add(topic.name))
    ros.wait(lambda: len(heard) == 2)
    assert heard == {"cabin/face", "second/face"}


def test_two_stages_share_one_subscription_and_one_decoded_image(ros):
    class Reader(Stage):
        def step(self, record):
            frames.append(record)
            return []

    frames, config = [], Config()
    readers = {spec: Reader for spec in build_graph(config) if spec.kind in ("face", "body")}
    start_live(ros.session, readers, config, lambda topic, record: None)
    camera = ros.publisher(Image, "cabin/image_raw")
    camera.publish(image(np.zeros((48, 64), np.uint8), SECOND))
    ros.wait(lambda: len(frames) == 2)
    assert frames[0] is frames[1] and camera.get_subscription_count() == 1
