"""Tells a gap in a stream from its ordinary spacing, at any sample rate."""

from gaze_dynamics.core.stamps import TICK, nanoseconds

SLOWEST = nanoseconds(1.5)  # samples further apart than this are never a steady stream
GAP_INTERVALS = 2.5  # one dropped sample is no gap; two are


class Cadence:
    """`usual` follows the time between samples."""

    def __init__(self, first_interval: int, bridged: int) -> None:
        self.usual = first_interval if first_interval <= SLOWEST else TICK
        self._bridged = bridged

    def missing(self, interval: int) -> int:
        """Take the time since the previous sample; return how much of it nobody observed."""
        usual = self.usual
        if interval <= SLOWEST:
            self.usual += (interval - usual) // 4
        if interval <= self._bridged or interval <= min(GAP_INTERVALS * usual, SLOWEST):
            return 0
        return interval - usual
