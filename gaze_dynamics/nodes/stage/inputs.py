"""One input of a stage node: decodes its messages into records, and reports its health."""

import time
from collections.abc import Callable
from dataclasses import replace
from math import inf
from typing import Any

from rclpy.node import Node

from gaze_dynamics.core.records import (
    Intrinsics,
    Record,
    StaticTransforms,
)
from gaze_dynamics.core.records.base import Trait
from gaze_dynamics.core.stamps import InputClock, seconds
from gaze_dynamics.io.messages.convert import record_from
from gaze_dynamics.io.messages.sensors import SENSOR_TYPES
from gaze_dynamics.nodes.runtime.heartbeat import PERIOD_S, Health, Rate, Trouble, describe
from gaze_dynamics.nodes.topics.publishers import check_topic_name
from gaze_dynamics.nodes.topics.subscriptions import Subscription
from gaze_dynamics.pipeline.topics import Topic


class Input:
    """Passes one topic's records to `take`, whether they come from a subscription or a runner."""

    def __init__(self, node: Node, topic: Topic, take: Callable[[Topic, Record], None]) -> None:
        check_topic_name(topic.name)
        self.topic = topic
        self.name: str = node.resolve_topic_name(topic.name)
        self.received = 0
        self.listeners: list[Callable[[Topic, Record], None]] = []  # each hears what `take` gets
        self._node = node
        self._now = node.get_clock().now
        self._take = take
        self._decoders = SENSOR_TYPES.get(topic.record)
        self._clock = InputClock(
            self.name,
            node.get_logger().debug if topic.quiet else node.get_logger().warning,
            topic.time_offset_s,
            Trait.REPEATS_STAMPS in topic.record.traits,
        )
        self._rejected = Trouble(node)
        self._subscription: Subscription | None = None
        self._stamp: int | None = None
        self._heard_at = -inf
        self._taken = 0
        self._rate = Rate()

    def subscribe(self) -> None:
        self._subscription = Subscription(self._node, self.topic, self._on_message)

    def share_with(self, other: "Input") -> None:
        """Give `other` each record too, so that it needs no subscription of its own."""
        self.listeners.append(lambda _, record: other.deliver(record))

    def receive(self, record: Record) -> None:
        """Accept a record from its publisher. A sensor's stamp is checked and corrected first."""
        stamp: int | None = record.stamp
        if self.topic.sensor:
            stamp = self._clock.admit(record.stamp, self._now().nanoseconds)
        if stamp is not None:
            self.deliver(record if stamp == record.stamp else replace(record, stamp=stamp))

    def deliver(self, record: Record) -> None:
        """Pass on a record whose stamp has already been checked."""
        self._heard_at, self._stamp = time.monotonic(), record.stamp
        self._taken += 1
        for listener in self.listeners:
            listener(self.topic, record)
        self._take(self.topic, record)

    @property
    def lost(self) -> int:
        return self._rejected.count + (self._subscription.dropped if self._subscription else 0)

    @property
    def silent(self) -> bool:
        return time.monotonic() - self._heard_at > PERIOD_S

    def report(self, health: Health) -> None:
        """Add this input's problems and values to a heartbeat."""
        # An optional stage that never ran is not a problem, but one that has stopped is.
        stopped = self._stamp is not None and not self._decoders
        if Trait.SPORADIC in self.topic.record.traits:
            if stopped and not self._node.count_publishers(self.name):
                health.problems.append(f"nothing publishes {self.name} any more")
        elif self.silent and (stopped or not self.topic.optional):
            health.problems.append(f"no usable messages on {self.name}")
        if self._subscription:
            health.problems += [f"{self.name} {text}" for text in self._subscription.mismatches()]
        health.problems += self._rejected.current()
        health.values |= {f"{self.name} {name}": value for name, value in self._values().items()}

    def _values(self) -> dict[str, object]:
        if self.topic.record is Intrinsics:
            return {"calibrated": self._stamp is not None}
        if self.topic.record is StaticTransforms:  # sent once, with any stamp
            return {"received": self.received, "rejected": self._rejected.count}
        age = inf if self._stamp is None else seconds(self._now().nanoseconds - self._stamp)
        values: dict[str, object] = {
            "rate_hz": self._rate.of(self._taken),
            "age_s": round(age, 3),
            "rejected": self._rejected.count,
        }
        if self._subscription:
            values |= {"received": self.received, "dropped": self._subscription.dropped}
        if self.topic.sensor:
            clock = self._clock
            values |= {"late": clock.late, "unstamped": clock.unstamped, "jumps": clock.jumps}
        return values

    def _on_message(self, message: Any, type_name: str) -> None:
        self.received += 1
        decoders = self._decoders
        try:
            record = (
                decoders[type_name](message)
                if decoders
                else record_from(message, self.topic.record)
            )
        except Exception as error:  # a bad message must not stop the node
            self._rejected.note(f"{self.name}: {describe(error)}")
            return
        if record is not None:
            self.receive(record)
