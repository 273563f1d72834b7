"""The two timers that the rules are built from: a debounced timer and a sliding-window sum."""

from collections import deque

_BINS = 600


class DebouncedTimer:
    """Times how long a noisy condition has held. All times are in nanoseconds.

    Call `extend` for a sample in which the condition holds, and `contradict` for one in which it
    does not. Contrary samples fill a debounce counter, and agreeing samples drain it. The timer
    resets when the counter reaches `flicker`, or the length of the run so far if that is shorter.
    """

    def __init__(self) -> None:
        self.flicker = 0
        self._contrary = 0  # the debounce counter
        self._settled = 0  # the length of the run, without the time that is still in the counter
        self.duration = 0  # up to the last agreeing sample; 0 while the timer is not running

    def extend(self, elapsed: int) -> int:
        """Add an agreeing sample. Return how much `duration` grew, bridged flicker included."""
        resolved = min(self._contrary, elapsed)
        self._contrary -= resolved
        self._settled += elapsed + resolved
        before, self.duration = self.duration, self._settled + self._contrary
        return self.duration - before

    def contradict(self, elapsed: int) -> int:
        """Add a contrary sample. Return the final duration if the timer resets, and else 0."""
        self._contrary += elapsed
        if self._contrary < min(self.flicker, self._settled):
            return 0
        finished = self.duration
        self.clear()
        return finished

    def clear(self) -> None:
        self._contrary = self._settled = self.duration = 0


class WindowSum:
    """A sum over a sliding window. Times are in nanoseconds; call `expire` to update `total`.

    Amounts that are close in time share a bin, so memory use does not depend on the input's rate.
    """

    def __init__(self) -> None:
        self.window = 0
        self._bins: deque[list[int]] = deque()  # each is [start, amount]
        self.total = 0

    def add(self, now: int, amount: int) -> None:
        bins = self._bins
        if bins and (now - bins[-1][0]) * _BINS < self.window:
            bins[-1][1] += amount
        else:
            bins.append([now, amount])
        self.total += amount

    def expire(self, now: int) -> None:
        bins = self._bins
        while bins and bins[0][0] <= now - self.window:
            self.total -= bins.popleft()[1]

    def clear(self) -> None:
        self._bins.clear()
        self.total = 0
