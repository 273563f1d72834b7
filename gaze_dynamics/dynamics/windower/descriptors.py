"""The descriptors of Martin et al. (section III-B) over a sliding window.

Times are whole nanoseconds, so sums never drift. Each stretch of gaze enters and leaves once,
so the cost per sample does not depend on the window's length.
"""

from collections import deque
from typing import NamedTuple

import numpy as np

from gaze_dynamics.core.records import Zone
from gaze_dynamics.core.records.base import Floats
from gaze_dynamics.core.records.dynamics import TIME_CONSTANTS
from gaze_dynamics.core.stamps import seconds

_DECAY_RATES = -1 / np.array(TIME_CONSTANTS)[:, None]
_ONLY = np.eye(len(Zone))


class Span(NamedTuple):
    """The time `begin < t <= end`, spent in one zone."""

    zone: Zone
    begin: int
    end: int


class ZoneTime:
    """Gaze accumulation: the time per zone in the last `length` nanoseconds of a scanpath."""

    def __init__(self, length: int) -> None:
        self._length = length
        self._runs: deque[list[int]] = deque()  # [zone, length], oldest first
        self._totals = [0] * len(Zone)
        self._held = 0
        self._zone, self._unsettled = Zone.UNKNOWN, 0  # most samples only lengthen the last run

    def add(self, zone: Zone, length: int) -> None:
        if zone != self._zone:
            self._settle()
            self._zone = zone
        self._unsettled += length

    def totals(self) -> list[int]:
        """Return the nanoseconds in each zone, indexed by `Zone`. Later calls reuse the list."""
        self._settle()
        while (excess := self._held - self._length) > 0:
            zone, length = oldest = self._runs[0]
            if length <= excess:
                self._runs.popleft()
            else:
                oldest[1] -= excess
                length = excess
            self._totals[zone] -= length
            self._held -= length
        return self._totals

    def _settle(self) -> None:
        runs, zone, length = self._runs, self._zone, self._unsettled
        if runs and runs[-1][0] == zone:
            runs[-1][1] += length
        else:
            runs.append([zone, length])
        self._totals[zone] += length
        self._held += length
        self._unsettled = 0


class GlanceWindow:
    """Glances per zone and the longest of them, for glance frequency and glance duration."""

    def __init__(self, length: int) -> None:
        self._length = length
        self._straddling: Span | None = None  # was under way when the window opened
        self._inside: deque[Span] = deque()
        self._counts = [0] * len(Zone)
        self._longest = [0] * len(Zone)
        # Per zone, a monotonic queue for the sliding maximum: its first glance is the longest.
        self._candidates: list[deque[Span]] = [deque() for _ in Zone]

    def add(self, glance: Span) -> None:
        """Take a finished glance."""
        if self._straddling is None:  # the first glance has no transition into it to count
            self._straddling = glance
            return
        self._inside.append(glance)
        self._counts[glance.zone] += 1
        candidates = self._candidates[glance.zone]
        while candidates and _length(candidates[-1]) <= _length(glance):
            candidates.pop()
        candidates.append(glance)
        self._longest[glance.zone] = _length(candidates[0])

    def describe(self, current: Span) -> tuple[list[int], list[int]]:
        """Return each zone's glance count and longest glance, in the window up to `current`."""
        opening = current.end - self._length
        while self._inside and self._inside[0].begin <= opening:
            self._drop_oldest()
        counts, longest = self._counts.copy(), self._longest.copy()
        for zone, begin, end in (self._straddling or current, current):
            longest[zone] = max(longest[zone], end - max(begin, opening))
        if self._straddling and current.begin > opening:
            counts[current.zone] += 1
        return counts, longest

    def _drop_oldest(self) -> None:
        self._straddling = glance = self._inside.popleft()
        self._counts[glance.zone] -= 1
        candidates = self._candidates[glance.zone]
        if candidates[0] is glance:
            candidates.popleft()
            self._longest[glance.zone] = _length(candidates[0]) if candidates else 0


def _length(span: Span) -> int:
    return span.end - span.begin


class GlanceDetector:
    """Debounces noisy zones into glances: Algorithm 1 of Martin et al., on a stream.

    A new zone becomes a glance once it fills more than half of the `majority` nanoseconds before a
    sample. The glance is backdated to the start of the current run of that zone, so the debounce
    delays neither of its ends. `zone` and `begin` describe the current glance.
    """

    def __init__(self, majority: int, zone: Zone, begin: int) -> None:
        self._majority = majority
        self._preceding = ZoneTime(majority)
        self.zone = self._run_zone = zone
        self.begin = self._run_begin = begin

    def add(self, zone: Zone, begin: int, end: int, certain: bool) -> Span | None:
        """Take the next sample's time span, and return the glance that it ends, if any.

        A `certain` sample changes the zone without waiting for a majority.
        """
        if zone != self._run_zone:
            self._run_zone, self._run_begin = zone, begin
        finished = None
        if zone != self.zone and (2 * self._preceding.totals()[zone] > self._majority or certain):
            finished = Span(self.zone, self.begin, self._run_begin)
            self.zone, self.begin = zone, self._run_begin
        self._preceding.add(zone, end - begin)
        return finished


class GlanceHistory:
    """Each zone's exponentially weighted share of time, and the time since it was last seen.

    These need no window. The state is stored at the end of the last finished glance, and any later
    moment is computed from it in closed form.
    """

    def __init__(self) -> None:
        self._shares: Floats = np.tile(_ONLY[Zone.UNKNOWN], (len(TIME_CONSTANTS), 1))
        self._since_seen: Floats = np.full(len(Zone), np.nan)

    def add(self, glance: Span) -> None:
        """Take a finished glance."""
        self._shares, self._since_seen = self.describe(glance)

    def describe(self, current: Span) -> tuple[Floats, Floats]:
        """Shares (time constants, zones) and seconds since each zone, at the end of `current`."""
        elapsed = seconds(current.end - current.begin)
        zone = int(current.zone)
        target = _ONLY[zone]
        since_seen = self._since_seen + elapsed
        since_seen[zone] = 0.0
        return target + (self._shares - target) * np.exp(_DECAY_RATES * elapsed), since_seen
