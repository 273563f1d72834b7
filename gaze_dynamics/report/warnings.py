"""A job's warnings, in bounded memory."""

from collections import deque

_FIRST_WARNINGS = 100
_LAST_WARNINGS = 20  # file readers report what they skipped at the end


class Warnings:
    """Collects warnings without duplicates. If there are many, it keeps the first and last."""

    def __init__(self) -> None:
        self._first: dict[str, None] = {}
        self._last: deque[str] = deque(maxlen=_LAST_WARNINGS)
        self._left_out = 0

    def __call__(self, warning: str) -> None:
        if warning in self._first or len(self._first) < _FIRST_WARNINGS:
            self._first[warning] = None
        elif warning not in self._last:
            self._left_out += len(self._last) == _LAST_WARNINGS
            self._last.append(warning)

    def listed(self) -> list[str]:
        between = [f"{self._left_out} more warnings are not listed"] if self._left_out else []
        return [*self._first, *between, *self._last]
