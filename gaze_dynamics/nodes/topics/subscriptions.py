"""Subscriptions that adapt to the type and QoS of a topic's publishers."""

import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any

from rclpy.event_handler import SubscriptionEventCallbacks
from rclpy.node import Node
from rclpy.qos import DurabilityPolicy, QoSProfile, ReliabilityPolicy

from gaze_dynamics.core.errors import InputError
from gaze_dynamics.core.records import (
    Command,
    Intrinsics,
    Transforms,
)
from gaze_dynamics.core.records.base import Trait
from gaze_dynamics.io.messages.convert import message_name
from gaze_dynamics.io.messages.sensors import decoders_for
from gaze_dynamics.nodes.runtime.executor import steady_timer
from gaze_dynamics.nodes.topics.publishers import RECORD_DEPTH
from gaze_dynamics.nodes.topics.types import installed_class, package_of
from gaze_dynamics.pipeline.topics import Topic, is_foreign

_LOOK_FOR_PUBLISHERS_S = 0.25
_BATCH_S = 0.01  # the longest that a busy topic keeps timers and other topics waiting


def readable_types(topic: Topic) -> dict[str, Any]:
    """The class of each type that we read on the topic; None where its package is missing."""
    types = {name: installed_class(name) for name in decoders_for(topic.record)}
    if not (topic.optional or any(types.values())):
        raise InputError(f"{topic.name}: {_needs(types)}")
    return types


def _needs(types: Mapping[str, Any]) -> str:
    packages = " or ".join(sorted(set(map(package_of, types))))
    return f"needs the ROS package {packages}, which is not installed"


def _is_reliable(publisher: Any) -> bool:
    return bool(publisher.qos_profile.reliability == ReliabilityPolicy.RELIABLE)


class Subscription:
    """Calls `receive` with each message of a topic and the name of its type.

    For large messages only the newest is queued. Our own topics are always reliable. On a topic
    that others publish, or an optional one, the subscription follows the publishers: it uses their
    type, and is reliable if all of them are. This is because a reliable subscriber gets nothing
    from a best-effort publisher, while a best-effort subscriber loses most large images.
    """

    def __init__(self, node: Node, topic: Topic, receive: Callable[[Any, str], None]) -> None:
        self.dropped = 0
        self._node = node
        self._topic = topic
        self._traits = topic.record.traits
        self._receive = receive
        self._types = readable_types(topic)
        self._type = ""
        self._subscription: Any = None
        self._sequence: int | None = None
        # Any node may publish these, so gaps in their sequence numbers do not mean losses.
        self._shared = issubclass(topic.record, Transforms | Command)
        self._followed = is_foreign(topic) or topic.optional
        # What is sent only once would be lost while we look for its publisher.
        if not self._followed or (Trait.SPORADIC in self._traits and not is_foreign(topic)):
            self._subscribe(message_name(topic.record), QoSProfile(depth=RECORD_DEPTH))
        if self._followed:
            self._follow()
            steady_timer(node, _LOOK_FOR_PUBLISHERS_S, self._follow)

    def mismatches(self) -> list[str]:
        """What is wrong with the topic's publishers."""
        publishers = self._publishers()
        found = []
        for name in sorted({info.topic_type for info in publishers}):
            if name not in self._types:
                found.append(f"carries {name}")
            elif not self._types[name]:
                found.append(_needs({name: None}))
        if not self._followed and not all(map(_is_reliable, publishers)):
            found.append("has a best-effort publisher, which we cannot receive")
        if len(publishers) > 1 and not self._shared:
            found.append(f"has {len(publishers)} publishers")
        return found

    def _publishers(self) -> list[Any]:
        return list(self._node.get_publishers_info_by_topic(self._topic.name))

    def _follow(self) -> None:
        publishers = [info for info in self._publishers() if self._types.get(info.topic_type)]
        if not publishers:
            return
        name = min(info.topic_type for info in publishers)
        offers = [info.qos_profile for info in publishers]
        qos = QoSProfile(depth=1 if Trait.NEWEST_ONLY in self._traits else RECORD_DEPTH)
        if not all(map(_is_reliable, publishers)):
            qos.reliability = ReliabilityPolicy.BEST_EFFORT
        kept = all(offer.durability == DurabilityPolicy.TRANSIENT_LOCAL for offer in offers)
        # Some drivers send their calibration only once.
        if self._topic.latched or (kept and self._topic.record is Intrinsics):
            qos.durability = DurabilityPolicy.TRANSIENT_LOCAL
        if self._subscription is None:
            with suppress(RuntimeError):  # this process still holds the topic with another type
                self._subscribe(name, qos)
        elif name != self._type or self._subscription.qos_profile != qos:
            # Resubscribe only on the next poll: the executor may still be waiting on this one.
            self._node.destroy_subscription(self._subscription)
            self._subscription = None

    def _subscribe(self, name: str, qos: QoSProfile) -> None:
        self._type, self._sequence = name, None
        take = self._take_batch if Trait.BUSY in self._traits else self._take
        # rclpy's QoS event handlers slow every wait, and `mismatches` reports the same problems.
        events = SubscriptionEventCallbacks(use_default_callbacks=False)
        self._subscription = self._node.create_subscription(
            self._types[name], self._topic.name, take, qos, event_callbacks=events
        )

    def _take(self, message: Any, info: Mapping[str, Any]) -> None:
        sequence = info["publication_sequence_number"]  # None where the middleware has none
        if sequence is not None and self._sequence is not None and not self._shared:
            self.dropped += max(0, sequence - self._sequence - 1)
        self._sequence = sequence
        self._receive(message, self._type)

    def _take_batch(self, message: Any, info: Mapping[str, Any]) -> None:
        """Take the queued messages too: the executor's one message per round may not keep up."""
        self._take(message, info)
        subscription, until = self._subscription, time.monotonic() + _BATCH_S
        while time.monotonic() < until:
            with subscription.handle:  # as in rclpy's `wait_for_message`; there is no public way
                taken = subscription.handle.take_message(subscription.msg_type, False)
            if taken is None:
                return
            self._take(*taken)
