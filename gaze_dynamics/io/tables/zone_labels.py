"""A user's zone labels for one recording: a table of `start,end,zone`, optionally with `clock`."""

from bisect import bisect_right
from itertools import pairwise
from pathlib import Path

from gaze_dynamics.core.errors import InputError, Warn
from gaze_dynamics.core.records import Zone
from gaze_dynamics.io.annotations.clock import CLOCKS, Extent, likely_clock
from gaze_dynamics.io.annotations.model import MAX_ANNOTATIONS
from gaze_dynamics.io.tables.reader import read_rows
from gaze_dynamics.io.tables.zone_log import ZONES


class ZoneLabels:
    """Times are read as stamps, unless `place` finds that they count from the recording's start."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._clock, self._zero = "", 0
        spans: list[tuple[int, int, Zone, int]] = []
        for row in read_rows(path, ("start", "end", "zone"), ("clock",)):
            start, end = row.stamp("start"), row.stamp("end")
            if end < start:
                raise row.error("end is before start")
            if len(spans) == MAX_ANNOTATIONS:
                raise row.error(f"more than the {MAX_ANNOTATIONS:,} labels allowed")
            self._clock = self._clock or row.choice("clock", CLOCKS)
            spans.append((start, end, row.choice("zone", ZONES), row.line))
        spans.sort(key=lambda span: span[:2])
        for (_, end, _, earlier), (start, _, _, line) in pairwise(spans):
            if start < end:
                raise InputError(f"{path}: line {line}: overlaps the label on line {earlier}")
        self._spans = [span[:3] for span in spans]

    def place(self, extent: Extent, warn: Warn) -> None:
        """Put the labels on a recording's clock, and guess theirs if the table does not say."""
        clock = self._clock or likely_clock(
            [span[:2] for span in self._spans],
            extent,
            lambda problem: warn(f"{self.path}: {problem} in a `clock` column"),
        )
        self._zero = extent.start if clock == "start" else 0

    def at(self, stamp: int) -> Zone:
        """The label with `start <= stamp < end`, or unknown."""
        time = stamp - self._zero
        started = bisect_right(self._spans, time, key=lambda span: span[0])
        if started and time < self._spans[started - 1][1]:
            return self._spans[started - 1][2]
        return Zone.UNKNOWN
