"""The node that wraps any stage: it decodes the inputs, steps the stage and publishes the results.

`Ticker` keeps the stage's time running when its input stops, and `Saver` keeps its state on disk.
"""

import time
from collections.abc import Callable, Collection, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial

from rclpy.node import Node

from gaze_dynamics.core.errors import InputError
from gaze_dynamics.core.records import Intrinsics, Record
from gaze_dynamics.core.stage import Stage
from gaze_dynamics.core.stamps import JUMP, TICK, Order, StampOrder, seconds
from gaze_dynamics.io.messages.camera_info import model_on, read_camera_info
from gaze_dynamics.nodes.runtime.executor import steady_timer
from gaze_dynamics.nodes.runtime.heartbeat import Health, Heartbeat, Trouble, describe
from gaze_dynamics.nodes.runtime.tuning import Tuner
from gaze_dynamics.nodes.stage.commands import serve_commands
from gaze_dynamics.nodes.stage.inputs import Input
from gaze_dynamics.nodes.stage.outputs import open_outlet
from gaze_dynamics.pipeline.config import Config
from gaze_dynamics.pipeline.declaration import NodeSpec, Store
from gaze_dynamics.pipeline.topics import Topic


class Ticker:
    """Calls `tick` periodically with the current time on the input's clock, in nanoseconds.

    That time is the last input stamp plus the time elapsed since, so it keeps running when the
    input stops. Until the first stamp arrives, it is the node's clock.
    """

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
        """Like `set`, for a stamp that may lag: it is ignored if it is at most `JUMP` behind."""
        if self._stamp is None:
            self.set(self._clock.now().nanoseconds)
        if not 0 <= (self._stamp or 0) + self._running_time() - self._read_at - stamp <= JUMP:
            self.set(stamp)

    def _fire(self) -> None:
        running = self._running_time()
        held_up, self._fired_at = running - self._fired_at > 2 * TICK, running
        # Skip one tick after this process has stalled: input may be queued rather than missing.
        self._skipped = held_up and not self._skipped
        if self._skipped:
            return
        if self._stamp is None:
            self._tick(self._clock.now().nanoseconds)
            return
        if self._read_at:  # simulated time reads 0 until the first /clock message
            self._stamp += max(0, running - self._read_at)
        self._read_at = running
        self._tick(self._stamp)

    def _running_time(self) -> int:
        """Simulated or monotonic time, in nanoseconds. The system's clock jumps when it is set."""
        simulated = self._clock.ros_time_is_active
        return int(self._clock.now().nanoseconds) if simulated else time.monotonic_ns()


def node_id(domain: int, full_name: str) -> str:
    """A unique id for the node's file names. Dots replace slashes, as no ROS name has a dot."""
    return f"{domain}{full_name.replace('/', '.')}"


class Saver:
    """Keeps a stage's `Store` up to date on disk.

    It writes in a separate thread, because a write to a car's storage can take longer than a frame.
    """

    def __init__(self, node: Node, store: Store, failure: Trouble) -> None:
        self._store = store
        self._failure = failure
        self._writer = ThreadPoolExecutor(1)
        self._writing: Future[None] | None = None
        self._written: object = object()
        steady_timer(node, store.period_s, self._save_if_changed)

    def save(self) -> None:
        """Return once the file is up to date."""
        self._writer.submit(self._write, self._store.snapshot()).result()

    def _save_if_changed(self) -> None:
        snapshot = self._store.snapshot()
        if snapshot != self._written and (self._writing is None or self._writing.done()):
            self._writing = self._writer.submit(self._write, snapshot)

    def _write(self, snapshot: object) -> None:
        try:
            self._store.write(snapshot)
            self._written = snapshot
        except (InputError, OSError) as error:
            self._failure.note(str(error))


class StageNode:
    """Connects `stage` to the topics of `spec`.

    Topics in `direct` get no subscription, because the runner feeds them through `inputs`. `then`
    is called with the records that were published. A runner that plays a recording sets `ticking`
    to False, and calls `tick` itself on the recording's time.
    """

    def __init__(
        self,
        node: Node,
        spec: NodeSpec,
        stage: Stage,
        config: Config,
        *,
        direct: Collection[Topic] = (),
        then: Callable[[Sequence[tuple[Topic, Record]]], None] = lambda published: None,
        ticking: bool = True,
    ) -> None:
        self._stage = stage
        self._then = then
        self._failure = Trouble(node)
        self._outlets = {topic.record: open_outlet(node, topic) for topic in spec.outputs}
        self.inputs = {topic: Input(node, topic, self._step) for topic in spec.inputs}
        self._required = [item for item in self.inputs.values() if not item.topic.optional]
        self._order = StampOrder()
        takes_ticks = type(stage).tick is not Stage.tick
        self._ticker = Ticker(node, self.tick) if ticking and takes_ticks else None
        video = config.videos.get(spec.camera)
        self._reports_problems = spec.declaration.reports_problems
        for topic, item in self.inputs.items():
            # A calibration file in the settings overrides what the camera's driver publishes.
            if topic.record is Intrinsics and video and video.camera_info:
                if intrinsics := read_camera_info(video.camera_info, video.topic).intrinsics():
                    item.receive(intrinsics)
            elif topic not in direct:
                item.subscribe()
        name = node_id(node.context.get_domain_id(), node.get_fully_qualified_name())
        store = spec.declaration.store and spec.declaration.store(stage, config, name)
        self._saver = store and Saver(node, store, self._failure)
        if spec.declaration.services:
            serve_commands(node, stage, spec.declaration.services, then)
        if spec.declaration.tunable:
            Tuner(node, getattr(config, spec.kind), stage.tune)
        for note in spec.declaration.notes(config):
            node.get_logger().warning(note)
        Heartbeat(node, self._health)

    def tick(self, now: int) -> None:
        self._publish(partial(self._stage.tick, now))

    def finish(self) -> None:
        self._publish(self._stage.finish)

    def save(self) -> None:
        if self._saver:
            self._saver.save()

    def _step(self, topic: Topic, record: Record) -> None:
        if isinstance(record, Intrinsics):
            record = model_on(self._required[0].name, record)
        answered = self._publish(partial(self._stage.step, record))
        if self._ticker is None or topic.optional:
            return
        # With several inputs, a record that produced no output may be on another clock, so it does
        # not set the time. A sole input sets it anyway: if the stage rejected it for lagging behind
        # the ticks, it could otherwise never catch up.
        lone = len(self._required) == 1 and self._order.check(record.stamp) is not Order.LATE
        if record.is_timeout:
            self._ticker.set_roughly(record.stamp)  # this stamp lags, as it is sent after a timeout
        elif answered or lone or topic.sensor:
            self._ticker.set(record.stamp)

    def _publish(self, work: Callable[[], Sequence[Record]]) -> bool:
        published = []
        try:
            for record in work():
                outlet = self._outlets[type(record)]
                outlet.publish(record)
                published.append((outlet.topic, record))
        except Exception as error:  # a bad message must not stop the node
            self._failure.note(describe(error))
        if published:
            self._then(published)
        return bool(published)

    def _health(self) -> Health:
        failure = self._failure.current()
        health = Health(not failure and not all(item.silent for item in self._required), failure)
        for item in self.inputs.values():
            item.report(health)
        for outlet in self._outlets.values():
            outlet.report(health)
        if self._reports_problems:
            health.problems += self._stage.problems()
        health.values |= self._stage.status()
        health.values["failures"] = self._failure.count
        return health
