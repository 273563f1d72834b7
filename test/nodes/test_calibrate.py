"""A driver made of photographs follows the prompts, filmed by another node on real DDS."""

import os
import signal
import threading
import time
from contextlib import contextmanager
from itertools import count

import pytest
from sensor_msgs.msg import Image

from gaze_dynamics.core.errors import InputError
from gaze_dynamics.core.records import Zone
from gaze_dynamics.nodes.calibrate import calibrate_live
from gaze_dynamics.pipeline.config import Config, load_config
from gaze_dynamics.pipeline.sensors import Camera
from gaze_dynamics.pipeline.stages.zone_classifier import build_zone_classifier
from gaze_dynamics.zones.guided.guide import TARGETS, Pace
from support.cars import photographs, swaying
from support.ros import image
from support.streams import mjpeg_camera

PACE = Pace(reaction_s=0.4, hold_s=0.8, lead_s=0)
CONFIG = Config(cameras={"dash": Camera(topic="dash/image")})


@contextmanager
def filming(ros, picture):
    publisher, done = ros.node.create_publisher(Image, "dash/image", 1), threading.Event()

    def shoot():
        for frame in count():
            if done.wait(1 / 30):
                return
            publisher.publish(image(swaying(picture(), frame), time.time_ns()))

    thread = threading.Thread(target=shoot)
    thread.start()
    try:
        yield
    finally:
        done.set()
        thread.join()


def test_a_driver_who_follows_the_prompts_calibrates_the_car(ros, shared_data, tmp_path):
    pictures, said = photographs(shared_data), []

    def picture():
        return pictures["left" if said and TARGETS[Zone.LEFT].upper() in said[-1] else "front"]

    options = {"config": CONFIG, "zones": ["left"], "pace": PACE, "namespace": ros.namespace}
    with filming(ros, picture):
        summary = calibrate_live([], tmp_path / "car", say=said.append, **options)
    assert all(prompt.startswith("\a") for prompt in said[1:])
    assert {name: zone["looks"] for name, zone in summary["zones"].items()} == {
        "front": 3,
        "left": 2,
    }
    config = load_config(tmp_path / "car" / "settings.yaml")
    assert config.cameras["dash"].topic == "dash/image"
    assert build_zone_classifier(config).status()["calibration"] == "confirmed"


def test_ctrl_c_at_the_first_prompt_writes_nothing(ros, portrait, tmp_path):
    def say(text):
        if "Look at" in text:
            os.kill(os.getpid(), signal.SIGINT)

    options = {"config": CONFIG, "pace": PACE, "namespace": ros.namespace, "say": say}
    with filming(ros, lambda: portrait[::2, ::2]), pytest.raises(InputError, match="stopped"):
        calibrate_live([], tmp_path / "car", **options)
    assert not (tmp_path / "car").exists()


def test_a_stream_of_an_empty_seat_is_refused(ros, tmp_path):
    with (
        mjpeg_camera() as camera,
        pytest.raises(InputError, match=r"cannot calibrate: no .* in 2 s"),
    ):
        calibrate_live(camera.url, tmp_path / "car", pace=Pace(wait_s=2), namespace=ros.namespace)
    assert camera.frames
