"""A stretch of time that flicker does not end."""

from collections import deque

_BINS = 600


class Spell:
    """Times a condition seen through noise. All times are nanoseconds.

    Contrary samples build up doubt, and agreeing ones wear it down. The spell ends when the doubt
    reaches `flicker`, or outweighs a spell shorter than that.
    """

    def __init__(self, flicker: int) -> None:
        self._flicker = flicker
        self._doubt = 0
        self._settled = 0
        self.duration = 0  # up to the last agreeing sample; 0 if there is no spell

    def extend(self, elapsed: int) -> int:
        """Returns how much the spell grew, which includes the flicker that it now spans."""
        resolved = min(self._doubt, elapsed)
        self._doubt -= resolved
        self._settled += elapsed + resolved
        before, self.duration = self.duration, self._settled + self._doubt
        return self.duration - before

    def contradict(self, elapsed: int) -> int:
        """Returns the spell's duration if that ends it, and 0 otherwise."""
        self._doubt += elapsed
        if self._doubt < min(self._flicker, self._settled):
            return 0
        finished = self.duration
        self.clear()
        return finished

    def clear(self) -> None:
        self._doubt = self._settled = self.duration = 0


# A sum over the recent past.


class WindowSum:
    """Amounts close in time share a bin, so memory does not depend on the input's rate."""

    def __init__(self, window: int) -> None:
        self._window = window
        self._bins: deque[list[int]] = deque()  # each is [expiry, amount]
        self.total = 0

    def add(self, now: int, amount: int) -> None:
        expiry, bins = now + self._window, self._bins
        if bins and (expiry - bins[-1][0]) * _BINS < self._window:
            bins[-1][1] += amount
        else:
            bins.append([expiry, amount])
        self.total += amount

    def expire(self, now: int) -> None:
        bins = self._bins
        while bins and bins[0][0] <= now:
            self.total -= bins.popleft()[1]

    def clear(self) -> None:
        self._bins.clear()
        self.total = 0
