"""The offline runner: every stage in one loop, as fast as records come, with none dropped."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping

from gaze_dynamics.core.records import GazeSample, Record
from gaze_dynamics.core.stage import Stage
from gaze_dynamics.core.stamps import TickGrid, nanoseconds
from gaze_dynamics.pipeline.graph import NodeSpec, Topic

Sink = Callable[[Topic, Record], None]
_Outputs = dict[type[Record], Topic]


class OfflineRunner:
    """Passes records through `stages`, in the graph's order, and ticks them on a fixed grid.

    `sink` receives every record: those pushed and all that follow from them.
    """

    def __init__(self, stages: Mapping[NodeSpec, Stage], sink: Sink) -> None:
        self._sink = sink
        self._stages: list[tuple[Stage, _Outputs]] = []
        self._readers: dict[str, list[tuple[Stage, _Outputs]]] = defaultdict(list)
        for spec, stage in stages.items():
            wired = stage, {topic.record: topic for topic in spec.outputs}
            self._stages.append(wired)
            for topic in spec.inputs:
                self._readers[topic.name].append(wired)
        self._ticks = TickGrid()

    def push(self, topic: Topic, record: Record) -> None:
        """Feed the next record. Inputs must come merged by stamp."""
        start = record.stamp
        if isinstance(record, GazeSample) and len(record.offsets):
            start += nanoseconds(float(record.offsets[0]))
        for now in self._ticks.before(start):
            for stage, outputs in self._stages:
                self._route(stage.tick(now), outputs)
        if start < record.stamp:
            self._ticks.before(record.stamp)  # within a block, its samples tell the time
        self._deliver([(topic, record)])

    def finish(self) -> None:
        for stage, outputs in self._stages:
            self._route(stage.finish(), outputs)

    def _route(self, records: Iterable[Record], outputs: _Outputs) -> None:
        self._deliver([(outputs[type(record)], record) for record in records])

    def _deliver(self, queue: list[tuple[Topic, Record]]) -> None:
        """As on a topic, every reader gets a record before any gets what follows from it."""
        for topic, record in queue:  # it grows meanwhile
            self._sink(topic, record)
            for stage, outputs in self._readers.get(topic.name, ()):
                for result in stage.step(record):
                    queue.append((outputs[type(result)], result))
