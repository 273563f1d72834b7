"""The node around any stage: convert, step, publish."""

from collections.abc import Callable, Collection, Sequence
from functools import partial

from rclpy.node import Node

from gaze_dynamics.core.records import Intrinsics, Record
from gaze_dynamics.core.stage import Stage
from gaze_dynamics.core.stamps import Order, StampOrder
from gaze_dynamics.io.messages.camera_info import model_on, read_camera_info
from gaze_dynamics.nodes.runtime.heartbeat import Health, Heartbeat, Trouble, describe
from gaze_dynamics.nodes.saver import Saver, node_id
from gaze_dynamics.nodes.stage.inputs import Input
from gaze_dynamics.nodes.stage.outputs import open_outlet
from gaze_dynamics.nodes.ticks import Ticker
from gaze_dynamics.pipeline.config import Config
from gaze_dynamics.pipeline.declaration import NodeSpec
from gaze_dynamics.pipeline.topics import Topic


class StageNode:
    """Puts `stage` on the topics of `spec`.

    A runner may feed the `direct` topics itself, through `inputs`; `then` gets what was published.
    One that plays a recording turns `ticking` off and calls `tick` on the recording's time.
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
            # A calibration file in the settings wins over what the camera's driver publishes.
            if topic.record is Intrinsics and video and video.camera_info:
                if intrinsics := read_camera_info(video.camera_info, video.topic).intrinsics():
                    item.receive(intrinsics)
            elif topic not in direct:
                item.subscribe()
        name = node_id(node.context.get_domain_id(), node.get_fully_qualified_name())
        store = spec.declaration.store and spec.declaration.store(stage, config, name)
        self._saver = store and Saver(node, store, self._failure)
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
        # Of several inputs, one that goes unanswered may be on another clock. A lone one sets the
        # time regardless: were it refused for lagging behind the ticks, it could never catch up.
        lone = len(self._required) == 1 and self._order.check(record.stamp) is not Order.LATE
        if record.is_timeout:
            self._ticker.set_roughly(record.stamp)  # silence is only known after a timeout
        elif answered or lone or topic.sensor:
            self._ticker.set(record.stamp)

    def _publish(self, work: Callable[[], Sequence[Record]]) -> bool:
        published = []
        try:
            for record in work():
                outlet = self._outlets[type(record)]
                outlet.publish(record)
                published.append((outlet.topic, record))
        except Exception as error:  # a node outlives any message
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
