"""An executor whose timers and calls between threads avoid the cost of a ROS wait.

rclpy builds a wait set of every subscription, service and timer twice for each callback. With two
cameras, that takes more CPU than tracking the faces. Here a separate listener thread waits on ROS,
and only for DDS events. All callbacks still run one at a time, in the thread that calls `step`.

Our nodes also run on a stock executor. There, `steady_timer` creates an ordinary ROS timer and
`waker` a guard condition.
"""

import heapq
import threading
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from itertools import count
from queue import SimpleQueue
from typing import Any

from rclpy.clock import Clock, ClockType
from rclpy.context import Context
from rclpy.executors import Executor as RosExecutor
from rclpy.node import Node

Job = Callable[[], object]


class Executor(RosExecutor):  # type: ignore[misc]
    def __init__(self, context: Context) -> None:
        super().__init__(context=context)
        # Not a SimpleQueue: its timed `get` waits forever if a signal comes as the time runs out.
        self._jobs: deque[Job] = deque()
        self._bell = threading.Lock()  # used as an event: each new job releases it
        self._timers: list[tuple[float, int, float, Job]] = []  # due, order, period, callback
        self._numbers = count()
        self._handled: SimpleQueue[None] = SimpleQueue()
        self._closing = False
        self._listener = threading.Thread(target=self._listen, name="listener", daemon=True)

    def call_soon(self, job: Job) -> None:
        """Queue `job`. This is safe to call from any thread, or from a signal handler."""
        self._jobs.append(job)
        with suppress(RuntimeError):  # already released
            self._bell.release()

    def call_every(self, period_s: float, job: Job) -> None:
        due = time.monotonic() + period_s
        heapq.heappush(self._timers, (due, next(self._numbers), period_s, job))

    def step(self, timeout_s: float) -> None:
        """Run one timer that is due, or else wait for one job."""
        if self._listener.ident is None:
            self._listener.start()
        if self._timers:
            due, number, period_s, job = self._timers[0]
            now = time.monotonic()
            if due <= now:
                due += period_s * (1 + (now - due) // period_s)  # skip any periods that were missed
                heapq.heapreplace(self._timers, (due, number, period_s, job))
                job()
                return
            timeout_s = min(timeout_s, due - now)
        self._bell.acquire(blocking=False)
        if not self._jobs:
            self._bell.acquire(timeout=max(timeout_s, 0))
        if self._jobs:
            self._jobs.popleft()()

    def close(self) -> None:
        """Stop waiting on the nodes, so that they can be destroyed."""
        self._closing = True
        self.wake()
        self._handled.put(None)
        if self._listener.ident is not None:
            self._listener.join()

    def _listen(self) -> None:
        while not self._closing:
            try:
                handler, _, _ = self.wait_for_ready_callbacks(condition=self._is_closing)
            except Exception as error:
                self.call_soon(partial(_raise, error))
                return
            # The handler takes its message only when it runs, so it still gets the newest one.
            self.call_soon(partial(self._handle, handler))
            self._handled.get()
            if self._closing:
                handler.cancel()

    def _is_closing(self) -> bool:
        return self._closing

    def _handle(self, handler: Any) -> None:
        try:
            handler()
            handler.result()  # raises what the callback raised
        finally:
            self._handled.put(None)


def steady_timer(node: Node, period_s: float, callback: Job) -> None:
    """A timer that keeps running while simulated time stands still or the system's clock is set."""
    if isinstance(node.executor, Executor):
        node.executor.call_every(period_s, callback)
    else:
        node.create_timer(period_s, callback, clock=Clock(clock_type=ClockType.STEADY_TIME))


def waker(node: Node, job: Job) -> Job:
    """A function that any thread can call to have the node's executor run `job` soon."""
    if isinstance(node.executor, Executor):
        return partial(node.executor.call_soon, job)
    trigger: Job = node.create_guard_condition(job).trigger
    return trigger


def _raise(error: Exception) -> None:
    raise error
