"""The life cycle of a ROS process: its context and executor, stop signals and clean shutdown."""

import gc
import inspect
import os
import signal
import sys
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from functools import partial
from math import inf

from rclpy.context import Context
from rclpy.node import Node
from threadpoolctl import threadpool_limits

from gaze_dynamics.core.errors import InputError
from gaze_dynamics.core.host import own_process, reuse_freed_pictures
from gaze_dynamics.core.text import printable
from gaze_dynamics.io.interrupts import on_stop_signal, outliving_the_terminal, stop_signals
from gaze_dynamics.nodes import LAUNCHER_VARIABLE
from gaze_dynamics.nodes.dds.privacy import open_privacy
from gaze_dynamics.nodes.dds.settings import environment
from gaze_dynamics.nodes.runtime.executor import Executor

_LONGEST_WAIT_S = 0.2  # Python sees a signal only between waits

_LOOK_FOR_LAUNCHER_S = 0.5


class Session:
    """Runs nodes in one thread.

    A stop signal only sets `stopping`, so no callback is interrupted.
    """

    def __init__(self, cleanup: ExitStack, arguments: Sequence[str]) -> None:
        self.stopping = False
        self._cleanup = cleanup
        cleanup.enter_context(on_stop_signal(self.stop))
        self._context = Context()
        self.privacy = open_privacy(self._context, cleanup, arguments)
        try:
            self._context.init(list(arguments))
        except RuntimeError as error:
            raise InputError(f"ROS cannot start: {' '.join(str(error).split())}") from None
        cleanup.callback(self._context.try_shutdown)
        self.executor: Executor = cleanup.enter_context(Executor(self._context))

    def create_node(self, name: str, *, parameter_services: bool = False) -> Node:
        """Parameter services are optional because each one slows every wait of the executor."""
        node = Node(name, context=self._context, start_parameter_services=parameter_services)
        self._cleanup.callback(node.destroy_node)
        self.executor.add_node(node)
        return node

    def on_close(self, callback: Callable[[], object]) -> None:
        """Call `callback` at shutdown, before the nodes created so far are destroyed."""
        self._cleanup.callback(callback)

    def stop(self, *_: object) -> None:
        self.stopping = True

    def spin(self, duration_s: float = inf) -> None:
        """Run until a signal comes or the time is up."""
        self.spin_until(lambda: self.stopping, duration_s)

    def spin_until(self, done: Callable[[], bool], timeout_s: float) -> bool:
        """Run until `done()` or the timeout, and return `done()`.

        A waiting callback gets to run even if the timeout is zero or negative.
        """
        deadline = time.monotonic() + timeout_s
        while not done():
            left = deadline - time.monotonic()
            self.executor.step(min(left, _LONGEST_WAIT_S))
            if left <= 0:
                return done()
        return True


@contextmanager
def ros_session(arguments: Sequence[str], variables: Mapping[str, str]) -> Iterator[Session]:
    """Start ROS with these command-line arguments and environment variables."""
    with ExitStack() as cleanup:
        cleanup.enter_context(environment(variables))
        # After even a small matrix product, idle BLAS threads busy-wait for longer than a frame.
        cleanup.enter_context(threadpool_limits(1, "blas"))
        session = Session(cleanup, arguments)
        try:
            yield session
        finally:
            session.executor.close()


def one_process(namespace: str) -> list[str]:
    """ROS arguments for a runner that holds every node. It logs to the terminal, not to a file."""
    arguments = ["--ros-args", "--disable-external-lib-logs"]
    return [*arguments, "-r", f"__ns:=/{namespace.strip('/')}"] if namespace else arguments


def warm_up(session: Session) -> None:
    """Do slow one-time work after the nodes are built, so that it delays no frame."""
    # rclpy looks up the caller of each log line, which the first time walks every module.
    inspect.stack()
    gc.freeze()  # otherwise each full collection scans every object that the imports created
    session.on_close(gc.unfreeze)
    reuse_freed_pictures()


@outliving_the_terminal()
def run_process(name: str, variables: Mapping[str, str], work: Callable[[Session], None]) -> int:
    """Run an executable's `work` in a session with these environment variables.

    Returns the exit status.
    """
    own_process()
    # Outside the session, a signal is only recorded. A second signal must not kill us during
    # shutdown, and one is likely: `ros2 launch` forwards a Ctrl-C that the terminal has already
    # sent.
    early: list[int] = []
    for number in stop_signals():
        signal.signal(number, lambda number, _: early.append(number))
    try:
        with ros_session(sys.argv, variables) as session:
            if launcher := os.environ.get(LAUNCHER_VARIABLE):
                watch = partial(_stop_without, int(launcher), session)
                session.executor.call_every(_LOOK_FOR_LAUNCHER_S, watch)
            if not early:
                work(session)
    except InputError as error:
        print(printable(f"{name}: {error}"), file=sys.stderr)
        return 1
    finally:
        for number in stop_signals():
            signal.signal(number, signal.SIG_IGN)  # Python drops its handlers as it exits
    return 0


def _stop_without(launcher: int, session: Session) -> None:
    """Stop if the launcher has died, since a killed `ros2 launch` leaves its nodes running."""
    try:
        os.kill(launcher, 0)  # signal 0 only tests that the process exists
    except ProcessLookupError:
        session.stop()
