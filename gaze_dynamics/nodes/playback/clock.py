"""Simulated time for playback: publishes the recording's time on `/clock`, and paces it."""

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
_FINAL_JUMP = 60 * SECOND  # longer than any answer is valid

_LONGEST_PAUSE_S = 10.0  # longer gaps in a recording are shortened to this


class SimClock:
    """Publishes `/clock`. The clocks of `followers`, nodes in this process, are set directly."""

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
        """Stop publishing `/clock` if another process does too. Return True when it stops.

        The topic has no namespace, so the two would conflict.
        """
        if not self._publisher or self._node.count_publishers(_TOPIC) < 2:
            return False
        self._node.destroy_publisher(self._publisher)
        self._publisher = None
        return True

    def run_out(self) -> None:
        """Jump ahead at the end of a recording, so that the last readiness message expires."""
        if self._now is not None:
            self.set(self._now + _FINAL_JUMP)


class Pace:
    """Says when to play each stamp of a recording, at `speed` times real time."""

    def __init__(self, speed: float) -> None:
        if not speed > 0:
            raise InputError(f"the speed must be above 0, not {speed}")
        self._speed = speed
        self._due = 0.0
        self._previous: int | None = None

    def due(self, stamp: int) -> float:
        """Return when to play `stamp`, in `time.monotonic()` seconds.

        The first stamp is due now.
        """
        if self._previous is None:
            self._due = time.monotonic()
        else:
            gap_s = max(0.0, seconds(stamp - self._previous))
            self._due += min(gap_s / self._speed, _LONGEST_PAUSE_S)
        self._previous = stamp
        return self._due
