"""What a topic is, and the topics of the sensors. Each stage declares the topics that it gives."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from gaze_dynamics.core.records import (
    Command,
    Frame,
    Intrinsics,
    Record,
    StaticTransforms,
    TakeoverRequest,
    Transforms,
)
from gaze_dynamics.io.messages.sensors import SENSOR_TYPES
from gaze_dynamics.pipeline.sensors import Sensor

if TYPE_CHECKING:
    from gaze_dynamics.pipeline.config import Config


@dataclass(frozen=True)
class Topic:
    """A name and a type of record. The other fields say how runners treat it."""

    name: str
    record: type[Record]
    optional: bool = field(default=False, compare=False)  # silence on it is no fault
    latched: bool = field(default=False, compare=False)  # a late subscriber gets the last message
    sensor: bool = field(default=False, compare=False)  # others stamp it, so stamps are checked
    quiet: bool = field(default=False, compare=False)  # another reader warns of its bad stamps
    time_offset_s: float = field(default=0.0, compare=False)  # added to a sensor's stamps
    outlet: str = field(default="", compare=False)  # names extra ROS outputs: see nodes' OUTLETS


STATIC_TRANSFORMS = Topic("/tf_static", StaticTransforms, optional=True, latched=True)
TRANSFORMS = Topic("/tf", Transforms, optional=True)
TAKEOVER_REQUEST = Topic("planner/takeover_request", TakeoverRequest, optional=True)
COMMAND = Topic("driver/command", Command, optional=True)
# Any node may tell the monitor these. They come seldom, and perhaps unstamped.
TOLD_TOPICS = TAKEOVER_REQUEST, COMMAND
OVERLAY_TOPIC = "driver/overlay"  # pictures that we draw, and never read


def is_foreign(topic: Topic) -> bool:
    """Whether another package's node publishes it."""
    return topic.sensor or topic.record in SENSOR_TYPES


def sensor_topic(name: str, record: type[Record], sensor: Sensor) -> Topic:
    return Topic(name, record, sensor=True, time_offset_s=sensor.time_offset_s)


def image_topic(config: "Config", camera: str) -> Topic:
    video = config.videos[camera]
    return sensor_topic(video.topic or f"{camera}/image_raw", Frame, video)


def intrinsics_topic(image: Topic) -> Topic:
    """By ROS convention `camera_info` is the raw image topic's sibling."""
    namespace, slash, _ = image.name.removesuffix("/compressed").rpartition("/")
    return Topic(f"{namespace}{slash}camera_info", Intrinsics, optional=True)


def camera_topics(config: "Config", camera: str) -> tuple[Topic, Topic]:
    """A camera's images and its calibration."""
    image = image_topic(config, camera)
    return image, intrinsics_topic(image)
