"""Tells a gap in a stream from its ordinary spacing, at any sample rate."""

from collections import deque
from statistics import median_high

import numpy as np

from gaze_dynamics.core.records.base import AnyRecord, Floats
from gaze_dynamics.core.stamps import TICK, nanoseconds, seconds

SLOWEST = nanoseconds(1.5)  # samples further apart than this are never a steady stream
# A stream has a gap once it is silent for this many of its usual intervals. One dropped sample is
# therefore tolerated, and two in a row are not.
GAP_INTERVALS = 2.5


def covered_s(times: Floats) -> float:
    """The time that samples at these rising seconds cover: their span, less its holes."""
    steps = np.diff(times)
    return float(times[-1] - times[0] - steps[steps > seconds(SLOWEST)].sum())


class Cadence:
    """Follows a stream's usual interval between samples, and measures its gaps.

    All times are in nanoseconds. An interval no longer than `bridged` is never a gap.
    """

    def __init__(self, first_interval: int, bridged: int) -> None:
        self._latest = deque([first_interval if first_interval <= SLOWEST else TICK], maxlen=5)
        self._bridged = bridged

    @property
    def usual(self) -> int:
        """The time between samples. A median, so that a gap does not stretch it."""
        return median_high(self._latest)

    def missing(self, interval: int) -> int:
        """Take the time since the previous sample; return how much of it nobody observed."""
        missing = 0
        if interval > self._bridged and interval > min(GAP_INTERVALS * self.usual, SLOWEST):
            missing = interval - self.usual
        if interval <= SLOWEST:
            self._latest.append(interval)
        return missing


# Whether another input's latest record still speaks for a moment.


def fresh(record: AnyRecord | None, now: int, timeout: int) -> AnyRecord | None:
    """None if it is stale. One from too far ahead is on another clock, and no better."""
    return record if record and abs(now - record.stamp) <= timeout else None
