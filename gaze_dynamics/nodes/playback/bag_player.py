"""Plays a bag's own messages to nodes in other processes, on simulated time."""

import time
from collections import Counter
from collections.abc import Sequence
from functools import partial
from typing import Any

from diagnostic_msgs.msg import DiagnosticArray
from rclpy.node import Node

from gaze_dynamics.core.errors import InputError, Warn
from gaze_dynamics.core.records import Cloud, Frame, Objects
from gaze_dynamics.io.bags.definitions import ros2_name
from gaze_dynamics.io.bags.reader import BagMessage
from gaze_dynamics.io.messages.convert import record_from
from gaze_dynamics.jobs.recording.bag_sources import BagSource
from gaze_dynamics.jobs.recording.merge import Recording
from gaze_dynamics.jobs.results.arrivals import OnMonitorClock, Reassembler, outside_topics
from gaze_dynamics.nodes.playback.clock import Pace, SimClock
from gaze_dynamics.nodes.playback.leash import Leash
from gaze_dynamics.nodes.runtime.session import Session
from gaze_dynamics.nodes.stage.inputs import Input
from gaze_dynamics.nodes.topics.publishers import RECORD_DEPTH, latched, publisher_of
from gaze_dynamics.nodes.topics.types import installed_class, message_class, package_of
from gaze_dynamics.pipeline.declaration import NodeSpec
from gaze_dynamics.pipeline.router import Sink
from gaze_dynamics.pipeline.topics import TAKEOVER_REQUEST, TOLD_TOPICS, Topic, is_foreign

_START_UP_S = 120.0  # a first start compiles code
# How long to wait for a node's output before moving on.
_FIRST_ANSWER_S, _ANSWER_S = 20.0, 2.0
_MATCHING_S, _DISCOVERY_S = 20.0, 1.0
_QUIET_S = 0.5
# Nodes keep only the newest of these, and publish a result for each.
_ANSWERED = Frame, Cloud, Objects


def awaited_answers(specs: Sequence[NodeSpec]) -> dict[Topic, Topic]:
    """Map each topic of images, point clouds or objects to the output that answers its messages.

    That is the first output of the first node that reads the topic. A later reader, such as the
    body stage, may answer only some of the messages, so playback cannot wait for it.
    """
    answers: dict[Topic, Topic] = {}
    for spec in specs:
        for topic in spec.inputs:
            if topic.record in _ANSWERED:
                answers.setdefault(topic, spec.outputs[0])
    return answers


class BagPlayer:
    """Publishes a bag's messages and `/clock`, and passes the nodes' outputs to `sink`.

    Before it sends an image, point cloud or object list, it waits for the answer to the previous
    one. Simulated time pauses meanwhile, so that a slow node skips nothing.
    """

    def __init__(
        self,
        session: Session,
        node: Node,
        recording: Recording,
        specs: Sequence[NodeSpec],
        warn: Warn,
    ) -> None:
        self.sink: Sink = lambda topic, record: None
        self._session = session
        self._node = node
        self._warn = warn
        self._clock = SimClock(node)
        sources = [source for source in recording.sources if isinstance(source, BagSource)]
        self._bag = sources[-1].route.bag
        # The nodes use header stamps, which may be on a different clock from the bag's own times.
        self._shift = recording.starts[sources[-1]] - sources[-1].first_arrival
        self._sources = {next(iter(source.route.topics)): source for source in sources}
        for source in sources:
            source.taken = 0  # from here on, this counts the messages that were played
        self._topics = {name: t for source in sources for name, t in source.route.topics.items()}
        self._publishers = {n: p for n in self._topics if (p := self._publisher(n)) is not None}
        self._leash = Leash(session, node) if TAKEOVER_REQUEST in recording.topics else None
        self._answers = awaited_answers(specs)
        self._awaited: set[Topic] = set()
        self._heard: Counter[Topic] = Counter()
        self._unanswered: Counter[str] = Counter()
        own = [topic for topic in self._topics.values() if not is_foreign(topic)]
        # A planner under test may publish what the bag lacks, and clips need the pictures.
        outside = [topic for topic in outside_topics(specs, recording.config) if topic not in own]
        self._reassembler = Reassembler(lambda topic, record: self.sink(topic, record))
        # The bag's own requests and commands may be unstamped too.
        self._take = OnMonitorClock(self._reassembler, [*outside, *TOLD_TOPICS])
        inputs = [Input(node, topic, self._take) for topic in outside]
        for item in inputs:
            item.subscribe()
        self._filmed = {item.topic: item for item in inputs if item.topic.record is Frame}
        self._outputs = [self._listen(topic) for spec in specs for topic in spec.outputs]
        for topic in own:
            self._listen(topic)
        self._readers = {
            name: {spec.name for spec in specs if topic.name in (t.name for t in spec.inputs)}
            for name, topic in self._topics.items()
        }
        self._absent = {f"{node.get_namespace().rstrip('/')}/{spec.name}" for spec in specs}
        self._reports = node.create_subscription(
            DiagnosticArray, "/diagnostics", self._on_report, RECORD_DEPTH
        )

    def wait_for_nodes(self) -> None:
        """Wait until every node has reported on `/diagnostics`, and has found our topics."""
        session = self._session
        if not session.spin_until(lambda: session.stopping or not self._absent, _START_UP_S):
            raise InputError(f"these nodes did not start: {', '.join(sorted(self._absent))}")
        self._node.destroy_subscription(self._reports)
        session.spin_until(lambda: session.stopping or self._is_connected(), _MATCHING_S)
        session.spin(_DISCOVERY_S)  # for the topics between the nodes
        if self._clock.give_way():
            raise InputError("/clock: another process publishes it; choose another ROS_DOMAIN_ID")

    def play(self, pace: Pace) -> bool:
        """Play the whole bag. Return False if a stop signal interrupted it."""
        for message in self._bag.messages(self._publishers):
            if answer := self._answers.get(self._topics[message.topic]):
                self._await(answer)
            if self._leash:
                self._leash.wait_before(message.arrival + self._shift)
            self._session.spin(pace.due(message.arrival) - time.monotonic())
            if self._session.stopping:
                break
            self._clock.set(message.arrival + self._shift)
            if not self._publish(message):
                continue
            if answer:  # noted first, as it may come while we wait for the picture
                self._awaited.add(answer)
            if filmed := self._filmed.get(self._topics[message.topic]):
                self._await_picture(filmed)
        complete = not self._session.stopping
        for answer in list(self._awaited):
            self._await(answer)
        self._drain()
        self._reassembler.finish()
        self._clock.run_out()
        for name, count in self._unanswered.items():
            self._warn(f"{name}: no answer to {count} messages; see the node's diagnostics")
        return complete

    def _listen(self, topic: Topic) -> Any:
        kind, listen = message_class(topic.record), partial(self._on_output, topic)
        return self._node.create_subscription(kind, topic.name, listen, RECORD_DEPTH)

    def _is_connected(self) -> bool:
        """Whether DDS has joined us to the nodes, both ways. What is sent sooner is lost."""
        for name, publisher in self._publishers.items():
            found = self._node.get_subscriptions_info_by_topic(publisher.topic_name)
            readers = self._readers[name]
            if not readers <= {info.node_name for info in found}:
                return False
            if publisher.get_subscription_count() < len(readers):
                return False
        return all(output.get_publisher_count() for output in self._outputs)

    def _publisher(self, name: str) -> Any:
        topic, kind = self._topics[name], ros2_name(self._bag.topics[name].type)
        message = installed_class(kind)
        if message is None:
            self._warn(f"{name} is not played: the ROS package {package_of(kind)} is not installed")
            return None
        qos = latched(RECORD_DEPTH) if topic.latched else RECORD_DEPTH
        depth = 2 if topic.record in _ANSWERED else qos
        return publisher_of(topic.record, self._node, message, topic.name, depth)

    def _publish(self, message: BagMessage) -> bool:
        try:
            self._publishers[message.topic].publish(self._bag.as_cdr(message))
        except InputError as error:
            self._warn(f"{self._bag.path}: {message.topic}: {error}")
            return False
        if source := self._sources.get(message.topic):
            source.taken += 1
        return True

    def _await_picture(self, item: Input) -> None:
        """Take the picture just sent for the clips, since the next one would replace it."""
        session, before = self._session, item.received
        session.spin_until(lambda: session.stopping or item.received > before, _ANSWER_S)

    def _await(self, answer: Topic) -> None:
        session = self._session
        first = not self._heard[answer] and not self._unanswered[answer.name]
        if not session.spin_until(
            lambda: session.stopping or answer not in self._awaited,
            _FIRST_ANSWER_S if first else _ANSWER_S,
        ):
            self._unanswered[answer.name] += 1
        self._awaited.discard(answer)

    def _drain(self) -> None:
        """Spin until the nodes have stopped publishing."""
        heard = -1
        while heard < (heard := self._heard.total()) and not self._session.stopping:
            self._session.spin(_QUIET_S)

    def _on_report(self, report: Any) -> None:
        self._absent -= {status.name for status in report.status}

    def _on_output(self, topic: Topic, message: Any) -> None:
        self._heard[topic] += 1
        self._awaited.discard(topic)
        try:
            record = record_from(message, topic.record)
        except InputError as error:
            self._warn(f"{topic.name}: {error}")
            return
        self._take(topic, record)
