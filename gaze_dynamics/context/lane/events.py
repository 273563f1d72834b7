"""Lane changes and lane keeping in a recorded lane signal.

Martin, Vora, Yuen and Trivedi, "Dynamics of Driver's Gaze" (2018), section IV-A, mark these by
hand: SyncF is where a tyre touches the marking before crossing, a lane change is the 20 s around
it, and long stretches of lane keeping are cut into 5 s that do not overlap.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from math import isfinite
from typing import NamedTuple

from gaze_dynamics.core.records import LaneState, Side
from gaze_dynamics.core.stamps import SECOND

HALF_EVENT = 10 * SECOND
KEEP_WINDOW = 5 * SECOND
_LONGEST_GAP = SECOND  # a lane change can hide in a longer loss of the lane
_LONGEST_APPROACH = 3 * SECOND
_SIDES = Side.LEFT, Side.RIGHT


class LaneEvent(NamedTuple):
    """A lane change or a stretch of lane keeping, with stamps in nanoseconds.

    `side` is NEITHER for lane keeping, and UNKNOWN where a person must decide.
    """

    side: Side
    start: int
    moment: int
    end: int
    note: str = ""


@dataclass
class _Touch:
    side: Side
    start: int
    moment: int
    seen_begin: bool
    end: int
    lanes: int = 0  # lanes crossed so far, positive to the left

    def event(self, ended: bool) -> LaneEvent | None:
        times = self.start, self.moment, self.end
        if self.lanes:
            side = Side.LEFT if self.lanes > 0 else Side.RIGHT
            if self.seen_begin:
                return LaneEvent(side, *times)
            return LaneEvent(Side.UNKNOWN, *times, f"crossed {side.label}; the touch was not seen")
        note = f"touched the {self.side.label} marking, then the lane was lost"
        return None if ended else LaneEvent(Side.UNKNOWN, *times, note)


def find_lane_events(states: Iterable[LaneState]) -> list[LaneEvent]:
    """Return the lane changes and the stretches of lane keeping, in order of their start.

    A change runs from the start of the drift until the vehicle is clear of the marking.
    """
    changes: list[LaneEvent | None] = []
    clear: list[list[int]] = []  # stretches within one lane
    touch: _Touch | None = None
    before: LaneState | None = None
    drifting_since = 0
    for state in states:
        if state.touching == Side.UNKNOWN or not isfinite(state.offset):
            continue
        if before and not 0 <= state.stamp - before.stamp <= _LONGEST_GAP:
            changes.append(touch.event(ended=False) if touch else None)
            touch = before = None
        if not before or state.drift != before.drift:
            drifting_since = state.stamp
        moved = _lanes_moved(before, state) if before else 0
        if not touch and (moved or state.touching in _SIDES):
            seen = bool(before) and not moved
            moment = min(state.touched_at or state.stamp, state.stamp)
            start = min(max(drifting_since, moment - _LONGEST_APPROACH), moment)
            touch = _Touch(state.touching, start, moment, seen, state.stamp)
        if touch:
            touch.lanes += moved
            touch.end = state.stamp
            if state.touching == Side.NEITHER:
                changes.append(touch.event(ended=True))
                touch = None
        elif before and clear and clear[-1][1] == before.stamp:
            clear[-1][1] = state.stamp
        else:
            clear.append([state.stamp, state.stamp])
        before = state
    found = list(filter(None, [*changes, touch.event(ended=False) if touch else None]))
    keeping = (event for start, end in clear for event in _keeping(start, end, found))
    return sorted([*found, *keeping], key=lambda event: event.start)


def _lanes_moved(before: LaneState, state: LaneState) -> int:
    """Return 1 or -1 if the offset jumped by a lane's width, as it does on crossing, else 0."""
    leap = before.offset - state.offset
    return (1 if leap > 0 else -1) if abs(leap) > state.width / 2 else 0


def _keeping(start: int, end: int, changes: Sequence[LaneEvent]) -> Iterator[LaneEvent]:
    while (stop := start + KEEP_WINDOW) <= end:
        near = [c.moment for c in changes if start - HALF_EVENT < c.moment < stop + HALF_EVENT]
        if not near:
            yield LaneEvent(Side.NEITHER, start, (start + stop) // 2, stop)
        start = max(near) + HALF_EVENT if near else stop
