"""Plays a recording through the nodes without losing a record."""

import time
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from math import inf
from typing import Any

from gaze_dynamics.core.errors import InputError, Warn
from gaze_dynamics.core.records import Frame, Record
from gaze_dynamics.core.stage import Stage
from gaze_dynamics.core.stamps import TickGrid
from gaze_dynamics.jobs.results.arrivals import OnMonitorClock
from gaze_dynamics.nodes.playback.clock import Pace, SimClock
from gaze_dynamics.nodes.runtime.executor import steady_timer
from gaze_dynamics.nodes.runtime.session import Session
from gaze_dynamics.nodes.stage.group import NodeGroup
from gaze_dynamics.nodes.topics.publishers import ImagePublisher, RecordPublisher
from gaze_dynamics.pipeline.config import Config
from gaze_dynamics.pipeline.declaration import NodeSpec
from gaze_dynamics.pipeline.router import Sink
from gaze_dynamics.pipeline.topics import TAKEOVER_REQUEST, TOLD_TOPICS, Topic, is_foreign

_DELIVERY_TIMEOUT_S = 30.0
_DISCOVERY_S = 0.5


class Player:
    """Plays the topics `fed`, sending each record only after the nodes have handled the last.

    Ticks and `/clock` follow the recording's time, so the results do not depend on the machine's
    speed. With `over_dds`, the nodes exchange their messages through DDS, as separate processes do.
    """

    def __init__(
        self,
        session: Session,
        stages: Mapping[NodeSpec, Stage],
        config: Config,
        fed: Sequence[Topic],
        sink: Sink,
        over_dds: bool = False,
    ) -> None:
        self._session = session
        self._sink = sink
        self._sent: Counter[Topic] = Counter()
        self._node = session.create_node("player")
        self._publishers: dict[Topic, ImagePublisher | RecordPublisher] = {
            topic: (ImagePublisher if topic.record is Frame else RecordPublisher)(self._node, topic)
            for topic in fed
            if topic.record is Frame or not is_foreign(topic)
        }
        self._ours = [topic for topic in fed if not is_foreign(topic)]
        self._ours += [topic for spec in stages for topic in spec.outputs]
        # No sensor's input subscribes to DDS, even one that the recording lacks, so that live data
        # cannot get into the results. A planner under test may make the requests, though.
        sent = set(self._ours if over_dds else ())
        direct = {topic for spec in stages for topic in spec.inputs} - sent
        outside = {TAKEOVER_REQUEST}.difference(fed)
        direct -= outside
        if outside:
            self._sink = sink = OnMonitorClock(sink, outside)
        self._group = NodeGroup(config, direct, self._count if over_dds else sink)
        nodes = {spec: session.create_node(spec.name) for spec in stages}
        self._clock = SimClock(self._node, nodes.values())
        for spec, stage in stages.items():
            self._group.add(nodes[spec], spec, stage, ticking=False)
        inputs = [item for node in self._group.nodes for item in node.inputs.values()]
        for item in inputs:
            if item.topic in outside:
                item.listeners.append(sink)
        self._subscribers = [item for item in inputs if item.topic in sent]

    def keep_clear_of_others(self, warn: Warn) -> None:
        """Check now, and then periodically, for other publishers of our topics.

        Raise `InputError` if another monitor is running. If another process publishes `/clock`,
        warn and stop publishing it.
        """

        def check() -> None:
            only_ours = (t.name for t in self._ours if t not in TOLD_TOPICS)
            for name in map(self._node.resolve_topic_name, only_ours):
                if self._node.count_publishers(name) > 1:
                    raise InputError(
                        f"{name}: another process publishes it too, and its readers would get "
                        "the recording as well; choose another namespace or ROS_DOMAIN_ID"
                    )
            if self._clock.give_way():
                warn("another process publishes /clock, so the recording's time is not sent")

        time.sleep(_DISCOVERY_S)
        check()
        steady_timer(self._node, _DISCOVERY_S, check)

    def play(
        self, records: Iterable[tuple[Topic, Record]], pace: Pace, duration_s: float = inf
    ) -> bool:
        """Play the records. Return False if a stop signal or `duration_s` ended playback early."""
        until = time.monotonic() + duration_s
        grid, complete = TickGrid(), True
        for topic, record in records:
            self._session.spin(min(pace.due(record.stamp), until) - time.monotonic())
            if self._session.stopping or time.monotonic() >= until:
                complete = False
                break
            for now in grid.before(record.stamp):
                self._tick(now)
            self._clock.set(record.stamp)
            self._push(topic, record)
        for node in self._group.nodes:
            node.finish()
            self._settle()
        self._clock.run_out()
        return complete

    def _tick(self, now: int) -> None:
        self._clock.set(now)
        for node in self._group.nodes:
            node.tick(now)
            self._settle()

    def _push(self, topic: Topic, record: Any) -> None:
        if publisher := self._publishers.get(topic):
            publisher.publish(record)
        self._group.router.publish([(topic, record)])
        self._settle()

    def _count(self, topic: Topic, record: Record) -> None:
        self._sent[topic] += 1
        self._sink(topic, record)

    def _waiting(self) -> list[str]:
        return [item.name for item in self._subscribers if item.received < self._sent[item.topic]]

    def _settle(self) -> None:
        """Spin until every message that was sent through DDS has been received."""
        if self._subscribers and not self._session.spin_until(
            lambda: not self._waiting(), _DELIVERY_TIMEOUT_S
        ):
            raise InputError(f"{self._waiting()[0]}: DDS does not deliver; check its profile")
