"""Turns records as they arrive on ROS topics into the stream that a run of `analyze` would give."""

import time
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from math import inf

from gaze_dynamics.core.records import (
    DriverState,
    GazeZone,
    Record,
    TakeoverReadiness,
    TakeoverResponse,
)
from gaze_dynamics.core.stamps import JUMP
from gaze_dynamics.io.messages.sensors import SENSOR_TYPES
from gaze_dynamics.jobs.results.clips.sink import filmed_topics
from gaze_dynamics.pipeline.config import Config
from gaze_dynamics.pipeline.declaration import NodeSpec
from gaze_dynamics.pipeline.router import Sink
from gaze_dynamics.pipeline.stages.driver_state import (
    DRIVER_STATE,
    TAKEOVER_READINESS,
    TAKEOVER_RESPONSE,
)
from gaze_dynamics.pipeline.topics import Topic

_MOST_UNPAIRED = 1000
_CATCH_UP = 4  # a backlog is taken to clear within this many times the stall that caused it


def outside_topics(specs: Sequence[NodeSpec], config: Config) -> list[Topic]:
    """What a recorder needs that none of these stages gives. Raw sensor data is only for clips."""
    given = {topic for spec in specs for topic in spec.outputs}
    filmed = filmed_topics(config)
    taken = dict.fromkeys(topic for spec in specs for topic in spec.inputs if topic not in given)
    return [topic for topic in taken if topic.record not in SENSOR_TYPES or topic in filmed]


class OnMonitorClock:
    """Gives the monitor's time to a record of `topics` that has no stamp, or one of another clock.

    The monitor does so too, and a replay must meet the record at the same moment.
    """

    def __init__(
        self, sink: Sink, topics: Collection[Topic], clock: Callable[[], int] = time.monotonic_ns
    ) -> None:
        self._sink = sink
        self._clock = clock
        self._last = {topic: 0 for topic in topics if not topic.sensor}
        self._now: int | None = None
        self._heard_at = self._now_at = clock()
        self._slack = 0

    def __call__(self, topic: Topic, record: Record) -> None:
        # After a stall, each topic's backlog clears at its own pace, and good stamps seem apart.
        heard_at = self._clock()
        pause, self._heard_at = heard_at - self._heard_at, heard_at
        self._slack = max(pause, self._slack - pause // _CATCH_UP)
        stamp, now = record.stamp, self._now
        if topic in self._last:
            # A monitor that has died no longer tells the time.
            tolerance = JUMP + self._slack if heard_at - self._now_at < JUMP else inf
            if now is not None and (not stamp or abs(stamp - now) > tolerance):
                is_repeat = 0 <= self._last[topic] - now <= JUMP
                record = replace(record, stamp=self._last[topic] + 1 if is_repeat else now)
            self._last[topic] = record.stamp
        elif type(record) in (GazeZone, DriverState):
            self._now = stamp if now is None or stamp < now - JUMP else max(now, stamp)
            self._now_at = heard_at
        self._sink(topic, record)


class Reassembler:
    """Restores what is lost when the stages run in other processes than `sink`.

    A state and its readiness form one table row, but arrive in any order. And a node that stops or
    dies does not end the takeover that it was following, which would then get no row.
    """

    def __init__(self, sink: Sink) -> None:
        self._sink = sink
        self._unpaired: dict[int, dict[Topic, Record]] = {}
        self._takeover: TakeoverResponse | None = None

    def __call__(self, topic: Topic, record: Record) -> None:
        if type(record) in (DriverState, TakeoverReadiness):
            self._pair(topic, record)
            return
        if type(record) is TakeoverResponse:
            if self._takeover and self._takeover.requested != record.requested:
                self.finish()
            self._takeover = None if record.ended else record
        self._sink(topic, record)

    def finish(self) -> None:
        """End an open takeover where it was last heard of."""
        takeover, self._takeover = self._takeover, None
        if takeover:
            self._sink(TAKEOVER_RESPONSE, replace(takeover, ended=True))

    def _pair(self, topic: Topic, record: Record) -> None:
        pair = self._unpaired.setdefault(record.stamp, {})
        pair[topic] = record
        if len(pair) == 2:
            del self._unpaired[record.stamp]
            for each in (DRIVER_STATE, TAKEOVER_READINESS):
                self._sink(each, pair[each])
        elif len(self._unpaired) > _MOST_UNPAIRED:
            del self._unpaired[next(iter(self._unpaired))]
