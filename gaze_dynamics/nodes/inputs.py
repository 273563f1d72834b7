"""One input of a stage node: its messages as records, and how it is doing."""

import time
from collections.abc import Callable
from math import inf
from typing import Any

from rclpy.node import Node
from sensor_msgs.msg import CompressedImage

from gaze_dynamics.core.records import Frame, Intrinsics, Record
from gaze_dynamics.core.stamps import InputClock
from gaze_dynamics.io.camera_info import intrinsics_from
from gaze_dynamics.io.images import decode_compressed, decode_image
from gaze_dynamics.io.messages import record_from, stamp_of
from gaze_dynamics.nodes.heartbeat import PERIOD_S, Trouble, describe
from gaze_dynamics.nodes.publishers import check_topic_name
from gaze_dynamics.nodes.subscriptions import Subscription
from gaze_dynamics.pipeline.graph import Topic


class Input:
    """Gives `take` the records of one topic, from a subscription or from a runner."""

    def __init__(
        self,
        node: Node,
        topic: Topic,
        take: Callable[[Topic, Record], None],
        time_offset_s: float = 0.0,
    ) -> None:
        check_topic_name(topic.name)
        self.topic = topic
        self.name: str = node.resolve_topic_name(topic.name)
        self.received = 0
        self._node = node
        self._take = take
        self._clock = InputClock(self.name, node.get_logger().warning, time_offset_s)
        self._rejected = Trouble(node)
        self._subscription: Subscription | None = None
        self._heard_at = -inf

    def subscribe(self) -> None:
        self._subscription = Subscription(self._node, self.topic, self._on_message)

    def receive(self, record: Record) -> None:
        """Take a record straight from a sensor; a frame's stamp may still need repair."""
        if isinstance(record, Frame):
            stamp = self._clock.admit(record.stamp, self._node.get_clock().now().nanoseconds)
            if stamp is None:
                return
            record = Frame(stamp=stamp, frame_id=record.frame_id, pixels=record.pixels)
        self.deliver(record)

    def deliver(self, record: Record) -> None:
        """Take a record whose stamp is in order."""
        self._heard_at = time.monotonic()
        self._take(self.topic, record)

    @property
    def silent(self) -> bool:
        return time.monotonic() - self._heard_at > PERIOD_S

    def problems(self) -> list[str]:
        mismatches = self._subscription.mismatches() if self._subscription else []
        found = [f"{self.name} {text}" for text in mismatches] + self._rejected.current()
        if self.silent and not self.topic.optional:
            found.insert(0, f"no usable messages on {self.name}")
        return found

    def counts(self) -> dict[str, object]:
        if self._subscription is None and self.topic.record is not Frame:
            return {}
        counts = {"rejected": self._rejected.count}
        if self._subscription:
            counts |= {"received": self.received, "dropped": self._subscription.dropped}
        if self.topic.record is Frame:
            clock = self._clock
            counts |= {"late": clock.late, "unstamped": clock.unstamped, "jumps": clock.jumps}
        return {f"{self.name} {name}": count for name, count in counts.items()}

    def _on_message(self, message: Any) -> None:
        self.received += 1
        try:
            record = _record(message, self.topic.record)
        except Exception as error:  # a node outlives any message
            self._rejected.note(f"{self.name}: {describe(error)}")
            return
        if record is not None:
            self.receive(record)


def _record(message: Any, kind: type[Record]) -> Record | None:
    if kind is Intrinsics:
        return intrinsics_from(message)
    if kind is Frame:
        decode = decode_compressed if isinstance(message, CompressedImage) else decode_image
        frame_id = message.header.frame_id
        return Frame(stamp=stamp_of(message), frame_id=frame_id, pixels=decode(message))
    return record_from(message, kind)
