"""Each node's report on `/diagnostics`."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus, KeyValue
from rclpy.node import Node

from gaze_dynamics.core.errors import InputError
from gaze_dynamics.core.text import printable
from gaze_dynamics.nodes.runtime.executor import steady_timer
from gaze_dynamics.nodes.topics.publishers import create_publisher

PERIOD_S = 1.0
_START_UP_S = 5.0  # log nothing for this long, while the other nodes are still starting


class Alert(NamedTuple):
    text: str
    grave: bool


@dataclass
class Health:
    """One node's status. The level is ERROR unless `working`, and WARN if there are `problems`.

    An `alert` is about the driver, and not a fault of the node. It raises the level all the same.
    """

    working: bool
    problems: list[str] = field(default_factory=list)
    values: dict[str, object] = field(default_factory=dict)
    alert: Alert | None = None


class Heartbeat:
    """Publishes what `check` finds, and logs each change in the node's own health."""

    def __init__(self, node: Node, check: Callable[[], Health]) -> None:
        self._node = node
        self._check = check
        self._publisher = create_publisher(node, DiagnosticArray, "/diagnostics", 10)
        self._quiet_until = time.monotonic() + _START_UP_S
        self._logged_level = DiagnosticStatus.OK
        steady_timer(node, PERIOD_S, self._beat)

    def _beat(self) -> None:
        health = self._check()
        level = DiagnosticStatus.WARN if health.problems else DiagnosticStatus.OK
        status = DiagnosticStatus(
            level=level if health.working else DiagnosticStatus.ERROR,
            name=self._node.get_fully_qualified_name(),
            hardware_id="gaze_dynamics",
            message="; ".join(health.problems) or "ok",
            values=[KeyValue(key=key, value=str(value)) for key, value in health.values.items()],
        )
        self._log(status)
        if alert := health.alert:
            level = DiagnosticStatus.ERROR if alert.grave else DiagnosticStatus.WARN
            status.level = max(status.level, level)
            status.message = "; ".join([alert.text, *health.problems])
        report = DiagnosticArray(status=[status])
        report.header.stamp = self._node.get_clock().now().to_msg()
        self._publisher.publish(report)

    def _log(self, status: DiagnosticStatus) -> None:
        if status.level != self._logged_level and time.monotonic() >= self._quiet_until:
            self._logged_level = status.level
            if status.level == DiagnosticStatus.OK:
                self._node.get_logger().info("ok again")
            else:
                self._node.get_logger().warning(printable(status.message))


class Rate:
    """Measures how fast a counter has grown since the previous call, in Hz."""

    def __init__(self) -> None:
        self._last = 0, time.monotonic()

    def of(self, count: int) -> float:
        (before, then), self._last = self._last, (count, time.monotonic())
        return round((count - before) / (self._last[1] - then), 1)


class Trouble:
    """A recurring error: logged when it begins, and reported until it stops for `_LASTS_S`."""

    _LASTS_S = 3 * PERIOD_S

    def __init__(self, node: Node) -> None:
        self.count = 0
        self._logger = node.get_logger()
        self._text = ""
        self._over_at = 0.0

    def note(self, text: str) -> None:
        if not self.current():
            self._logger.error(printable(text))
        self.count += 1
        self._text = text
        self._over_at = time.monotonic() + self._LASTS_S

    def current(self) -> list[str]:
        return [self._text] if time.monotonic() < self._over_at else []


def describe(error: Exception) -> str:
    return str(error) if isinstance(error, InputError) else f"{type(error).__name__}: {error}"
