"""The overlay node: one camera's annotated images, and RViz markers. It is only for viewing."""

from collections.abc import Callable
from functools import partial
from typing import Any

from cv_bridge import CvBridge
from message_filters import ApproximateTimeSynchronizer, SimpleFilter
from rclpy.node import Node
from sensor_msgs.msg import CompressedImage, Image
from visualization_msgs.msg import MarkerArray

from gaze_dynamics.core.records import Face, Frame, Record
from gaze_dynamics.core.stamps import InputClock, Order, StampOrder
from gaze_dynamics.io.media.images import decode_compressed, decode_image
from gaze_dynamics.io.messages.convert import record_from, stamp_of
from gaze_dynamics.nodes.overlay.markers import driver_markers
from gaze_dynamics.nodes.runtime.heartbeat import Health, Heartbeat, Trouble, describe
from gaze_dynamics.nodes.stage.inputs import Input
from gaze_dynamics.nodes.topics.publishers import create_publisher, publisher_of
from gaze_dynamics.nodes.topics.subscriptions import Subscription
from gaze_dynamics.nodes.topics.types import MESSAGES
from gaze_dynamics.pipeline.config import Config
from gaze_dynamics.pipeline.stages.driver_state import DRIVER_STATE, TAKEOVER_READINESS
from gaze_dynamics.pipeline.stages.face import face_topic
from gaze_dynamics.pipeline.stages.maneuver_predictor import MANEUVER
from gaze_dynamics.pipeline.stages.zone_classifier import GAZE_ZONE
from gaze_dynamics.pipeline.topics import OVERLAY_TOPIC, Topic, image_topic
from gaze_dynamics.report.overlay import Overlay

_QUEUE = 15
# A face normally has exactly its image's stamp. If that stamp was zero, each node substituted its
# own arrival time, so the two may differ slightly.
_SLOP_S = 0.015


class OverlayNode:
    """Draws annotated images and markers, but only while they have subscribers."""

    def __init__(self, node: Node, config: Config, camera: str) -> None:
        images = image_topic(config, camera)
        self._now = node.get_clock().now
        self._clock = InputClock(images.name, node.get_logger().warning, images.time_offset_s)
        self._bridge = CvBridge()
        self._overlay = Overlay()
        self._failure = Trouble(node)
        self._pictures = publisher_of(Frame, node, Image, OVERLAY_TOPIC, 2)
        self._markers = create_publisher(node, MarkerArray, "driver/markers", 2)
        self._orders = StampOrder(), StampOrder()
        self._pair_afresh()
        shown = GAZE_ZONE, MANEUVER, DRIVER_STATE, TAKEOVER_READINESS
        self._inputs = [Input(node, face_topic(camera), self._on_face)]
        self._inputs += [Input(node, topic, self._on_record) for topic in shown]
        for item in self._inputs:
            item.subscribe()
        Subscription(node, images, self._on_image)
        Heartbeat(node, self._health)

    def _pair_afresh(self) -> None:
        self._filters = SimpleFilter(), SimpleFilter()
        pairs = ApproximateTimeSynchronizer(self._filters, _QUEUE, _SLOP_S)
        pairs.registerCallback(partial(self._guarded, self._draw))

    def _offer(self, index: int, message: Any) -> None:
        # A full synchroniser drops its earliest stamp, so it would stall after time jumps back.
        if self._orders[index].check(stamp_of(message)) is Order.JUMP:
            self._pair_afresh()
        if self._pictures.get_subscription_count():
            self._filters[index].signalMessage(message)

    def _on_image(self, image: Any, _: str) -> None:
        self._guarded(self._offer_image, image)

    def _offer_image(self, image: Any) -> None:
        stamp = self._clock.admit(stamp_of(image), self._now().nanoseconds)
        if stamp is not None:
            image.header.stamp = MESSAGES.time(stamp)
            self._offer(0, image)

    def _on_face(self, _: Topic, face: Record) -> None:
        self._guarded(self._offer_face, face)

    def _offer_face(self, face: Face) -> None:
        self._offer(1, MESSAGES.message(face))
        if self._markers.get_subscription_count():
            self._markers.publish(driver_markers(face, *self._overlay.verdict(face.stamp)))

    def _on_record(self, _: Topic, record: Record) -> None:
        self._guarded(self._overlay.add, record)

    def _draw(self, image: Any, face: Any) -> None:
        # cv_bridge is not used to decode, because it knows fewer encodings than the face node.
        decode = decode_compressed if isinstance(image, CompressedImage) else decode_image
        picture = self._overlay.draw(decode(image), record_from(face, Face))
        self._pictures.publish(self._bridge.cv2_to_imgmsg(picture, "bgr8", image.header))

    def _guarded(self, work: Callable[..., None], *arguments: Any) -> None:
        try:
            work(*arguments)
        except Exception as error:  # a bad message must not stop the node
            self._failure.note(describe(error))

    def _health(self) -> Health:
        failure = self._failure.current()
        health = Health(not failure and not self._inputs[0].silent, failure)
        for item in self._inputs:
            item.report(health)
        return health
