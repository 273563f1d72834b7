"""Estimates the road's curvature from how objects move past the vehicle.

Seen from the vehicle, anything that keeps its lane or stands beside the road moves on a circle
around the bend's centre. Curvatures are in 1/m, positive to the left.
"""

from collections.abc import Sequence
from math import inf, sqrt
from typing import Any, NamedTuple

import numpy as np

from gaze_dynamics.core.records.base import Floats

_LEAST_DEVIATION = 1 / 2000  # no road is a perfect circle
_SIGNIFICANT = 2.5  # deviations
_SLOWEST = 3.0  # m/s; a slower vehicle may turn in any way
_YAW_RATE_NOISE = 0.02  # rad/s, from steering within a lane
_SIDEWAYS = 0.5  # m/s, at which a vehicle wanders in its lane
_PLACE_NOISE_M = 0.15
_TIGHTEST = 1 / 40  # beyond this it is a corner, not a bend


class Bend(NamedTuple):
    """A curvature and its standard deviation, in 1/m. The default stands for no knowledge."""

    curvature: float = 0.0
    deviation: float = inf

    @classmethod
    def driven(cls, speed: float, yaw_rate: float) -> "Bend":
        """Estimate the bend from the vehicle's own speed in m/s and yaw rate in rad/s."""
        return cls(yaw_rate / speed, _YAW_RATE_NOISE / speed) if speed >= _SLOWEST else cls()

    @classmethod
    def through(cls, first: Sequence[float], last: Sequence[float], elapsed_s: float) -> "Bend":
        """Estimate the bend from two places (x, y) of an object that keeps its lane."""
        spread = (last[0] ** 2 + last[1] ** 2 - first[0] ** 2 - first[1] ** 2) / 2
        if not spread:
            return cls()
        return cls((last[1] - first[1]) / spread, wander_m(elapsed_s) / abs(spread))

    @classmethod
    def agreed(cls, bends: Sequence["Bend"]) -> "Bend":
        """Combine estimates by weighted median, so that one vehicle's lane change has no effect."""
        ordered = sorted(b for b in bends if b.deviation < inf and abs(b.curvature) < _TIGHTEST)
        if not ordered:
            return cls()
        weights = np.cumsum([bend.deviation**-2 for bend in ordered])
        middle = ordered[int(np.searchsorted(weights, weights[-1] / 2))]
        return cls(middle.curvature, max(1 / sqrt(weights[-1]), _LEAST_DEVIATION))

    @property
    def likeliest(self) -> float:
        """The curvature if it differs significantly from zero, and otherwise 0."""
        return self.curvature if abs(self.curvature) > _SIGNIFICANT * self.deviation else 0.0

    def differs(self, other: "Bend") -> bool:
        return abs(self.curvature - other.curvature) > self.deviation + other.deviation

    def bounds(self, usual: float) -> tuple[float, float]:
        """Return the least and greatest plausible curvature, two deviations either way.

        They are clipped to `usual`, unless a significant estimate lies near or beyond it.
        """
        limit = max(usual, abs(self.likeliest) + 2 * self.deviation if self.likeliest else 0)
        least, most = self.curvature - 2 * self.deviation, self.curvature + 2 * self.deviation
        return min(max(least, -limit), limit), min(max(most, -limit), limit)


def wander_m(elapsed_s: float) -> float:
    """Return how far an object that keeps its lane may seem to move sideways in this time."""
    return _PLACE_NOISE_M + _SIDEWAYS * elapsed_s


def across(x: Any, y: Any, curvature: Any) -> Floats:
    """Return how many metres the point (x, y) lies to the left of the vehicle's curved path."""
    root = np.hypot(curvature * x, 1 - curvature * y)
    return np.asarray((2 * y - curvature * (x * x + y * y)) / (1 + root))


def beside(x: Floats, left: Floats, curvature: float) -> Floats:
    """The y of the place that lies `left` of the path: the inverse of `across`."""
    root = np.sqrt(np.maximum((1 - curvature * left) ** 2 - (curvature * x) ** 2, 0))
    return np.asarray((2 * left + curvature * (x * x - left * left)) / (1 + root))
