"""A user's zone labels: a table of `start,end,zone`, in seconds on the recording's clock."""

from bisect import bisect_right
from itertools import pairwise
from pathlib import Path

from gaze_dynamics.core.records import Zone
from gaze_dynamics.io.tables import read_rows
from gaze_dynamics.io.zone_log import ZONES


class ZoneLabels:
    def __init__(self, path: Path) -> None:
        spans = []
        for row in read_rows(path, ("start", "end", "zone")):
            start, end = row.stamp("start"), row.stamp("end")
            if end < start:
                raise row.error("end is before start")
            spans.append((start, end, row.choice("zone", ZONES), row))
        spans.sort(key=lambda span: span[:2])
        for (_, end, _, earlier), (start, _, _, row) in pairwise(spans):
            if start < end:
                raise row.error(f"overlaps the label on line {earlier.line}")
        self._spans = [span[:3] for span in spans]

    def at(self, stamp: int) -> Zone:
        """The label with `start <= stamp < end`, or unknown."""
        started = bisect_right(self._spans, stamp, key=lambda span: span[0])
        if started and stamp < self._spans[started - 1][1]:
            return self._spans[started - 1][2]
        return Zone.UNKNOWN
