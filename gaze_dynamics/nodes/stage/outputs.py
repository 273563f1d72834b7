"""The outlets of a stage node.

An outlet is the publisher of one of a stage's output topics, together with anything that ROS offers
alongside it, such as `/tf` frames or a service. A topic chooses its outlet by setting
`Topic.outlet` to a key of `OUTLETS`.
"""

from dataclasses import replace
from typing import Any, Generic, TypeVar

from geometry_msgs.msg import Quaternion, Transform, TransformStamped, Vector3
from rclpy.node import Node

from gaze_dynamics.core.records import DriverState, Face, TakeoverReadiness
from gaze_dynamics.core.records.base import Stamp
from gaze_dynamics.core.stamps import seconds
from gaze_dynamics.nodes.runtime.heartbeat import Alert, Health
from gaze_dynamics.nodes.topics.publishers import RecordPublisher, create_publisher
from gaze_dynamics.nodes.topics.types import MESSAGES, installed_class
from gaze_dynamics.pipeline.topics import TRANSFORMS, Topic
from gaze_dynamics.srv import CanTakeOver
from gaze_dynamics.state.contract import can_take_over, is_valid
from gaze_dynamics.vision.face.frames import head_frames, optical_frame, quaternion

TAKEOVER_SERVICE = "driver/can_take_over"
_TF_DEPTH = 100
Expiring = TypeVar("Expiring", DriverState, TakeoverReadiness)


class Outlet(RecordPublisher):
    """The default outlet: it publishes the records, and reports any second publisher."""

    def __init__(self, node: Node, topic: Topic) -> None:
        super().__init__(node, topic)
        self._node = node
        self._name = node.resolve_topic_name(topic.name)

    def report(self, health: Health) -> None:
        """Add what the heartbeat should say about this output."""
        if (publishers := self._node.count_publishers(self._name)) > 1:
            health.problems.append(f"{self._name} has {publishers} publishers")


class FaceOutlet(Outlet):
    """Publishes one camera's faces, and the head and gaze frames while `/tf` has a subscriber."""

    def __init__(self, node: Node, topic: Topic) -> None:
        super().__init__(node, topic)
        self._message = installed_class("tf2_msgs/msg/TFMessage")
        self._tf = self._message and create_publisher(
            node, self._message, TRANSFORMS.name, _TF_DEPTH
        )

    def publish(self, record: Face) -> None:
        super().publish(record)
        if self._tf and self._tf.get_subscription_count() and (frames := _transforms(record)):
            self._tf.publish(self._message(transforms=frames))

    def report(self, health: Health) -> None:
        super().report(health)
        health.values["tf"] = "on" if self._tf else "off: tf2_msgs is not installed"


class ExpiringOutlet(Outlet, Generic[Expiring]):
    """Publishes records that have a `valid_until`, which readers judge by the node's clock."""

    def __init__(self, node: Node, topic: Topic) -> None:
        super().__init__(node, topic)
        self._clock = node.get_clock()
        self._last: Expiring | None = None
        self._sent_at = 0

    def publish(self, record: Expiring) -> None:
        # Shorten valid_until by how far the stamp leads our clock, so that it expires on time.
        self._sent_at = self._clock.now().nanoseconds
        lead = max(0, record.stamp - self._sent_at)
        self._last = replace(record, valid_until=Stamp(record.valid_until - lead))
        super().publish(self._last)


class StateOutlet(ExpiringOutlet[DriverState]):
    """Publishes the driver's state, and shows its alert in the diagnostics."""

    def report(self, health: Health) -> None:
        super().report(health)
        last = self._last
        health.values["alert"] = last.alert if last else 0
        if last and last.alert:
            text = f"alert {last.alert}: {', '.join(last.reasons)}"
            health.alert = Alert(text, grave=last.alert > 1)


class ReadinessOutlet(ExpiringOutlet[TakeoverReadiness]):
    """Publishes takeover readiness and serves `driver/can_take_over`."""

    def __init__(self, node: Node, topic: Topic) -> None:
        super().__init__(node, topic)
        node.create_service(CanTakeOver, TAKEOVER_SERVICE, self._answer)

    def report(self, health: Health) -> None:
        super().report(health)
        last = self._last
        if last and not is_valid(last, self._sent_at):
            health.problems.append(
                f"readiness is expired when sent: its stamp is "
                f"{seconds(last.stamp - self._sent_at):+.2f} s from this node's clock; "
                "see time_offset_s and use_sim_time"
            )

    def _answer(self, request: Any, response: Any) -> Any:
        answer, reasons = can_take_over(self._last, request.budget, self._clock.now().nanoseconds)
        response.can_take_over, response.reasons = bool(answer), list(map(str, reasons))
        response.readiness = MESSAGES.message(self._last or TakeoverReadiness(stamp=0))
        return response


OUTLETS: dict[str, type[Outlet]] = {
    "": Outlet,
    "head_frames": FaceOutlet,
    "alert_diagnostics": StateOutlet,
    "takeover_service": ReadinessOutlet,
}


def open_outlet(node: Node, topic: Topic) -> Outlet:
    return OUTLETS[topic.outlet](node, topic)


def _transforms(face: Face) -> list[TransformStamped]:
    header = MESSAGES.header(face.stamp, optical_frame(face))
    return [
        TransformStamped(
            header=header,
            child_frame_id=f"{name}_{face.camera}",
            transform=Transform(
                translation=Vector3(**dict(zip("xyz", face.position.tolist(), strict=True))),
                rotation=Quaternion(**dict(zip("xyzw", quaternion(axes), strict=True))),
            ),
        )
        for name, axes in head_frames(face).items()
    ]
