"""When a recording begins and ends, and how much of that time it holds."""

from dataclasses import asdict, dataclass

import numpy as np

from gaze_dynamics.core.records import Face, GazeSample, GazeZone, LaneState, Record
from gaze_dynamics.core.stamps import JUMP, nanoseconds
from gaze_dynamics.core.timing import SLOWEST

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
