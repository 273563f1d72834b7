"""When a recording begins and ends, and how much of that time it holds."""

from collections.abc import Callable
from dataclasses import asdict, dataclass, replace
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

# The first of these that a recording has sets its start: it is what an annotator watched.
STREAMS = (Face, GazeZone, GazeSample, LaneState)
TIMED_BY_TABLE = (GazeZone, LaneState)  # of faces and gaze, only those that are archived count


@dataclass(slots=True)
class _Stream:
    start_ns: int
    end_ns: int
    jumps_back: int = 0
    recorded_ns: int = 0  # holes left out


class RecordingClock:
    """Labels that count from a recording's start are placed by it."""

    def __init__(self) -> None:
        self._streams: dict[type[Record], _Stream] = {}

    def add(self, record: Record) -> None:
        """Take a record of one of `STREAMS`; a block of gaze is not empty."""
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


# The time in which the driver was recorded, where other inputs begin earlier or end later.


class Watched:
    """Passes on to `take` the records from the first cabin frame or zone to the last.

    Later ones wait, since only the next frame tells a hole from the end. With `padded`, zones
    that say `no_input` were filled in by a stage, and are no sign of the cabin.
    """

    def __init__(self, take: Callable[[Record], None], padded: bool) -> None:
        self._take = take
        self._padded = padded
        self._start, self._end = inf, -inf
        self._earliest, self._latest = inf, -inf
        self._monitored = False
        self._waiting = Spool[Record]()

    @property
    def left_out_s(self) -> float:
        if self._start == inf:
            return 0.0
        return seconds(int(self._start - self._earliest + self._latest - self._end))

    def add(self, record: Record) -> None:
        stamp = record.stamp
        self._earliest, self._latest = min(self._earliest, stamp), max(self._latest, stamp)
        if self._is_of_cabin(record):
            self._start = min(self._start, stamp)
            if stamp > self._end:
                self._end = stamp
                for earlier in self._waiting.drain():
                    self._pass_on(earlier)
        if stamp > self._end:
            self._waiting.add(record)
        else:
            self._pass_on(record)

    def close(self) -> None:
        """Of what waits, only a glance or an event can have begun in time."""
        for record in self._waiting.drain():
            if self._start == inf:
                self._take(record)
            elif _start_of(record) <= self._end:
                self._pass_on(_within(record, self._start, self._end))
        self._waiting.close()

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
    """Only a stretch in which nothing was seen reaches far beyond the cabin's time."""
    start, end = int(max(_start_of(record), first)), int(min(record.stamp, last))
    if type(record) is Glance and record.zone == Zone.UNKNOWN:
        return replace(record, stamp=end, duration=seconds(end - start))
    if type(record) is EyeEvent and record.event == Movement.LOSS:
        return replace(record, stamp=end, start=Stamp(start))
    return record
