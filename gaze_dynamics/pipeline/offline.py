"""The offline runner: every stage in one loop, as fast as records come, with none dropped."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from operator import methodcaller
from typing import Any

from gaze_dynamics.core.errors import InputError, Warn
from gaze_dynamics.core.records import Frame, GazeSample, Intrinsics, Record
from gaze_dynamics.core.stage import Stage
from gaze_dynamics.core.stamps import TickGrid, nanoseconds
from gaze_dynamics.pipeline.config import Config
from gaze_dynamics.pipeline.declaration import NodeSpec
from gaze_dynamics.pipeline.router import Fed, Router, Sink
from gaze_dynamics.pipeline.topics import Topic

Stages = Mapping[NodeSpec, Stage]
_Step = Callable[[Any], Sequence[Record]]


class OfflineRunner:
    """Passes records through `stages`, in the graph's order, and ticks them on a fixed grid.

    `sink` receives every record: those pushed and all that follow from them.
    """

    def __init__(self, stages: Stages, sink: Sink) -> None:
        self._router = Router(sink)
        self._tickers = [_publishing(self._router, spec, s.tick) for spec, s in stages.items()]
        self._stages = stages
        for spec, stage in stages.items():
            _connect(self._router, spec, stage.step)
        self._ticks = TickGrid()
        self._ticked_to: int | None = None

    def push(self, topic: Topic, record: Record) -> None:
        """Feed the next record. Inputs must come merged by stamp."""
        if type(record) is GazeSample and len(record.offsets):
            self.tick_before(record.stamp + nanoseconds(float(record.offsets[0])))
            if record.offsets[0] < 0:  # within a block, its samples tell the time
                self._ticks.before(record.stamp)
                self._ticked_to = record.stamp
        elif record.stamp != self._ticked_to:
            self.tick_before(record.stamp)
        self._router.publish(((topic, record),))

    def deliver(self, topic: Topic, record: Record) -> None:
        """Feed a record without letting its stamp move the clock."""
        self._router.publish(((topic, record),))

    def finish(self) -> None:
        """End the input, and pass on the records that each stage still had open."""
        for spec, stage in self._stages.items():
            _publishing(self._router, spec, methodcaller("finish"))(stage)

    def tick_before(self, stamp: int) -> None:
        """Give the ticks that are due before this time."""
        self._ticked_to = stamp
        for now in self._ticks.before(stamp):
            for tick in self._tickers:
                tick(now)


def run_once(records: Iterable[Fed], stages: Stages, *sinks: Sink) -> None:
    """Pass a whole recording through the stages. Each sink hears every record."""

    def sink(topic: Topic, record: Record) -> None:
        for each in sinks:
            each(topic, record)

    runner = OfflineRunner(stages, sink)
    for topic, record in records:
        runner.push(topic, record)
    runner.finish()


def run_stills(
    records: Iterable[Fed], stages: Stages, config: Config, sink: Sink, warn: Warn
) -> None:
    """Pass each picture through by itself, so that no stage remembers the one before."""

    def answer(spec: NodeSpec, record: Record) -> Sequence[Record]:
        stage, still = stages[spec], spec.declaration.still
        if isinstance(record, Intrinsics):
            return stage.step(record)
        try:
            return still(stage, record, config) if still else ()
        except InputError as error:
            if not isinstance(record, Frame):
                raise
            warn(f"{record.frame_id}: {error}")
            return (spec.outputs[0].record(stamp=record.stamp),)

    router = Router(sink)
    for spec in stages:
        _connect(router, spec, partial(answer, spec))
    for fed in records:
        router.publish((fed,))


def _connect(router: Router, spec: NodeSpec, step: _Step) -> None:
    for topic in spec.inputs:
        router.subscribe(topic, _publishing(router, spec, step))


def _publishing(router: Router, spec: NodeSpec, work: _Step) -> Callable[[Any], None]:
    """`work`, with each record that it returns published on the stage's topic for that type."""
    topics, publish = {topic.record: topic for topic in spec.outputs}, router.publish

    def run(argument: Any) -> None:
        if records := work(argument):
            try:
                published = [(topics[type(record)], record) for record in records]
            except KeyError as error:
                raise TypeError(f"{spec.kind} has no output topic for {error}") from None
            publish(published)

    return run
