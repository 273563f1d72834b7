"""Stamps in nanoseconds, and the handling of late, missing and jumping ones."""

from enum import Enum, auto

from gaze_dynamics.core.errors import Warn

SECOND = 1_000_000_000
MAX_SECONDS = 2**31  # what a ROS stamp holds
TICK = SECOND // 10
# A stamp that goes back by more than this is a jump, and not just late. Camera drivers reorder
# frames by tens of milliseconds, whereas a looping bag goes back by many seconds.
JUMP = SECOND
_STRAY = SECOND // 2


def nanoseconds(duration_s: float) -> int:
    return round(duration_s * SECOND)


def seconds(stamp: int) -> float:
    return stamp / SECOND


class Order(Enum):
    NEXT = auto()
    LATE = auto()  # repeated or slightly older: drop the record and keep all state
    JUMP = auto()  # far back: forget all history, then take the record


class StampOrder:
    """Classifies each stamp of one stream against the newest one accepted so far."""

    def __init__(self) -> None:
        self.newest: int | None = None

    def check(self, stamp: int) -> Order:
        """Classify a stamp in nanoseconds. Unless it is late, it becomes the newest."""
        newest = self.newest
        if newest is not None and newest - JUMP <= stamp <= newest:
            return Order.LATE
        self.newest = stamp
        return Order.NEXT if newest is None or stamp > newest else Order.JUMP


class TickGrid:
    """The ticks of a recording: multiples of TICK, between its stamps."""

    # At most this much of a gap gets ticks, so that a clock which leaps by years does not cost
    # years of ticks. Every stage has timed out by then.
    LONGEST_GAP = 60 * SECOND

    def __init__(self) -> None:
        self._next: int | None = None

    def before(self, stamp: int) -> range:
        """The ticks due before a record with this stamp."""
        tick, following = self._next, -(-stamp // TICK) * TICK
        if tick is None or stamp < tick - TICK - JUMP:
            tick = following
        self._next = max(tick, following)
        return range(tick, min(stamp, tick + self.LONGEST_GAP), TICK)


class InputClock:
    """Repairs one sensor's stamps where they enter the graph, and counts what it found."""

    def __init__(
        self,
        name: str,
        warn: Warn,
        offset_s: float = 0.0,
        keep_late: bool = False,
    ) -> None:
        """With `keep_late`, a late record gets the newest stamp instead of being dropped.

        That is for a bus, whose frames share stamps.
        """
        self._keep_late = keep_late
        self._name = name
        self._warn = warn
        self._offset = nanoseconds(offset_s)
        self._order = StampOrder()
        self._arrival = 0
        self._step: int | None = None
        self._leap: int | None = None
        self.unstamped = 0
        self.late = 0
        self.jumps = 0

    def admit(self, stamp: int, arrival: int) -> int | None:
        """Return the stamp to use, or None to drop the record. `arrival` replaces a zero stamp."""
        if stamp == 0 and arrival != 0:
            if not self.unstamped:
                self._warn(f"{self._name}: stamps are zero; using the time of arrival")
            self.unstamped += 1
            stamp = arrival
        else:
            stamp += self._offset
        previous = self._order.newest
        order = Order.LATE if self._is_stray(stamp, arrival) else self._order.check(stamp)
        if order is Order.LATE:
            if self._keep_late:
                return previous
            self.late += 1
            return None
        self._arrival = arrival
        if previous is not None and order is Order.NEXT:
            self._step = stamp - previous
        if order is Order.JUMP:
            self.jumps += 1
            self._warn(f"{self._name}: time jumped back to {seconds(stamp):.3f} s; starting afresh")
        return stamp

    def _is_stray(self, stamp: int, arrival: int) -> bool:
        """Whether a stamp leaps further ahead than the time of arrival did.

        Such a stamp is dropped as an outlier. The leap is accepted once the next stamp confirms it.
        """
        leap, self._leap = self._leap, None
        if not arrival or self._step is None or self._order.newest is None:
            return False
        unexplained = stamp - self._order.newest - max(arrival - self._arrival, 0)
        if unexplained > max(_STRAY, 3 * self._step) and (leap is None or stamp <= leap):
            self._leap = stamp
        return self._leap is not None
