"""A model's named inputs, picked from GazeDynamics.

A name is a quantity and the zones pooled in it: `duration:left+left_shoulder`. Stored models hold
these names, so a name never changes its meaning; new quantities get new names.
"""

from collections.abc import Sequence
from math import exp, isfinite

import numpy as np
from numpy.typing import NDArray

from gaze_dynamics.core.compiled import compiled
from gaze_dynamics.core.records import GazeDynamics, Zone
from gaze_dynamics.core.records.base import Floats
from gaze_dynamics.core.records.dynamics import TIME_CONSTANTS
from gaze_dynamics.core.stamps import seconds

STARE_S = 2.0  # in one zone; NHTSA's limit for a glance away from the road
PAUSE_S = 0.5  # a look goes on through a blink or a misread zone that is no longer than this
LONG_AGO_S = 30.0  # caps the time since a zone was seen, and stands for a zone never seen

_SIDE_ZONES = (Zone.LEFT, Zone.LEFT_SHOULDER, Zone.RIGHT, Zone.RIGHT_SHOULDER, Zone.REARVIEW)
_ASIDE = tuple(map(int, _SIDE_ZONES))
_UNSEEN = (int(Zone.UNKNOWN), int(Zone.EYES_CLOSED))
_ROWS = len(TIME_CONSTANTS)
_STARE_SHARE = 1 - exp(-STARE_S / TIME_CONSTANTS[-1])

RECENT = tuple(f"recent_{constant:g}s" for constant in TIME_CONSTANTS)
CHECKED = tuple(f"checked_{constant:g}s" for constant in TIME_CONSTANTS)
_FIRST, _SUM, _LARGEST, _LEAST = range(4)  # how a zone's value is combined with the pool's
# In the order of `flatten`, each with the way that zones are pooled in it.
_QUANTITIES: dict[str, int] = {
    "accumulation": _SUM,
    "frequency": _SUM,
    "duration": _LARGEST,
    **dict.fromkeys(RECENT, _SUM),
    "since_seen": _LEAST,
    **dict.fromkeys(CHECKED, _SUM),
    "since_checked": _LEAST,
}
_FLAT_SIZE = len(_QUANTITIES) * len(Zone)
_ZONES = {zone.label: zone for zone in Zone}


class Checks:
    """Computes `recent` and `since_seen` for mirror and shoulder checks only, leaving out stares.

    One look aside may pass through several mirror and shoulder zones. It is counted only once the
    eyes come back, because until then it could still turn into a stare.
    """

    def __init__(self) -> None:
        self._forget()

    def _forget(self) -> None:
        self._stamp: int | None = None
        self._shares = np.zeros((3, _ROWS, len(Zone)))
        self._since = np.full(len(Zone), LONG_AGO_S)
        self._staring = False

    def add(self, dynamics: GazeDynamics) -> Floats:
        """Take the next record, and return an array (time constants + 1, zones).

        Each row but the last holds the checks' share of recent time for one time constant. The last
        row holds the seconds since each zone was last checked.
        """
        if self._stamp is not None and dynamics.stamp < self._stamp:
            self._forget()
        elapsed = 0.0 if self._stamp is None else seconds(dynamics.stamp - self._stamp)
        self._stamp = dynamics.stamp
        checks = np.zeros((_ROWS + 1, len(Zone)), np.float32)
        given = dynamics.recent.astype(float), np.fmin(dynamics.since_seen, LONG_AGO_S, dtype=float)
        self._staring = _follow(self._shares, self._since, self._staring, *given, elapsed, checks)
        return checks


@compiled
def _follow(
    shares: Floats,
    since: Floats,
    staring: bool,
    recent: Floats,
    since_seen: Floats,
    elapsed: float,
    checks: Floats,
) -> bool:
    """Fill `checks`, and return whether the current look is a stare.

    `shares` holds three arrays: the previous `recent`, the part of it that is due to the current
    look, and the part that is due to past checks.
    """
    previous, look, past = shares[0], shares[1], shares[2]
    since += elapsed
    paused_s = LONG_AGO_S
    for zone in _ASIDE:
        for row in range(_ROWS):
            shares[:, row, zone] *= exp(-elapsed / TIME_CONSTANTS[row])
            if isfinite(recent[row, zone]):
                look[row, zone] += recent[row, zone] - previous[row, zone]
                previous[row, zone] = recent[row, zone]
        staring = staring or look[-1, zone] > _STARE_SHARE
        paused_s = min(paused_s, since_seen[zone])
    over = paused_s > PAUSE_S
    back = over or min(paused_s, since_seen[_UNSEEN[0]], since_seen[_UNSEEN[1]]) > 0
    checks[-1] = LONG_AGO_S
    for zone in _ASIDE:
        counts = back and not staring and look[-1, zone] > 1e-4
        for row in range(_ROWS):
            checks[row, zone] = max(past[row, zone] + counts * look[row, zone], 0.0)
        checks[-1, zone] = since_seen[zone] if counts else min(since[zone], LONG_AGO_S)
    if over:
        past[:], since[:], look[:] = checks[:-1], checks[-1], 0.0
    return staring and not over


def feature_name(quantity: str, zones: Sequence[Zone]) -> str:
    return f"{quantity}:{'+'.join(zone.label for zone in zones)}"


def flatten(dynamics: GazeDynamics, checks: Checks) -> Floats:
    """Return every quantity for every zone as one float32 vector.

    `checks` is updated, so pass the same object for each record of a stream, in order.
    """
    return np.concatenate(
        (
            dynamics.accumulation,
            dynamics.frequency,
            dynamics.duration,
            dynamics.recent.ravel(),
            np.fmin(dynamics.since_seen, LONG_AGO_S),
            checks.add(dynamics).ravel(),
        ),
        dtype=np.float32,
    )


def eyes_ahead() -> Floats:
    """Return the `flatten` vector of a driver who has looked only at the road for a long time."""
    front = np.eye(len(Zone))[Zone.FRONT]
    dynamics = GazeDynamics(
        stamp=0,
        accumulation=front,
        frequency=0 * front,
        duration=LONG_AGO_S * front,
        recent=np.tile(front, (len(RECENT), 1)),
        since_seen=LONG_AGO_S * (1 - front),
    )
    return flatten(dynamics, Checks())


def known_share(dynamics: GazeDynamics) -> float:
    """Return the share of the window, from 0 to 1, in which the gaze's zone is known."""
    shares = dynamics.accumulation.tolist()
    return float(dynamics.coverage * (1 - shares[Zone.UNKNOWN] - shares[Zone.EYES_CLOSED]))


class Features:
    """Computes named features from flattened dynamics; `mirrored` swaps left and right zones."""

    def __init__(self, names: Sequence[str], mirrored: bool = False) -> None:
        parsed = [_parse(name, mirrored) for name in names]
        steps = [
            (column, source, way if index else _FIRST)
            for column, (way, sources) in enumerate(parsed)
            for index, source in enumerate(sources)
        ]
        self._steps = np.array(steps, np.int64).reshape(-1, 3)
        self._count = len(names)

    def __call__(self, flat: Floats) -> Floats:
        """Return the features (..., names) of one `flatten` vector or a matrix of them."""
        if flat.shape[-1] != _FLAT_SIZE:
            raise ValueError(f"flattened dynamics hold {_FLAT_SIZE} values, not {flat.shape[-1]}")
        return _pooled(flat, self._steps, self._count)


@compiled
def _pooled(flat: Floats, steps: NDArray[np.int64], count: int) -> Floats:
    rows = np.ascontiguousarray(flat).reshape(-1, _FLAT_SIZE)
    pooled = np.empty((len(rows), count), flat.dtype)
    for row in range(len(rows)):
        for step in range(len(steps)):
            column, source, way = steps[step, 0], steps[step, 1], steps[step, 2]
            value = rows[row, source]
            if way == _SUM:
                value += pooled[row, column]
            elif way == _LARGEST:
                value = np.maximum(value, pooled[row, column])
            elif way == _LEAST:
                value = np.minimum(value, pooled[row, column])
            pooled[row, column] = value
    return pooled.reshape((*flat.shape[:-1], count))


def _parse(name: str, mirrored: bool) -> tuple[int, list[int]]:
    quantity, _, pool = name.partition(":")
    labels = pool.split("+")
    if quantity not in _QUANTITIES or not set(labels) <= set(_ZONES):
        raise ValueError(f"this release does not know the feature {name!r}")
    row = list(_QUANTITIES).index(quantity) * len(Zone)
    zones = [_ZONES[label].mirrored if mirrored else _ZONES[label] for label in labels]
    return _QUANTITIES[quantity], [row + zone for zone in zones]
