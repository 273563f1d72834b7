"""Decides whether labels' times are a recording's stamps, or count from its start."""

from collections.abc import Sequence
from typing import NamedTuple

from gaze_dynamics.core.errors import Warn
from gaze_dynamics.core.stamps import SECOND, seconds

CLOCKS = {"": "", "start": "start", "stamps": "stamps"}  # what a `clock` column may hold
FRAME = SECOND // 25  # roughly one video frame


class Extent(NamedTuple):
    """A recording's first and last stamp."""

    start: int
    end: int

    def touches(self, start: int, end: int) -> bool:
        return start <= self.end and end >= self.start


def likely_clock(
    spans: Sequence[tuple[int, int]], extent: Extent, warn: Warn, from_video: bool = False
) -> str:
    """Guess the labels' clock, `start` or `stamps`, and warn if both would fit.

    Labels made in a video player are assumed to count from the start, and others to be stamps. The
    other clock is chosen if over twice as many labels then fall within the recording.
    """
    fitting = {
        clock: sum(extent.touches(start + zero, end + zero) for start, end in spans)
        for clock, zero in (("start", extent.start), ("stamps", 0))
    }
    usual, other = ("start", "stamps") if from_video else ("stamps", "start")
    clock = other if fitting[other] > 2 * fitting[usual] else usual
    if min(fitting.values()) and abs(extent.start) > FRAME:
        warn(
            f"its times fit either clock, and were read as `clock: {clock}`; the first stamp is "
            f"{seconds(extent.start):.3f} s, so state the clock"
        )
    return clock
