"""Time as a stage's input tells it, carried on when the input stops."""

import time
from collections.abc import Callable

from rclpy.node import Node

from gaze_dynamics.core.stamps import JUMP, TICK, seconds
from gaze_dynamics.nodes.runtime.executor import steady_timer


class Ticker:
    """Calls `tick` with the last stamp plus the time since; before any, with the node's clock."""

    def __init__(self, node: Node, tick: Callable[[int], None]) -> None:
        self._clock = node.get_clock()
        self._tick = tick
        self._stamp: int | None = None
        self._read_at = self._fired_at = self._running_time()
        self._skipped = False
        if self._clock.ros_time_is_active:
            node.create_timer(seconds(TICK), self._fire)
        else:  # a ROS timer would stand still for as long as the system's clock was set back
            steady_timer(node, seconds(TICK), self._fire)

    def set(self, stamp: int) -> None:
        self._stamp, self._read_at = stamp, self._running_time()

    def set_roughly(self, stamp: int) -> None:
        """For a stamp that is on the right clock, but may lag."""
        if self._stamp is None:
            self.set(self._clock.now().nanoseconds)
        if not 0 <= (self._stamp or 0) + self._running_time() - self._read_at - stamp <= JUMP:
            self.set(stamp)

    def _fire(self) -> None:
        running = self._running_time()
        held_up, self._fired_at = running - self._fired_at > 2 * TICK, running
        # When this process was held up, the input may be waiting rather than silent.
        self._skipped = held_up and not self._skipped
        if self._skipped:
            return
        if self._stamp is None:
            self._tick(self._clock.now().nanoseconds)
            return
        if self._read_at:  # simulated time reads 0 until /clock is heard
            self._stamp += max(0, running - self._read_at)
        self._read_at = running
        self._tick(self._stamp)

    def _running_time(self) -> int:
        """Not the system's time, which steps when it is set."""
        simulated = self._clock.ros_time_is_active
        return int(self._clock.now().nanoseconds) if simulated else time.monotonic_ns()
