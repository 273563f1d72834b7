"""Messages in: subscriptions that suit whoever publishes."""

from collections.abc import Callable, Mapping
from typing import Any

from rclpy.node import Node
from rclpy.qos import DurabilityPolicy, QoSProfile, ReliabilityPolicy
from sensor_msgs.msg import CameraInfo, CompressedImage, Image

from gaze_dynamics.core.records import Frame, Intrinsics, Record
from gaze_dynamics.io.messages import message_name
from gaze_dynamics.nodes.heartbeat import steady_timer
from gaze_dynamics.nodes.publishers import RECORD_DEPTH, message_class
from gaze_dynamics.pipeline.graph import Topic

_LOOK_FOR_PUBLISHERS_S = 0.25
_SENSOR_TYPES: dict[type[Record], dict[str, Any]] = {
    Frame: {"sensor_msgs/msg/Image": Image, "sensor_msgs/msg/CompressedImage": CompressedImage},
    Intrinsics: {"sensor_msgs/msg/CameraInfo": CameraInfo},
}


class Subscription:
    """Gives `receive` a topic's messages: of images only the newest, of the rest all.

    Our own topics are reliable. One that others publish is followed: the type is what it carries,
    and it is reliable if every publisher offers that, since a reliable subscriber gets nothing
    from a best-effort publisher, and a best-effort one loses most large images.
    """

    def __init__(self, node: Node, topic: Topic, receive: Callable[[Any], None]) -> None:
        self.dropped = 0
        self._node = node
        self._topic = topic
        self._receive = receive
        self._types = _SENSOR_TYPES.get(topic.record) or {
            message_name(topic.record): message_class(topic.record)
        }
        self._subscription: Any = None
        self._sequence: int | None = None
        if topic.record in _SENSOR_TYPES or topic.optional:
            self._follow()
            steady_timer(node, _LOOK_FOR_PUBLISHERS_S, self._follow)
        else:
            self._subscribe(message_class(topic.record), QoSProfile(depth=RECORD_DEPTH))

    def mismatches(self) -> list[str]:
        """What is wrong with the topic's publishers."""
        publishers = self._publishers()
        wrong = sorted({info.topic_type for info in publishers} - self._types.keys())
        found = [f"carries {name}" for name in wrong]
        return [*found, f"has {len(publishers)} publishers"] if len(publishers) > 1 else found

    def _publishers(self) -> list[Any]:
        return list(self._node.get_publishers_info_by_topic(self._topic.name))

    def _follow(self) -> None:
        publishers = [info for info in self._publishers() if info.topic_type in self._types]
        if not publishers:
            return
        message = self._types[min(info.topic_type for info in publishers)]
        offers = [info.qos_profile for info in publishers]
        qos = QoSProfile(depth=1 if self._topic.record in _SENSOR_TYPES else RECORD_DEPTH)
        if any(offer.reliability != ReliabilityPolicy.RELIABLE for offer in offers):
            qos.reliability = ReliabilityPolicy.BEST_EFFORT
        latched = all(offer.durability == DurabilityPolicy.TRANSIENT_LOCAL for offer in offers)
        if latched and self._topic.record is Intrinsics:  # some drivers send it only once
            qos.durability = DurabilityPolicy.TRANSIENT_LOCAL
        current = self._subscription
        if current is None or (current.msg_type, current.qos_profile) != (message, qos):
            self._subscribe(message, qos)

    def _subscribe(self, message: Any, qos: QoSProfile) -> None:
        if self._subscription is not None:
            self._node.destroy_subscription(self._subscription)
        self._sequence = None
        self._subscription = self._node.create_subscription(
            message, self._topic.name, self._take, qos
        )

    def _take(self, message: Any, info: Mapping[str, Any]) -> None:
        sequence = info["publication_sequence_number"]  # None where the middleware has none
        if sequence is not None and self._sequence is not None:
            self.dropped += max(0, sequence - self._sequence - 1)
        self._sequence = sequence
        self._receive(message)
