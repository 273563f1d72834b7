"""Glance histories that need no window: exponential shares, and the time since each zone."""

import numpy as np

from gaze_dynamics.core.records import Zone
from gaze_dynamics.core.records.base import Floats
from gaze_dynamics.core.records.dynamics import TIME_CONSTANTS
from gaze_dynamics.core.stamps import seconds
from gaze_dynamics.dynamics.windower.descriptors import Span

_DECAY_RATES = -1 / np.array(TIME_CONSTANTS)[:, None]
_ONLY = np.eye(len(Zone))


class GlanceHistory:
    """Holds the state at the last finished glance; any later moment follows in closed form."""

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
