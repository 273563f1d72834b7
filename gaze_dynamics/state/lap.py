"""Looks at the lap, where a phone usually is."""

from gaze_dynamics.core.records import Zone
from gaze_dynamics.core.stamps import nanoseconds
from gaze_dynamics.state.distraction import LongGlance
from gaze_dynamics.state.parameters import StateParameters
from gaze_dynamics.state.window import WindowSum


class LapLooks:
    """Unlike time sharing, the count survives a proper look at the road between two messages."""

    def __init__(self, parameters: StateParameters) -> None:
        self._shortest = nanoseconds(parameters.lap_look_s)
        self._many = parameters.lap_looks
        self._hold = nanoseconds(parameters.lap_hold_s)
        self._count = WindowSum(nanoseconds(parameters.time_sharing_window_s))
        self._last = 0
        self.looking = False
        self.repeated = False

    def advance(self, glance: LongGlance, now: int) -> None:
        was_looking = self.looking
        self.looking = glance.away and glance.dwell.get(Zone.LAP, 0) >= self._shortest
        if self.looking:
            self._last = now
            if not was_looking:
                self._count.expire(now)
                self._count.add(now, 1)
                self.repeated = self._count.total >= self._many
        elif self.repeated:
            self.repeated = now - self._last < self._hold
