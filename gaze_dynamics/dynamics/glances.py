"""Glances from noisy zones: Algorithm 1 of Martin et al., as a stream."""

from gaze_dynamics.core.records import Zone
from gaze_dynamics.dynamics.windower.descriptors import Span, ZoneTime


class GlanceDetector:
    """A new zone becomes a glance once it held most of the `majority` time before a sample.

    The glance is dated from the start of the unbroken run in which that happens, so the wait
    shifts neither of its ends. `zone` and `begin` describe the glance under way.
    """

    def __init__(self, majority: int, zone: Zone, begin: int) -> None:
        self._majority = majority
        self._preceding = ZoneTime(majority)
        self.zone = self._run_zone = zone
        self.begin = self._run_begin = begin

    def add(self, zone: Zone, begin: int, end: int, certain: bool) -> Span | None:
        """Take the next sample's time; return the glance that it shows to be over, if any."""
        if zone != self._run_zone:
            self._run_zone, self._run_begin = zone, begin
        finished = None
        if zone != self.zone and (2 * self._preceding.totals()[zone] > self._majority or certain):
            finished = Span(self.zone, self.begin, self._run_begin)
            self.zone, self.begin = zone, self._run_begin
        self._preceding.add(zone, end - begin)
        return finished
