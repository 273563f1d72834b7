"""Tells a check of the mirrors or over the shoulder from a stare to the side."""

from math import exp, isfinite

import numpy as np

from gaze_dynamics.core.compiled import compiled
from gaze_dynamics.core.records import GazeDynamics, Zone
from gaze_dynamics.core.records.base import Floats
from gaze_dynamics.core.records.dynamics import TIME_CONSTANTS
from gaze_dynamics.core.stamps import seconds

STARE_S = 2.0  # in one zone; NHTSA's limit for a glance away from the road
PAUSE_S = 0.5  # a look goes on through a blink or a misread zone that is no longer than this
LONG_AGO_S = 30.0  # the time since a zone stops here, and starts here for a zone never seen

_SIDE_ZONES = (Zone.LEFT, Zone.LEFT_SHOULDER, Zone.RIGHT, Zone.RIGHT_SHOULDER, Zone.REARVIEW)
_ASIDE = tuple(map(int, _SIDE_ZONES))
_UNSEEN = (int(Zone.UNKNOWN), int(Zone.EYES_CLOSED))
_ROWS = len(TIME_CONSTANTS)
_STARE_SHARE = 1 - exp(-STARE_S / TIME_CONSTANTS[-1])


class Checks:
    """`recent` and `since_seen` over again, for the checks alone.

    A look aside runs through any of the mirrors and shoulders. It counts from when the eyes come
    back, since only then is it known to be no stare.
    """

    def __init__(self) -> None:
        self._forget()

    def _forget(self) -> None:
        self._stamp: int | None = None
        self._shares = np.zeros((3, _ROWS, len(Zone)))
        self._since = np.full(len(Zone), LONG_AGO_S)
        self._staring = False

    def add(self, dynamics: GazeDynamics) -> Floats:
        """A row of shares for each time constant, then a row of seconds since the last check."""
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
    """Fills `checks`, and returns whether the look under way is a stare.

    `shares` holds the previous `recent`, and its parts from the open look and from past checks.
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
