"""Checks the topics that other nodes publish for us, with the subscriptions that our nodes use."""

from collections.abc import Iterator
from typing import Any

from rclpy.node import Node
from rclpy.qos import ReliabilityPolicy

from gaze_dynamics.core.errors import InputError
from gaze_dynamics.io.messages.sensors import decoders_for
from gaze_dynamics.jobs.doctor.content import describe
from gaze_dynamics.jobs.doctor.findings import Finding, fault, ok, skipped, warning
from gaze_dynamics.jobs.doctor.observation import Observation, check_clock, check_rate, check_stamps
from gaze_dynamics.nodes.doctor.qos import check_offers, check_planners, node_name
from gaze_dynamics.nodes.doctor.transport import check_socket_buffer
from gaze_dynamics.nodes.runtime.heartbeat import describe as describe_error
from gaze_dynamics.nodes.runtime.session import Session, one_process, ros_session
from gaze_dynamics.nodes.topics.publishers import check_topic_name, latched
from gaze_dynamics.nodes.topics.subscriptions import Subscription, readable_types
from gaze_dynamics.nodes.topics.types import package_of
from gaze_dynamics.pipeline.config import Config
from gaze_dynamics.pipeline.graph import build_graph
from gaze_dynamics.pipeline.topics import Topic, image_topic, is_foreign

_LOST_SHARE = 0.25
_HOST_BYTES = 4  # in Fast DDS, endpoints on one computer share this many leading id bytes
_SILENT = (
    "check the sensor and its driver. Run the driver as this user, since Fast DDS's shared memory "
    "may not pass between users or containers, and let UDP through any firewall"
)


class _Listener:
    def __init__(self, node: Node, topic: Topic) -> None:
        self.topic = topic
        self.seen = Observation(topic)
        self.received = 0
        self.largest = 0
        self.rejected = ""
        self._now = node.get_clock().now
        self._decoders = decoders_for(topic.record)
        self.subscription = Subscription(node, topic, self._receive)

    def _receive(self, message: Any, type_name: str) -> None:
        arrival = self._now().nanoseconds
        self.received += 1
        self.largest = max(self.largest, len(getattr(message, "data", ())))
        self.seen.lost = self.subscription.dropped
        try:
            record = self._decoders[type_name](message)
        except Exception as error:  # a bad message must not end the check
            self.rejected = describe_error(error)
            return
        if record is not None:
            self.seen.add(record, arrival)


def check_topics(
    config: Config, namespace: str, duration_s: float, patience_s: float
) -> tuple[dict[Topic, Observation], list[Finding]]:
    """Listen to the sensor topics, and return what each one delivered and the findings."""
    topics = dict.fromkeys(topic for spec in build_graph(config) for topic in spec.inputs)
    own = {image_topic(config, name) for name, video in config.videos.items() if video.source}
    with ros_session(one_process(namespace), {}) as session:
        node = session.create_node("doctor")
        listeners, findings = _listen(node, list(filter(is_foreign, topics)))
        awaited = [item for item in listeners if item.topic.sensor and item.topic not in own]
        _watch(session, awaited, duration_s, patience_s)
        # Our own camera topics have a publisher only if a monitor is running. Discovery has had
        # time to find one by now, so wait for those that do.
        silent = [item for item in listeners if item.topic in own and not item.received]
        if late := [item for item in silent if node.get_publishers_info_by_topic(item.topic.name)]:
            _watch(session, late, duration_s, patience_s)
        if session.stopping:
            raise KeyboardInterrupt
        remote = [0]
        here = node.get_publishers_info_by_topic("/parameter_events")
        host = next(item for item in here if item.node_name == "doctor").endpoint_gid[:_HOST_BYTES]
        for listener in listeners:
            topic = listener.topic
            if publishers := node.get_publishers_info_by_topic(topic.name):
                findings += _check_publishers(node, listener, publishers, config)
                if any(item.endpoint_gid[:_HOST_BYTES] != host for item in publishers):
                    remote.append(listener.largest)
            elif listener in awaited:
                findings.append(_unpublished(node, topic))
        findings += [*check_planners(node), check_socket_buffer(max(remote))]
    return {item.topic: item.seen for item in listeners if item.seen.records}, findings


def _watch(
    session: Session, awaited: list[_Listener], duration_s: float, patience_s: float
) -> None:
    session.spin_until(
        lambda: session.stopping or all(item.received for item in awaited), patience_s
    )
    session.spin(duration_s)


def _listen(node: Node, topics: list[Topic]) -> tuple[list[_Listener], list[Finding]]:
    listeners, findings = [], []
    for topic in topics:
        fix = "correct the topic's name in the settings"
        try:
            check_topic_name(topic.name)
            fix = "install that package, and source its workspace"
            listeners.append(_Listener(node, topic))
        except InputError as error:
            if not topic.optional:  # skip camera_info, which would repeat its image topic's fault
                findings.append(fault("topics", str(error), fix))
    return listeners, findings


def _subject(node: Node, topic: Topic) -> str:
    return f"topic {node.resolve_topic_name(topic.name)}"


def _unpublished(node: Node, topic: Topic) -> Finding:
    types = decoders_for(topic.record).keys()
    alike = [
        name
        for name, carried in node.get_topic_names_and_types()
        if types & carried and node.count_publishers(name)
    ]
    return fault(
        _subject(node, topic),
        "nobody publishes it" + (f"; topics of the same type: {', '.join(alike)}" if alike else ""),
        "start its driver in this ROS domain, or correct `topic`; a camera can be given a `source`",
    )


def _check_publishers(
    node: Node, listener: _Listener, publishers: list[Any], config: Config
) -> Iterator[Finding]:
    topic, subject = listener.topic, _subject(node, listener.topic)
    types = readable_types(topic)
    for name in sorted({item.topic_type for item in publishers}):
        if name not in types:
            yield fault(subject, f"carries {name}", f"name a topic of {' or '.join(types)}")
        elif not types[name]:
            fix = "install it, and source its workspace"
            yield fault(subject, f"needs the ROS package {package_of(name)}", fix)
    publishers = [item for item in publishers if types.get(item.topic_type)]
    names = ", ".join(sorted(map(node_name, publishers)))
    if topic.latched:
        yield from check_offers(subject, publishers, latched(1))
    if listener.rejected:
        yield fault(subject, f"unreadable: {listener.rejected}", "change what its driver sends")
    if not (topic.sensor and publishers):
        return
    if len(publishers) > 1:
        yield fault(subject, f"has several publishers: {names}", "stop or remap all but one")
    if listener.seen.records:
        yield from _check_flow(node, listener, publishers, config)
    elif not listener.rejected:
        yield fault(subject, f"nothing usable comes from {names}", _SILENT)


def _check_flow(
    node: Node, listener: _Listener, publishers: list[Any], config: Config
) -> Iterator[Finding]:
    seen, subject, publisher = listener.seen, _subject(node, listener.topic), publishers[0]
    reliable = publisher.qos_profile.reliability == ReliabilityPolicy.RELIABLE
    qos = "reliable" if reliable else "best effort"
    yield ok(subject, f"{describe(seen)} from {node_name(publisher)}, {qos}")
    yield from check_rate(subject, seen, config, node.get_clock().now().nanoseconds)
    yield from check_stamps(subject, seen)
    if node.count_publishers("/clock"):
        yield skipped(subject, "/clock is published, so stamps were not compared with real time")
    else:
        yield from check_clock(subject, seen, config)
    sent = listener.received + seen.lost
    if len(publishers) == 1 and seen.lost > _LOST_SHARE * sent:
        yield warning(
            subject,
            f"{seen.lost} of {sent} messages were lost",
            "free a core, publish it reliably, or give its driver our DDS profile",
        )
