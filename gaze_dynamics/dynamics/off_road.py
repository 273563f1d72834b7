"""Glances away from the road, and the NHTSA visual-manual test of them (78 FR 24818, 2013)."""

from dataclasses import dataclass
from typing import Any

from gaze_dynamics.core.stamps import SECOND, seconds

LONG_GLANCE = 2 * SECOND  # also the limit on the mean
LONG_PERCENT = 15  # of the glances, rounded up to a whole glance
TOTAL_LIMIT = 12 * SECOND
PASS, FAIL, UNKNOWN = "pass", "fail", "unknown"


@dataclass
class Durations:
    """Of any number of glances, in nanoseconds."""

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
    """`possible` adds the unknown time to what was `seen` off the road; a pass holds for both."""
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
