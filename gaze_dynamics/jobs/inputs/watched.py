"""The time in which the driver was recorded, where other inputs begin earlier or end later."""

from collections.abc import Iterator
from math import inf

from gaze_dynamics.core.records import Glance, Record
from gaze_dynamics.core.stamps import nanoseconds
from gaze_dynamics.jobs.inputs.sources import Fed

_ROUNDING = nanoseconds(0.01)  # a glance's duration may have passed through 32 bits


class Watched:
    """It learns that time from the driver's streams as they pass. Without any, it is all time."""

    def __init__(self) -> None:
        self._start, self._end = inf, -inf
        self._followed = False
        self._running = 0

    def follow(self, stream: Iterator[Fed]) -> Iterator[Fed]:
        self._running += 1
        return self._follow(stream)

    def covers(self, record: Record) -> bool:
        if not self._followed:
            return True
        first = last = int(record.stamp)
        if type(record) is Glance:  # the last one ends just after the last frame
            first, last = first - nanoseconds(record.duration) - _ROUNDING, last - _ROUNDING
        return last >= self._start and (self._running > 0 or first <= self._end)

    def _follow(self, stream: Iterator[Fed]) -> Iterator[Fed]:
        for fed in stream:
            record = fed[1]
            self._start, self._followed = min(self._start, record.stamp), True
            yield fed
            self._end = max(self._end, record.stamp)  # only now, as merging may move a stamp
        self._running -= 1
