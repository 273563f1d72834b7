"""The time in which the driver was recorded, where other inputs begin earlier or end later."""

from collections.abc import Callable
from dataclasses import replace
from math import inf

from gaze_dynamics.core.records import (
    DriverState,
    EyeEvent,
    Face,
    GazeZone,
    Glance,
    Movement,
    Record,
    Zone,
    ZoneReason,
)
from gaze_dynamics.core.records.base import Stamp
from gaze_dynamics.core.stamps import nanoseconds, seconds
from gaze_dynamics.io.results.spool import Spool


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
