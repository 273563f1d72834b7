"""Checks that the QoS of each topic's publishers and subscribers is compatible."""

from collections.abc import Iterator, Sequence
from typing import Any

from rclpy.duration import Infinite
from rclpy.node import Node
from rclpy.qos import QoSCompatibility, ReliabilityPolicy, qos_check_compatible

from gaze_dynamics.io.messages.convert import message_name
from gaze_dynamics.jobs.doctor.findings import Finding, fault, ok, skipped, warning
from gaze_dynamics.nodes.topics.publishers import latched
from gaze_dynamics.pipeline.stages.driver_state import TAKEOVER_READINESS


def node_name(endpoint: Any) -> str:
    return f"{endpoint.node_namespace.rstrip('/')}/{endpoint.node_name}"


def conflict(offer: Any, request: Any) -> str:
    """Why no message would pass between the two profiles; empty if they match."""
    verdict, reason = qos_check_compatible(offer, request)
    if verdict != QoSCompatibility.ERROR:
        return ""
    return str(reason).replace("ERROR: ", "").strip("; ")


def check_offers(subject: str, publishers: Sequence[Any], request: Any) -> Iterator[Finding]:
    """Yield a fault for each publisher whose QoS is incompatible with `request`."""
    for publisher in publishers:
        if reason := conflict(publisher.qos_profile, request):
            fix = "make that publisher reliable and transient local"  # we adapt to any other QoS
            yield fault(subject, f"the QoS of {node_name(publisher)} does not match: {reason}", fix)


def check_planners(node: Node) -> Iterator[Finding]:
    """Check the publishers and subscribers of the readiness topic.

    Subscribers are compared with the QoS that the monitor would offer, so it need not be running.
    """
    name = node.resolve_topic_name(TAKEOVER_READINESS.name)
    subject, wanted = f"topic {name}", message_name(TAKEOVER_READINESS.record)
    if len(monitors := node.get_publishers_info_by_topic(name)) > 1:
        text = f"has {len(monitors)} publishers, so their messages are mixed"
        yield fault(subject, text, "stop all monitors but one, or give each a namespace")
    elif monitors:
        yield ok(subject, f"published by {node_name(monitors[0])}")
    planners = node.get_subscriptions_info_by_topic(name)
    if not planners:
        yield skipped(subject, "no planner subscribes, so its QoS was not checked")
    fix = "subscribe reliable and transient local, with depth 1 and no deadline or liveliness"
    offer = latched(1)
    # DDS reports "no limit" as Infinite.
    offer.deadline = offer.liveliness_lease_duration = Infinite
    for planner in planners:
        who = node_name(planner)
        if planner.topic_type != wanted:
            yield fault(subject, f"{who} expects {planner.topic_type}", f"subscribe to {wanted}")
        elif reason := conflict(offer, planner.qos_profile):
            yield fault(subject, f"{who} will get nothing: {reason}", fix)
        elif planner.qos_profile.reliability != ReliabilityPolicy.RELIABLE:
            yield warning(subject, f"{who} is best effort, and may miss a change", fix)
        else:
            yield ok(subject, f"the QoS of {who} matches")
