"""Keeps pictures and faces on this computer, by publishing them on loopback only.

A node that publishes them gets a twin: a hidden node on a second DDS participant, which is limited
to loopback. All other topics, and all subscriptions, use the participant that the user's DDS
settings describe.
"""

from collections.abc import Sequence
from contextlib import ExitStack
from functools import partial

from rclpy import get_rmw_implementation_identifier
from rclpy.context import Context
from rclpy.node import Node
from rclpy.parameter import Parameter

from gaze_dynamics.core.errors import InputError
from gaze_dynamics.core.records import Frame, Record
from gaze_dynamics.core.records.base import Trait
from gaze_dynamics.nodes.dds import fast_dds
from gaze_dynamics.nodes.dds.settings import (
    SHARE_VARIABLE,
    STOCK_SEGMENT,
    discovery_range,
    environment,
    is_fast_dds,
    picture_segment,
    shares_pictures,
)
from gaze_dynamics.nodes.runtime.executor import steady_timer

SHARE_ADVICE = f"set {SHARE_VARIABLE}=1, and keep other computers out with a firewall"
NOT_FOUND = (
    "pictures and faces are published on loopback, where this shell's DDS settings find nothing"
)
NOT_FOUND_ADVICE = f"allow 127.0.0.1 in them and in the firewall, or {SHARE_ADVICE}"
_FOUND_WITHIN_S = 10.0
# Overrides the user's values, with which ROS or Fast DDS would add a network transport.
_ONLY_THE_PROFILE = {
    "ROS_AUTOMATIC_DISCOVERY_RANGE": "SYSTEM_DEFAULT",
    "ROS_LOCALHOST_ONLY": "",
    "ROS_STATIC_PEERS": "",
    "ROS2_EASY_MODE": "",
}


def obstacle() -> str:
    """Why pictures and faces cannot be kept on this computer; empty if they can."""
    middleware = get_rmw_implementation_identifier()
    if not is_fast_dds(middleware):
        return f"only Fast DDS can keep pictures and faces on this computer, not {middleware}"
    if not fast_dds.is_usable():
        return "this build of Fast DDS cannot keep pictures and faces on this computer"
    return ""


def require_private_topics() -> None:
    """Raise `InputError` if pictures and faces can be neither kept private nor shared.

    Nodes in separate processes call this, because they cannot work without those topics.
    """
    if not shares_pictures() and (reason := obstacle()):
        raise InputError(f"{reason}: use `gaze-dynamics run`, or {SHARE_ADVICE}")


def is_found(node: Node, twin: Node) -> bool:
    """Whether DDS discovery has shown `node` its loopback twin."""
    return (twin.get_name(), twin.get_namespace()) in node.get_node_names_and_namespaces()


class Privacy:
    """The loopback participants and twin nodes of one ROS context, each created on first use."""

    def __init__(self, cleanup: ExitStack, arguments: Sequence[str]) -> None:
        self.shared = shares_pictures()
        self._cleanup = cleanup
        self._arguments = list(arguments)
        self._contexts: dict[int, Context] = {}
        self._twins: dict[tuple[Node, int], Node] = {}

    def publishing_node(self, node: Node, record: type[Record]) -> Node | None:
        """Return the node that should publish this type of record on behalf of `node`.

        This is the twin if the record must be kept on loopback, and otherwise `node` itself. It is
        None if the record is private and the middleware cannot keep it so.
        """
        if self.shared or Trait.PRIVATE not in record.traits:
            return node
        if reason := obstacle():
            node.get_logger().warning(f"{reason}, so they are not published", once=True)
            return None
        if discovery_range() == "OFF":  # with discovery off, no other process receives anything
            return node
        key = node, picture_segment() if record is Frame else STOCK_SEGMENT
        if key not in self._twins:
            self._twins[key] = self._twin(*key)
        return self._twins[key]

    def _twin(self, node: Node, segment_size: int) -> Node:
        """Create the loopback twin of `node`.

        It only publishes, so it needs no executor. The leading underscore hides it from ROS tools.
        """
        with environment(_ONLY_THE_PROFILE), fast_dds.loopback_by_default(segment_size):
            if segment_size not in self._contexts:
                context = self._contexts[segment_size] = Context()
                context.init(self._arguments, initialize_logging=False)
                self._cleanup.callback(context.try_shutdown)
            twin = Node(
                f"_{node.get_name()}_local",
                namespace=node.get_namespace(),
                context=self._contexts[segment_size],
                use_global_arguments=False,
                enable_rosout=False,
                start_parameter_services=False,
                parameter_overrides=[Parameter("start_type_description_service", value=False)],
            )
        self._cleanup.callback(twin.destroy_node)
        steady_timer(node, _FOUND_WITHIN_S, partial(_warn_unless_found, node, twin))
        return twin


_PRIVACY_OF: dict[Context, Privacy] = {}


def open_privacy(context: Context, cleanup: ExitStack, arguments: Sequence[str] = ()) -> Privacy:
    """Make the `Privacy` of a context's nodes. It lasts until `cleanup` closes."""
    _PRIVACY_OF[context] = Privacy(cleanup, arguments)
    cleanup.callback(_PRIVACY_OF.pop, context)
    return _PRIVACY_OF[context]


def privacy_of(node: Node) -> Privacy:
    """Return the `Privacy` of the node's context.

    If another program created the context, one is opened now and closes with that context.
    """
    if node.context not in _PRIVACY_OF:
        cleanup = ExitStack()
        # A lambda, because rclpy holds a bound method only weakly.
        node.context.on_shutdown(lambda: cleanup.close())
        open_privacy(node.context, cleanup)
    return _PRIVACY_OF[node.context]


def _warn_unless_found(node: Node, twin: Node) -> None:
    if not is_found(node, twin):
        node.get_logger().warning(f"{NOT_FOUND}: {NOT_FOUND_ADVICE}", once=True)
