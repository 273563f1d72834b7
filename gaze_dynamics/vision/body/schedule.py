"""Decides which place around the head a network looks at next, and when."""

from enum import Enum
from math import exp

from gaze_dynamics.core.stamps import SECOND, nanoseconds, seconds
from gaze_dynamics.vision.body.glimpse import Glimpse

_LEAST_CELLS, _HAND_CELLS = 3, 16  # a few fingers, and a whole hand
# While the networks have been busy, as in passing shadows, it takes a larger change.
_BUSY_S, _FREE_LOOKS, _CELLS_PER_LOOK = 3.0, 2.5, 3.0
_LEAST_INTERVAL = nanoseconds(0.18)
_LATELY = nanoseconds(2.0)
_SECOND_LOOK_AFTER = nanoseconds(0.28)


class Place(Enum):
    """The columns of a glimpse that each covers. Left and right are the picture's."""

    LEFT = 2, 10
    RIGHT = 14, 22
    MIDDLE = 9, 15


class Schedule:
    """A place is due once it has changed since its last look, or after `backstop_s` without one."""

    def __init__(self, backstop_s: float) -> None:
        self._backstop = nanoseconds(backstop_s)
        self._seen: dict[Place, Glimpse] = {}
        self._due: dict[Place, int] = {}
        self._changed_at: dict[Place, int] = {}
        self._looked_at = -SECOND
        self._busy = -float(len(Place))  # the first look at each place is free

    def is_resting(self, stamp: int) -> bool:
        return 0 <= stamp - self._looked_at < _LEAST_INTERVAL

    def choose(self, glimpse: Glimpse, stamp: int) -> Place | None:
        """The place to look at now, if any."""
        if not self._seen:
            self._seen, self._due = dict.fromkeys(Place, glimpse), dict.fromkeys(Place, stamp)
        busy = self._busy * exp(-abs(seconds(stamp - self._looked_at)) / _BUSY_S)
        changes = {
            place: glimpse.changes(earlier, slice(*place.value))
            for place, earlier in self._seen.items()
        }
        self._changed_at |= {place: stamp for place, n in changes.items() if n >= _LEAST_CELLS}
        place = max(changes, key=changes.__getitem__)
        if changes[place] < _LEAST_CELLS + _CELLS_PER_LOOK * max(busy - _FREE_LOOKS, 0):
            place = min(self._due, key=self._due.__getitem__)
            if stamp < self._due[place]:
                return None
        self._seen[place], self._due[place] = glimpse, stamp + self._backstop
        if changes[place] >= _HAND_CELLS:
            self.look_again(place, stamp)
        self._looked_at, self._busy = stamp, busy + 1
        return place

    def has_changed(self, place: Place, stamp: int) -> bool:
        """Whether something has come to this place lately."""
        return place in self._changed_at and stamp - self._changed_at[place] <= _LATELY

    def look_again(self, place: Place, stamp: int) -> None:
        """Something like a hand was there, which may still have been on its way, or blurred."""
        self._due[place] = stamp + _SECOND_LOOK_AFTER
