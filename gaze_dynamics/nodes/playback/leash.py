"""Keeps a bag's playback from running ahead of the monitor."""

from math import inf
from typing import Any

from rclpy.node import Node

from gaze_dynamics.core.stamps import JUMP, TICK, seconds
from gaze_dynamics.io.messages.convert import stamp_of
from gaze_dynamics.nodes.runtime.session import Session
from gaze_dynamics.nodes.topics.types import message_class
from gaze_dynamics.pipeline.stages.driver_state import DRIVER_STATE

_LENGTH = 3 * TICK
# The monitor reports on its ticks, which need the clock to move, so playback only crawls.
_CRAWL = 10  # seconds of waiting for each second of the bag
_LOST = 2 * JUMP  # a monitor that is this far behind in spite of that is on another clock


class Leash:
    """A monitor that falls behind takes a request before the zones that are still queued.

    It would then time the takeover from the wrong moment, so playback slows down for it.
    """

    def __init__(self, session: Session, node: Node) -> None:
        self._session = session
        self._reached: float = -inf
        self._played: int | None = None
        node.create_subscription(
            message_class(DRIVER_STATE.record), DRIVER_STATE.name, self._hear, 1
        )

    def wait_before(self, now: int) -> None:
        """Wait until the monitor is near what has been played, before the clock moves to `now`."""
        played, self._played = self._played, now
        if played is None:
            self._reached = now
        elif _LENGTH < played - self._reached < _LOST:
            self._session.spin_until(
                lambda: self._session.stopping or played - self._reached <= _LENGTH,
                _CRAWL * seconds(min(now - played, TICK)),
            )

    def _hear(self, state: Any) -> None:
        self._reached = stamp_of(state)
