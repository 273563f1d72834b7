"""Simulated time: a recording's own, on `/clock`."""

from collections.abc import Iterable

from rclpy.node import Node
from rclpy.time_source import TimeSource
from rosgraph_msgs.msg import Clock

from gaze_dynamics.core.stamps import SECOND
from gaze_dynamics.nodes.topics.publishers import create_publisher
from gaze_dynamics.nodes.topics.types import MESSAGES

_TOPIC = "/clock"
_STEP = SECOND // 100
_AFTERMATH = 60 * SECOND  # longer than any answer is valid


class SimClock:
    """`followers` are in this process: their clocks are set at once, and not by the topic."""

    def __init__(self, node: Node, followers: Iterable[Node] = ()) -> None:
        self._node = node
        self._publisher = create_publisher(node, Clock, _TOPIC, 1)
        self._source = TimeSource()
        self._source.ros_time_is_active = True
        for follower in followers:
            self._source.attach_clock(follower.get_clock())
        self._now: int | None = None

    def set(self, now: int) -> None:
        now = max(now, 0)
        if self._now is None or abs(now - self._now) >= _STEP:
            self._now = now
            message = Clock(clock=MESSAGES.time(now))
            self._source.clock_callback(message)
            if self._publisher:
                self._publisher.publish(message)

    def give_way(self) -> bool:
        """Leave the topic for good if another process publishes it: it has no namespace."""
        if not self._publisher or self._node.count_publishers(_TOPIC) < 2:
            return False
        self._node.destroy_publisher(self._publisher)
        self._publisher = None
        return True

    def run_out(self) -> None:
        """Were time to stop with the recording, its last readiness would stay valid for ever."""
        if self._now is not None:
            self.set(self._now + _AFTERMATH)
