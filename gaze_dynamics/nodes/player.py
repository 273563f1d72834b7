"""Plays a recording through the nodes without losing a record."""

import time
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from math import inf

from gaze_dynamics.core.errors import InputError
from gaze_dynamics.core.records import Frame, Record
from gaze_dynamics.core.stage import Stage
from gaze_dynamics.core.stamps import TickGrid
from gaze_dynamics.nodes.pace import Pace
from gaze_dynamics.nodes.publishers import ImagePublisher, RecordPublisher
from gaze_dynamics.nodes.session import Session
from gaze_dynamics.nodes.sim_clock import SimClock
from gaze_dynamics.nodes.stage_node import StageNode
from gaze_dynamics.pipeline.config import Config
from gaze_dynamics.pipeline.graph import NodeSpec, Topic, is_foreign
from gaze_dynamics.pipeline.offline import Sink

_DELIVERY_TIMEOUT_S = 30.0


class Player:
    """Feeds the topics `fed`, and waits after each record until the nodes have fallen quiet.

    Ticks and `/clock` follow the recording, so the results do not depend on the machine's speed.
    """

    def __init__(
        self,
        session: Session,
        stages: Mapping[NodeSpec, Stage],
        config: Config,
        fed: Sequence[Topic],
        sink: Sink,
    ) -> None:
        self._session = session
        self._sink = sink
        self._sent: Counter[Topic] = Counter()
        node = session.create_node("player")
        # Also those that the recording lacks: a live sensor has no place in its results.
        direct = [topic for spec in stages for topic in spec.inputs if is_foreign(topic)]
        self._images = {
            topic: ImagePublisher(node, topic) for topic in fed if topic.record is Frame
        }
        self._records = {
            topic: RecordPublisher(node, topic) for topic in fed if not is_foreign(topic)
        }
        nodes = {spec: session.create_node(spec.name) for spec in stages}
        self._clock = SimClock(node, nodes.values())
        self._nodes = [
            StageNode(
                nodes[spec],
                spec,
                stage,
                config,
                direct=direct,
                sink=self._on_published,
                ticking=False,
            )
            for spec, stage in stages.items()
        ]
        self._inputs = [item for node in self._nodes for item in node.inputs.values()]

    def play(
        self, records: Iterable[tuple[Topic, Record]], pace: Pace, duration_s: float = inf
    ) -> bool:
        """False if a signal or `duration_s` cut it short."""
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
        for node in self._nodes:
            node.finish()
            self._settle()
        self._clock.run_out()
        return complete

    def _tick(self, now: int) -> None:
        self._clock.set(now)
        for node in self._nodes:
            node.tick(now)
            self._settle()

    def _push(self, topic: Topic, record: Record) -> None:
        if topic in self._records:
            self._records[topic].publish(record)
            self._on_published(topic, record)
        else:
            if isinstance(record, Frame):
                self._images[topic].publish(record)
            self._sink(topic, record)
            for item in self._inputs:
                if item.topic == topic:
                    item.deliver(record)
        self._settle()

    def _on_published(self, topic: Topic, record: Record) -> None:
        self._sent[topic] += 1
        self._sink(topic, record)

    def _waiting(self) -> list[str]:
        return [item.name for item in self._inputs if item.received < self._sent[item.topic]]

    def _settle(self) -> None:
        if not self._session.spin_until(lambda: not self._waiting(), _DELIVERY_TIMEOUT_S):
            raise InputError(f"{self._waiting()[0]}: DDS does not deliver; check its profile")
        for item in self._inputs:
            if item.received > self._sent[item.topic]:
                raise InputError(
                    f"{item.name}: another process publishes it too, which would spoil the "
                    "results; choose another namespace or ROS_DOMAIN_ID"
                )
