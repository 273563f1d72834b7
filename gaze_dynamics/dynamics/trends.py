"""Running means of where on the road the driver looks, and of the vehicle's speed and turning.

A trend is named for its signal and time constant, `offset_4s`, and a model may ask for the
difference of two, `speed_now-speed_4s`. Stored models hold these names, so none changes meaning.
"""

from bisect import bisect
from collections.abc import Sequence
from math import exp, inf, isfinite, nan, radians

import numpy as np

from gaze_dynamics.core.compiled import compiled
from gaze_dynamics.core.records.base import Floats
from gaze_dynamics.core.records.dynamics import TIME_CONSTANTS
from gaze_dynamics.core.stamps import seconds

# Wheelbase times steering ratio in a usual car: yaw rate is about speed * steering / this.
STEERING_LENGTH_M = 2.7 * 15
CENTRE_S = 30.0  # the driver's own straight-ahead is the mean azimuth over about this long
ROAD_UNSEEN_S = 10.0  # after this long without an azimuth, its trends are unknown
MAX_TURN = radians(45)  # per second
_MAX_SPEED = 100.0
_MAX_CENTRE, _MAX_OFFSET = radians(7), radians(10)
_FIRST_INTERVAL_S = 0.1

# Bands of azimuth from the driver's own centre, and the edges between them.
BANDS = ("far_right", "mid_right", "near_right", "centre", "near_left", "mid_left", "far_left")
_EDGES = tuple(map(radians, (-14, -5, -1.7, 1.7, 5, 14)))
_SIGNALS = (*BANDS, "offset", "speed", "turn", "turning")  # `turning` is the size of `turn`
_ROAD = len(BANDS) + 1
_IN_BAND = np.eye(len(BANDS)).tolist()
_RATES = -1 / np.array(TIME_CONSTANTS)
# `mirror_image` is 1 only in the mirrored copies that training makes.
NAMES = (
    *(f"{signal}_{constant:g}s" for constant in TIME_CONSTANTS for signal in _SIGNALS),
    *("speed_now", "mirror_image", "zero"),
)
_SPEED_NOW = NAMES.index("speed_now")


class Trends:
    """Exponential moving averages of the signals. Each skips the moments when it is unknown."""

    def __init__(self) -> None:
        self._forget()

    def _forget(self) -> None:
        self._stamp: int | None = None
        self._totals: Floats = np.zeros((len(TIME_CONSTANTS), len(_SIGNALS), 2))
        self._centre = self._centre_weight = 0.0
        self._road_unseen_s = inf

    @property
    def road_seen(self) -> bool:
        return self._road_unseen_s < ROAD_UNSEEN_S

    def add(self, stamp: int, azimuth: float, speed: float, steering: float) -> Floats:
        """Take one moment, and return the trends in the order of NAMES; NaN if input is missing.

        `stamp` is in nanoseconds, `speed` in m/s, and `azimuth` and `steering` in radians.
        """
        if self._stamp is not None and stamp <= self._stamp:
            self._forget()
        elapsed = _FIRST_INTERVAL_S if self._stamp is None else seconds(stamp - self._stamp)
        self._stamp = stamp
        speed = _limited(speed, _MAX_SPEED)
        turn = _limited(speed * steering / STEERING_LENGTH_M, MAX_TURN)
        signals = np.array([*self._road(azimuth, elapsed), speed, turn, abs(turn)], float)
        trends = np.zeros(len(NAMES), np.float32)
        _run_means(self._totals, signals, _RATES, elapsed, self.road_seen, trends)
        trends[_SPEED_NOW] = speed
        return trends

    def _road(self, azimuth: float, elapsed: float) -> list[float]:
        if not isfinite(azimuth):
            self._road_unseen_s += elapsed
            return [nan] * _ROAD
        self._road_unseen_s = 0.0
        gain = 1 - exp(-elapsed / CENTRE_S)
        self._centre_weight += gain * (1 - self._centre_weight)
        self._centre += (_limited(azimuth, _MAX_CENTRE) - self._centre) * gain / self._centre_weight
        offset = azimuth - self._centre
        return [*_IN_BAND[bisect(_EDGES, offset)], _limited(offset, _MAX_OFFSET)]


@compiled
def _run_means(
    totals: Floats, signals: Floats, rates: Floats, elapsed: float, road_seen: bool, means: Floats
) -> None:
    """Update `totals`, a weighted sum and its weight per rate and signal, and fill `means`."""
    for row, rate in enumerate(rates):
        kept = exp(rate * elapsed)
        for column, signal in enumerate(signals):
            known = isfinite(signal)
            value, total = signal if known else 0.0, totals[row, column]
            total[0] = value + (total[0] - value) * kept
            total[1] = known + (total[1] - known) * kept
            usable = road_seen if column < _ROAD else known
            means[row * len(signals) + column] = total[0] / total[1] if usable else nan


class TrendFeatures:
    """Picks named trends and differences, from one vector of trends or a matrix of them."""

    def __init__(self, names: Sequence[str]) -> None:
        pairs = [name.split("-") if "-" in name else [name, "zero"] for name in names]
        for name, pair in zip(names, pairs, strict=True):
            if len(pair) != 2 or not set(pair) <= set(NAMES):
                raise ValueError(f"this release does not know the trend {name!r}")
        columns = np.array([[NAMES.index(part) for part in pair] for pair in pairs], np.intp)
        self._first, self._second = columns.reshape(-1, 2).T.copy()

    def __call__(self, trends: Floats) -> Floats:
        picked: Floats = trends.take(self._first, axis=-1) - trends.take(self._second, axis=-1)
        return picked


def mirror_image(trends: Floats) -> Floats:
    """Return the trends of the same drive with left and right swapped."""
    other_side = dict(zip(BANDS, reversed(BANDS), strict=True))
    parts = [name.rsplit("_", 1) if "_" in name else [name] for name in NAMES]
    sources = [NAMES.index("_".join([other_side.get(head, head), *tail])) for head, *tail in parts]
    signs = [-1 if head in ("offset", "turn") else 1 for head, *_ in parts]
    mirrored: Floats = trends[..., sources] * np.array(signs, trends.dtype)
    mirrored[..., NAMES.index("mirror_image")] = 1
    return mirrored


def _limited(value: float, limit: float) -> float:
    return min(max(value, -limit), limit) if isfinite(value) else nan
