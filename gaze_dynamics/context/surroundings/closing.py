"""Closing speed from the gaps to one obstacle, or to a sector's nearest."""

from collections import deque
from math import isfinite, nan
from statistics import linear_regression

from gaze_dynamics.core.stamps import seconds

FASTEST = 80.0  # m/s, oncoming traffic included
_HARDEST = 10.0  # m/s^2 of relative acceleration
_NOISE_M = 0.3
_FEWEST = 3  # two gaps fit any line, so they cannot show that the target is the same
_SHORTEST_S = 0.15
_MOST = 512


class ClosingSpeed:
    """Fits a line to the recent gaps. A gap that no vehicle could reach starts a new target."""

    def __init__(self, window_s: float, timeout_s: float) -> None:
        self._window_s = window_s
        self._timeout_s = timeout_s
        self._gaps: deque[tuple[int, float]] = deque(maxlen=_MOST)

    def update(self, stamp: int, gap: float) -> float:
        """The speed at which the gap shrinks, or NaN while that is not known."""
        if not (isfinite(gap) and self._gaps and self._continues(stamp, gap)):
            self._gaps.clear()
        if not isfinite(gap):
            return nan
        self._gaps.append((stamp, gap))
        while len(self._gaps) > _FEWEST and self._age(stamp) > self._window_s:
            self._gaps.popleft()
        if len(self._gaps) < _FEWEST or self._age(stamp) < _SHORTEST_S:
            return nan
        return -self._line(stamp)[0]

    def _continues(self, stamp: int, gap: float) -> bool:
        last_stamp, last_gap = self._gaps[-1]
        step = seconds(stamp - last_stamp)
        if not 0 < step <= self._timeout_s:
            return False
        if len(self._gaps) == 1:
            return abs(gap - last_gap) <= _NOISE_M + FASTEST * step
        # A line fitted to a parabola misses its next point by about this much.
        age = self._age(stamp)
        bend = _HARDEST * age * (age + step) / 12
        return abs(gap - self._line(stamp)[1]) <= _NOISE_M + bend

    def _age(self, stamp: int) -> float:
        return seconds(stamp - self._gaps[0][0])

    def _line(self, now: int) -> tuple[float, float]:
        """The slope, and the gap at `now`."""
        times = [seconds(stamp - now) for stamp, _ in self._gaps]
        return linear_regression(times, [gap for _, gap in self._gaps])
