"""Merges the sensors of bags by stamp, even if their clocks jump.

A lap is one pass of a recording that loops, so that all its sensors' stamps jump back together.
Every sensor finishes one lap before any starts the next.

If one sensor's clock jumps away from the others in its bag, it is taken to be faulty, and its
stamps are shifted to stay with theirs. A jump towards the others is taken to be a correction.
"""

import heapq
from collections import deque
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from gaze_dynamics.core.errors import Warn
from gaze_dynamics.core.stamps import JUMP, SECOND, seconds
from gaze_dynamics.jobs.recording.bag_sources import BagSource
from gaze_dynamics.pipeline.router import Fed

_LATENCY = SECOND // 2  # the end of a lap may arrive this long after another sensor's new start
_LOOK_AHEAD = 2 * SECOND


class _Read(NamedTuple):
    fed: Fed
    stamp: int  # as its source gave it
    arrival: int
    jumps: int  # of its source's clock, so far

    @property
    def lead(self) -> int:
        """Stamp minus arrival time. Between sensors on one clock, it differs only by latency."""
        return self.stamp - self.arrival


def merge_laps(
    streams: Mapping[BagSource, Iterator[Fed]], warn: Warn
) -> Iterator[tuple[BagSource, int, Fed]]:
    """Merge the streams in order of lap, then stamp. Each record follows its source and arrival.

    Each stream must start with the record that its source read most recently.
    """
    sensors: list[_Sensor] = []
    sensors += (_Sensor(source, stream, sensors, warn) for source, stream in streams.items())
    return (sensed for _, sensed in heapq.merge(*sensors, key=lambda keyed: keyed[0]))


class _Sensor:
    """Iterates over records, each with its lap and stamp."""

    def __init__(
        self, source: BagSource, stream: Iterator[Fed], sensors: list["_Sensor"], warn: Warn
    ) -> None:
        self._source = source
        self._reads = (
            _Read(fed, fed[1].stamp, source.arrival, source.clock.jumps) for fed in stream
        )
        self._sensors = sensors
        self._warn = warn
        self._ahead: deque[_Read] = deque()
        self._latest: _Read | None = None
        self._lap = self._shift = self._first_lead = 0

    def __iter__(self) -> Iterator[tuple[tuple[int, int], tuple[BagSource, int, Fed]]]:
        while read := self._ahead.popleft() if self._ahead else next(self._reads, None):
            if self._latest is None:
                self._first_lead = read.lead
            elif read.jumps > self._latest.jumps or read.lead - self._latest.lead > JUMP:
                self._follow_clock(self._latest, read)
            self._latest, record = read, read.fed[1]
            record.stamp += self._shift
            yield (self._lap, record.stamp), (self._source, read.arrival, read.fed)

    def _follow_clock(self, before: _Read, read: _Read) -> None:
        """Handle a jump of this sensor's clock: start a new lap, or shift its stamps."""
        bag, until = self._source.route.bag, read.arrival + _LATENCY
        others = [s for s in self._sensors if s is not self and s._source.route.bag is bag]
        if read.jumps > before.jumps:
            lapped = any(other._lap > self._lap for other in others)
            if lapped or not any(other._carries_on(until) for other in others):
                self._lap += 1
                return
        elif not (self._shift or any(other._keeps_time(until) for other in others)):
            return
        leads = [lead for other in others for lead in other._leads()]
        kept = before.lead + self._shift
        was, now = (min(abs(own - lead) for lead in leads) for own in (kept, read.lead))
        self._shift = kept - read.lead if now > was + _LATENCY else 0
        if self._shift:
            self._warn(
                f"{self._source.name}: only its clock jumped, so from {seconds(read.stamp):.3f} s "
                f"its stamps are moved by {seconds(self._shift):.3f} s to stay with the others"
            )

    def _leads(self) -> tuple[int, ...]:
        """The first and latest lead. The latest alone is too low if the recorder fell behind."""
        return (self._first_lead, self._latest.lead + self._shift) if self._latest else ()

    def _keeps_time(self, until: int) -> bool:
        """Whether this sensor's stamps keep pace with their arrival times up to `until`."""
        latest = self._latest
        if latest is None or latest.arrival > until or not (later := self._carries_on(until)):
            return False
        return abs(later.lead - latest.lead) <= JUMP

    def _carries_on(self, until: int) -> _Read | None:
        """A record that arrives after `until`; None if there is none before a jump back."""
        if (latest := self._latest) is None:
            return None
        read = self._ahead[-1] if self._ahead else latest
        while read.jumps == latest.jumps and read.arrival <= until:
            if read.stamp > latest.stamp + _LOOK_AHEAD or not (more := next(self._reads, None)):
                return None
            self._ahead.append(read := more)
        return read if read.jumps == latest.jumps else None
