"""The time that a recording covers, and the part of it in which the driver was recorded."""

from collections.abc import Callable
from dataclasses import asdict, dataclass, replace
from heapq import heappop, heappush
from itertools import chain, count
from math import inf

import numpy as np

from gaze_dynamics.core.records import (
    DriverState,
    EyeEvent,
    Face,
    GazeSample,
    GazeZone,
    Glance,
    LaneState,
    Movement,
    Record,
    Zone,
    ZoneReason,
)
from gaze_dynamics.core.records.base import Stamp
from gaze_dynamics.core.stamps import JUMP, nanoseconds, seconds
from gaze_dynamics.core.timing import SLOWEST
from gaze_dynamics.io.results.spool import Spool

# The first of these streams that a recording has defines its start, because that is the one that an
# annotator watched.
STREAMS = (Face, GazeZone, GazeSample, LaneState)
TIMED_BY_TABLE = (GazeZone, LaneState)  # faces and gaze are timed as they are archived instead
_MOST_AHEAD = 10_000  # records


@dataclass(slots=True)
class _Stream:
    start_ns: int
    end_ns: int
    jumps_back: int = 0
    recorded_ns: int = 0  # excluding gaps


class RecordingClock:
    """Tracks a recording's start and end, to place labels whose times count from its start."""

    def __init__(self) -> None:
        self._streams: dict[type[Record], _Stream] = {}

    def add(self, record: Record) -> None:
        """Add a record of one of `STREAMS`. A block of gaze must not be empty."""
        first = last = int(record.stamp)
        within = 0
        if type(record) is GazeSample and len(record.offsets) > 1:
            first += nanoseconds(float(record.offsets.min()))
            steps = np.diff(record.stamps())
            within = int(steps[(steps > 0) & (steps <= SLOWEST)].sum())
        if (stream := self._streams.get(type(record))) is None:
            stream = self._streams[type(record)] = _Stream(first, first)
        step = first - stream.end_ns
        stream.recorded_ns += within + (step if 0 < step <= SLOWEST else 0)
        stream.jumps_back += last < stream.end_ns - JUMP
        stream.end_ns = last

    def summary(self) -> dict[str, int] | None:
        found = [self._streams[kind] for kind in STREAMS if kind in self._streams]
        if not found:
            return None
        return asdict(found[0]) | {"end_ns": max(each.end_ns for each in found)}


class Watched:
    """Passes to `take` only the records between the first and the last cabin frame or zone.

    Other inputs may begin earlier or end later. Records after the latest cabin record are held
    back, because only the next one shows whether this is a gap or the end. With `padded`,
    `no_input` zones were filled in by a stage, and do not count as cabin records.
    """

    def __init__(self, take: Callable[[Record], None], padded: bool) -> None:
        self._take = take
        self._padded = padded
        self._start, self._end = inf, -inf
        self._earliest, self._latest = inf, -inf
        self._monitored = False
        self._waiting = Spool[Record]()
        self._ahead: list[tuple[int, int, Record]] = []
        self._arrivals = count()

    @property
    def left_out_s(self) -> float:
        if self._start == inf:
            return 0.0
        return seconds(int(self._start - self._earliest + self._latest - self._end))

    def add(self, record: Record) -> None:
        """Pass a record on, or hold it back until the cabin's input has reached its stamp."""
        stamp = record.stamp
        self._earliest, self._latest = min(self._earliest, stamp), max(self._latest, stamp)
        if self._is_of_cabin(record):
            self._start = min(self._start, stamp)
            if stamp > self._end:
                self._end = stamp
                self._release()
        if stamp > self._end:
            self._waiting.add(record)
        else:
            self._pass_on(record)

    def close(self) -> None:
        """Flush the held records. Only a glance or eye event can have begun before the end."""
        for record in chain((held for *_, held in sorted(self._ahead)), self._waiting.drain()):
            if self._start == inf:
                self._take(record)
            elif _start_of(record) <= self._end:
                self._pass_on(_within(record, self._start, self._end))
        self._waiting.close()

    def _release(self) -> None:
        """On a busy computer, another topic can overtake the cabin's. Its records wait longer."""
        ahead, reach = self._ahead, self._end + JUMP
        while ahead and (ahead[0][0] <= reach or len(ahead) > _MOST_AHEAD):
            self._pass_on(heappop(ahead)[-1])
        for record in self._waiting.drain():
            if _start_of(record) > reach:
                heappush(ahead, (record.stamp, next(self._arrivals), record))
            else:
                self._pass_on(record)

    def _is_of_cabin(self, record: Record) -> bool:
        if type(record) is GazeZone:
            return not self._padded or record.reason != ZoneReason.NO_INPUT
        return type(record) is Face

    def _pass_on(self, record: Record) -> None:
        if type(record) is DriverState and not self._monitored:
            self._monitored = "cabin" not in record.missing_inputs
            if record.alert and not self._monitored:  # the first zone has yet to reach the monitor
                return
        if _start_of(record) >= self._start:
            self._take(record)
        elif record.stamp > self._start:
            self._take(_within(record, self._start, inf))


def _start_of(record: Record) -> int:
    if type(record) is Glance:
        return record.stamp - nanoseconds(record.duration)
    return record.start if type(record) is EyeEvent else record.stamp


def _within(record: Record, first: float, last: float) -> Record:
    """Clip an unknown glance or a tracking loss to the span. Nothing else extends far beyond."""
    start, end = int(max(_start_of(record), first)), int(min(record.stamp, last))
    if type(record) is Glance and record.zone == Zone.UNKNOWN:
        return replace(record, stamp=end, duration=seconds(end - start))
    if type(record) is EyeEvent and record.event == Movement.LOSS:
        return replace(record, stamp=end, start=Stamp(start))
    return record
