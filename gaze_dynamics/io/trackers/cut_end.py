"""Distrusts the last sample of a table that may have been cut off in its last number.

What is left of a number is a number too: 812 for 8123, or 1.5 for 1.5e-05. So a last line counts
only if something shows that it is whole.
"""

import re
from collections import deque
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np

from gaze_dynamics.io.files import read_lines
from gaze_dynamics.io.trackers.samples import Notes, Samples

CUT_END = "last sample taken as lost, as the file lacks a final line break and may be cut off"
_COMPARED_LINES = 100
_DECIMALS = re.compile(r"\.(\d+)$")


def without_cut_end(path: Path, blocks: Iterable[Samples], notes: Notes) -> Iterator[Samples]:
    """Yield the blocks of the table at `path`, with a doubtful last sample made unknown."""
    held = before = None
    for block in blocks:
        if len(block.stamps):
            if held:
                yield held
            held, before = block, held
    if held:
        if _may_be_cut(path):
            notes[CUT_END] += 1
            _blank_last(held, before)
        yield held


def _may_be_cut(path: Path) -> bool:
    """A line break shows that the table is whole, and so does a fixed number of decimals."""
    tail = deque(read_lines(path), maxlen=_COMPARED_LINES)
    if tail[-1][-1].isspace():
        return False
    ends = [_DECIMALS.search(line.rstrip()) for line in tail if line.rstrip()[-1:].isdigit()]
    decimals = {len(end[1]) if end else 0 for end in ends}
    fixed = len(decimals) == 1 and 0 not in decimals and 2 * len(ends) > _COMPARED_LINES
    return not (fixed and tail[-1][-1].isdigit())


def _blank_last(samples: Samples, before: Samples | None) -> None:
    for values in (samples.azimuth, samples.elevation, samples.eye_opening, samples.confidence):
        if values is not None:
            values[-1] = np.nan
    # A cut time would pass for a jump back of the clock. As a repeat, it is dropped instead.
    stamps = np.concatenate((before.stamps, samples.stamps)) if before else samples.stamps
    samples.stamps[-1] = stamps[-2:].max()
