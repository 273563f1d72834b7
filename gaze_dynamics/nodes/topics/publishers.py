"""Publishes records, as our own messages or as `Image` and `CameraInfo`."""

from typing import Any

import numpy as np
from rclpy.event_handler import PublisherEventCallbacks
from rclpy.exceptions import NameValidationException
from rclpy.expand_topic_name import expand_topic_name
from rclpy.node import Node
from rclpy.qos import DurabilityPolicy, QoSProfile
from rclpy.validate_full_topic_name import validate_full_topic_name
from sensor_msgs.msg import CameraInfo, Image

from gaze_dynamics.core.errors import InputError
from gaze_dynamics.core.records import Frame, Record
from gaze_dynamics.io.messages import camera_info
from gaze_dynamics.nodes.dds.privacy import privacy_of
from gaze_dynamics.nodes.topics.types import MESSAGES, message_class
from gaze_dynamics.pipeline.topics import Topic, intrinsics_topic

# About half a minute at 30 Hz, so that a node that stalls loses no small records.
RECORD_DEPTH = 1000
_IMAGE_DEPTH = 2


def create_publisher(node: Node, message: Any, topic: str, qos: QoSProfile | int) -> Any:
    """Create a publisher without rclpy's QoS event handlers, which slow every executor wait."""
    events = PublisherEventCallbacks(use_default_callbacks=False)
    return node.create_publisher(message, topic, qos, event_callbacks=events)


def publisher_of(
    record: type[Record], node: Node, message: Any, topic: str, qos: QoSProfile | int
) -> Any:
    """Create a publisher for this type of record, on loopback only if the type is private.

    Returns None if the type is private and the middleware cannot keep it on this computer.
    """
    sender = privacy_of(node).publishing_node(node, record)
    # Resolve the name with `node`, because its loopback twin has no remappings.
    return sender and create_publisher(sender, message, node.resolve_topic_name(topic), qos)


def latched(depth: int) -> QoSProfile:
    return QoSProfile(depth=depth, durability=DurabilityPolicy.TRANSIENT_LOCAL)


def check_topic_name(name: str) -> None:
    try:
        validate_full_topic_name(expand_topic_name(name, "node", "/"))
    except (NameValidationException, ValueError) as error:
        raise InputError(f"{name}: {str(error).splitlines()[0].removesuffix(':')}") from None


class RecordPublisher:
    """Publishes records as our messages. It skips them if nobody subscribes, unless latched."""

    def __init__(self, node: Node, topic: Topic) -> None:
        self.topic = topic
        qos = latched(1) if topic.latched else RECORD_DEPTH
        self._publisher = publisher_of(
            topic.record, node, message_class(topic.record), topic.name, qos
        )

    def publish(self, record: Any) -> None:
        if self._publisher and (self.topic.latched or self._publisher.get_subscription_count()):
            self._publisher.publish(MESSAGES.message(record))


class ImagePublisher:
    """Publishes frames as `Image` and `CameraInfo`, each only while it has a subscriber.

    The publishers are reliable, which also serves best-effort subscribers.
    """

    def __init__(
        self, node: Node, topic: Topic, model: camera_info.CameraInfo | None = None
    ) -> None:
        check_topic_name(topic.name)
        self._model = model
        self._images = publisher_of(Frame, node, Image, topic.name, _IMAGE_DEPTH)
        self._infos = create_publisher(node, CameraInfo, intrinsics_topic(topic).name, _IMAGE_DEPTH)

    def publish(self, frame: Frame) -> None:
        if self._infos.get_subscription_count():
            self._infos.publish(_info_message(frame, self._model))
        if self._images and self._images.get_subscription_count():
            self._images.publish(image_message(frame))


def image_message(frame: Frame) -> Image:
    """Return `mono8` for pixels of (height, width), and `bgr8` for (height, width, 3)."""
    pixels = np.ascontiguousarray(frame.pixels)
    height, width = pixels.shape[:2]
    message = Image(
        header=MESSAGES.header(frame.stamp, frame.frame_id),
        height=height,
        width=width,
        encoding="mono8" if pixels.ndim == 2 else "bgr8",
        step=pixels.nbytes // height,
    )
    message.data.frombytes(pixels.data.cast("B"))  # assigning an array is a hundred times slower
    return message


def _info_message(frame: Frame, model: camera_info.CameraInfo | None) -> CameraInfo:
    """Without a calibration the matrices stay zero, which in ROS means "uncalibrated"."""
    height, width = frame.pixels.shape[:2]
    values = model.model_dump(mode="json") if model else {"width": width, "height": height}
    return CameraInfo(header=MESSAGES.header(frame.stamp, frame.frame_id), **values)
