"""When each region was last looked at, and where the driver should look next."""

from math import inf, nan

from gaze_dynamics.core.parameters import DriveSide
from gaze_dynamics.core.records import Sector, Surroundings, Zone
from gaze_dynamics.core.stamps import nanoseconds, seconds
from gaze_dynamics.state.distraction import LongGlance
from gaze_dynamics.state.parameters import StateParameters
from gaze_dynamics.state.sensing import Sample

_SEEN_THROUGH = {
    Sector.AHEAD: Zone.FRONT,
    Sector.AHEAD_LEFT: Zone.FRONT,
    Sector.AHEAD_RIGHT: Zone.FRONT,
    Sector.BLIND_SPOT_LEFT: Zone.LEFT_SHOULDER,
    Sector.BLIND_SPOT_RIGHT: Zone.RIGHT_SHOULDER,
    Sector.BEHIND: Zone.REARVIEW,
    Sector.BEHIND_LEFT: Zone.LEFT,
    Sector.BEHIND_RIGHT: Zone.RIGHT,
}


class Scanning:
    """`Zone.FRONT` stands for the whole road. A flicker is no look."""

    def __init__(self, parameters: StateParameters, drive_side: DriveSide) -> None:
        self._flicker = nanoseconds(parameters.flicker_s)
        self._road_lately = nanoseconds(parameters.road_look_s)
        self._mirror_lately = nanoseconds(parameters.mirror_look_s)
        near = Zone.LEFT if drive_side == "left" else Zone.RIGHT
        self._mirrors = Zone.REARVIEW, near, near.mirrored
        self._zone, self._run = Zone.UNKNOWN, 0
        self._seen: dict[Zone, int] = {}
        self.road_known_until: float = -inf

    def advance(self, sample: Sample, elapsed: int, glance: LongGlance, now: int) -> None:
        self._run = self._run + elapsed if sample.zone is self._zone else elapsed
        self._zone = sample.zone
        if sample.road:
            if glance.on_road >= self._flicker:
                self._seen[Zone.FRONT] = now
                self.road_known_until = now + self._road_lately
        elif sample.check and self._run >= self._flicker:
            self._seen[sample.zone] = now

    def since(self, zone: Zone, now: int) -> float:
        return seconds(now - self._seen[zone]) if zone in self._seen else nan

    def look_next(self, surroundings: Surroundings | None, now: int) -> tuple[Zone, float]:
        """The nearest unseen vehicle and its gap; else the road, or the most neglected mirror."""
        if surroundings:
            gaps = surroundings.gaps.tolist()
            unseen = [
                (abs(gaps[sector]), zone)
                for sector, zone in _SEEN_THROUGH.items()
                if abs(gaps[sector]) < inf and self._is_neglected(zone, now)
            ]
            if unseen:
                gap, zone = min(unseen)
                return zone, gap
        if not self._is_neglected(Zone.FRONT, now):
            mirror = min(self._mirrors, key=self._last_look)
            if self._is_neglected(mirror, now):
                return mirror, nan
        return Zone.FRONT, nan

    def _last_look(self, zone: Zone) -> float:
        return self._seen.get(zone, -inf)

    def _is_neglected(self, zone: Zone, now: int) -> bool:
        lately = self._road_lately if zone is Zone.FRONT else self._mirror_lately
        return now - self._last_look(zone) > lately
