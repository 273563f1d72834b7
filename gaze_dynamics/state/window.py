"""A sum over the recent past."""

from collections import deque

_BINS = 600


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
