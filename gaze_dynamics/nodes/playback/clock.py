"""Simulated time: a recording's own, on `/clock`."""

import time
from collections.abc import Iterable

from rclpy.node import Node
from rclpy.time_source import TimeSource
from rosgraph_msgs.msg import Clock

from gaze_dynamics.core.errors import InputError
from gaze_dynamics.core.stamps import SECOND, seconds
from gaze_dynamics.nodes.topics.publishers import create_publisher
from gaze_dynamics.nodes.topics.types import MESSAGES

_TOPIC = "/clock"
_STEP = SECOND // 100
_AFTERMATH = 60 * SECOND  # longer than any answer is valid

_LONGEST_PAUSE_S = 10.0  # a longer gap in a recording is not sat out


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


class Pace:
    """When each moment of a recording is due."""

    def __init__(self, speed: float) -> None:
        if not speed > 0:
            raise InputError(f"the speed must be above 0, not {speed}")
        self._speed = speed
        self._due = 0.0
        self._previous: int | None = None

    def due(self, stamp: int) -> float:
        """On the monotonic clock. It starts with the first stamp."""
        if self._previous is None:
            self._due = time.monotonic()
        else:
            gap_s = max(0.0, seconds(stamp - self._previous))
            self._due += min(gap_s / self._speed, _LONGEST_PAUSE_S)
        self._previous = stamp
        return self._due
