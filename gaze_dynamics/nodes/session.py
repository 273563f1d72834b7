"""A ROS context and its executor, from start-up to a clean end."""

import signal
import threading
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from math import inf

from rclpy.context import Context
from rclpy.executors import SingleThreadedExecutor
from rclpy.node import Node
from rclpy.timer import Timer
from threadpoolctl import threadpool_limits

from gaze_dynamics.core.errors import InputError
from gaze_dynamics.core.stamps import nanoseconds
from gaze_dynamics.nodes.dds import environment
from gaze_dynamics.nodes.heartbeat import steady_timer

STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM)
_LONGEST_WAIT_S = 0.2  # Python sees a signal only between waits


class Session:
    """Runs nodes in one thread. Ctrl-C and SIGTERM set `stopping`, so no callback is cut short."""

    def __init__(self, context: Context, cleanup: ExitStack) -> None:
        self.stopping = False
        self._context = context
        self._cleanup = cleanup
        self._alarm: Timer | None = None
        self._executor = cleanup.enter_context(SingleThreadedExecutor(context=context))

    def create_node(self, name: str, *, parameter_services: bool = False) -> Node:
        """Parameter services are optional because each one slows every wait of the executor."""
        node = Node(name, context=self._context, start_parameter_services=parameter_services)
        self._cleanup.callback(node.destroy_node)
        self._executor.add_node(node)
        return node

    def on_close(self, callback: Callable[[], object]) -> None:
        """Call it at the end, while the nodes made so far still work."""
        self._cleanup.callback(callback)

    def spin(self, duration_s: float = inf) -> None:
        """Run until a signal comes or the time is up."""
        self.spin_until(lambda: self.stopping, duration_s)

    def spin_until(self, done: Callable[[], bool], timeout_s: float) -> bool:
        deadline = time.monotonic() + timeout_s
        while not done():
            left = deadline - time.monotonic()
            if left <= 0:
                return False
            self._wake_within(min(left, _LONGEST_WAIT_S))
            # No timeout here: when it changes, rclpy starts its round again and starves the rest.
            self._executor.spin_once()
        return True

    def _wake_within(self, wait_s: float) -> None:
        if self._alarm is None:
            self._alarm = steady_timer(self._executor.get_nodes()[0], wait_s, lambda: None)
        period = max(1, nanoseconds(wait_s))
        if period != self._alarm.timer_period_ns:
            self._alarm.timer_period_ns = period
            self._alarm.reset()

    def _stop(self, *_: object) -> None:
        self.stopping = True

    def catch_signals(self) -> None:
        if threading.current_thread() is threading.main_thread():
            for number in STOP_SIGNALS:
                self._cleanup.callback(signal.signal, number, signal.signal(number, self._stop))


@contextmanager
def ros_session(arguments: Sequence[str], variables: Mapping[str, str]) -> Iterator[Session]:
    """Start ROS with these command-line arguments and environment variables."""
    with ExitStack() as cleanup:
        cleanup.enter_context(environment(variables))
        # After one small product, BLAS's spare threads spin for longer than a frame lasts.
        cleanup.enter_context(threadpool_limits(1, "blas"))
        context = Context()
        try:
            context.init(list(arguments))
        except RuntimeError as error:
            raise InputError(f"ROS cannot start: {' '.join(str(error).split())}") from None
        cleanup.callback(context.try_shutdown)
        session = Session(context, cleanup)
        session.catch_signals()
        yield session


def one_process(namespace: str) -> list[str]:
    """ROS arguments for a runner that holds every node. It logs to the terminal, not to a file."""
    arguments = ["--ros-args", "--disable-external-lib-logs"]
    return [*arguments, "-r", f"__ns:=/{namespace.strip('/')}"] if namespace else arguments
