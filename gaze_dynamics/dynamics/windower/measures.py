"""The glance measures of ISO 15007 over any stretch of driving, in constant memory.

They include NHTSA's visual-manual test of the glances away from the road (78 FR 24818, 2013).
"""

from collections import Counter, defaultdict
from dataclasses import dataclass
from typing import Any

from gaze_dynamics.core.records import Zone
from gaze_dynamics.core.records.gaze import ROAD_ZONES
from gaze_dynamics.core.stamps import SECOND, seconds

LONG_GLANCE = 2 * SECOND  # also the limit on the mean
LONG_PERCENT = 15  # of the glances, rounded up to a whole glance
TOTAL_LIMIT = 12 * SECOND
PASS, FAIL, UNKNOWN = "pass", "fail", "unknown"

BRIEF = SECOND // 2  # a blink or a loss up to this long does not end a glance


@dataclass
class Durations:
    """Running statistics of glance durations, in nanoseconds."""

    count: int = 0
    total: int = 0
    longest: int = 0
    long: int = 0

    def add(self, duration: int) -> None:
        if duration > 0:
            self.count += 1
            self.total += duration
            self.longest = max(self.longest, duration)
            self.long += duration > LONG_GLANCE

    def summary(self) -> dict[str, Any]:
        return {
            "count": self.count,
            "total_s": round(seconds(self.total), 3),
            "mean_s": round(seconds(self.total) / self.count, 3) if self.count else None,
            "longest_s": round(seconds(self.longest), 3),
            "over_2s": self.long,
        }


def nhtsa_test(seen: Durations, possible: Durations, any_known: bool) -> dict[str, str]:
    """Return `pass`, `fail` or `unknown` for each NHTSA criterion, and the worst as `verdict`.

    `seen` holds the glances known to be off the road, and `possible` also counts unknown time as
    off the road. A criterion fails if `seen` fails it, and passes only if both pass.
    """
    verdicts = {}
    for (name, met), surely in zip(_met(seen).items(), _met(possible).values(), strict=True):
        verdicts[name] = FAIL if not met else PASS if surely and any_known else UNKNOWN
    # A long unknown stretch counts as one glance, but may hide several long ones.
    hidden = possible.long > seen.long and possible.total - seen.total > LONG_GLANCE
    if hidden and verdicts["long_glances"] == PASS:
        verdicts["long_glances"] = UNKNOWN
    worst = max(verdicts.values(), key=(PASS, UNKNOWN, FAIL).index)
    return verdicts | {"verdict": worst}


def _met(glances: Durations) -> dict[str, bool]:
    return {
        "mean": glances.total <= LONG_GLANCE * glances.count,
        "long_glances": glances.long <= -(-LONG_PERCENT * glances.count // 100),
        "total": glances.total <= TOTAL_LIMIT,
    }


class GlanceMeasures:
    """Accumulates the measures. Add every glance in order, even unknown ones, then summarise."""

    def __init__(self) -> None:
        self.length = 0
        self._unknown = 0
        self._zones: dict[Zone, Durations] = defaultdict(Durations)
        self._moves: dict[Zone, Counter[Zone]] = defaultdict(Counter)
        self._seen, self._possible = Durations(), Durations()
        self._latest = Zone.UNKNOWN
        self._zone, self._held = Zone.UNKNOWN, 0  # the glance under way
        self._away_seen = self._away = 0  # since the road was last seen

    def add(self, zone: Zone, duration: int) -> None:
        """Add the next glance, with its duration in nanoseconds.

        A brief closure counts toward the zone before it, and a brief unknown stretch does not end
        a glance.
        """
        if zone == Zone.EYES_CLOSED and duration <= BRIEF:
            zone = self._latest
        self._latest = zone
        self.length += duration
        if zone in ROAD_ZONES:
            self._end_away()
        else:
            self._away += duration
        if zone == Zone.UNKNOWN:
            self._unknown += duration
            if duration > BRIEF:
                self._begin(zone)
            return
        if zone != self._zone:
            self._begin(zone)
        self._held += duration
        self._away_seen += 0 if zone in ROAD_ZONES else duration

    def interrupt(self) -> None:
        """Mark a break in the recording, so that no glance or transition spans it."""
        self._end_away()
        self._begin(Zone.UNKNOWN)
        self._latest = Zone.UNKNOWN

    def summary(self) -> dict[str, Any]:
        """End the current glance, and return the measures. With no glances, the result is empty."""
        self.interrupt()
        if not self.length:
            return {}
        glances = sum(each.count for each in self._zones.values())
        return {
            "duration_s": round(seconds(self.length), 3),
            "unknown_share": round(self._unknown / self.length, 4),
            "zones": {
                zone.label: self._rated(each) | {"glance_share": round(each.count / glances, 4)}
                for zone, each in sorted(self._zones.items())
                if each.count
            },
            "transitions": {
                zone.label: {to.label: round(n / moves.total(), 4) for to, n in moves.items()}
                for zone, moves in sorted(self._moves.items())
            },
            "off_road": self._rated(self._seen),
            "off_road_or_unknown": self._rated(self._possible),
            "nhtsa": nhtsa_test(self._seen, self._possible, self._unknown < self.length),
        }

    def _rated(self, glances: Durations) -> dict[str, Any]:
        return glances.summary() | {
            "per_minute": round(60 * glances.count / seconds(self.length), 3),
            "time_share": round(glances.total / self.length, 4),
        }

    def _begin(self, zone: Zone) -> None:
        self._zones[self._zone].add(self._held)
        if Zone.UNKNOWN not in (zone, self._zone):
            self._moves[self._zone][zone] += 1
        self._zone, self._held = zone, 0

    def _end_away(self) -> None:
        self._seen.add(self._away_seen)
        self._possible.add(self._away)
        self._away_seen = self._away = 0
