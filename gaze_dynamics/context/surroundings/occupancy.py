"""Whether a neighbouring lane is free. That takes evidence against everything that could hinder."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from gaze_dynamics.context.surroundings.bend import Bend
from gaze_dynamics.context.surroundings.course import Course
from gaze_dynamics.context.surroundings.parameters import SurroundingsParameters
from gaze_dynamics.context.surroundings.sectors import Sectors
from gaze_dynamics.context.surroundings.tracks import Track
from gaze_dynamics.core.records import Occupancy, Sector
from gaze_dynamics.core.records.base import Floats

_HALF_CAR_M = 0.9
_SHORT_OF_REACH = 0.8  # of the farthest view; a lane that is seen less far is hidden by something
_SHORT_OF_CAR_M = 5.0  # sparse beams show the road only this near to a car that stands on it


class Scene(NamedTuple):
    """One moment; the arrays are indexed by sector."""

    stamp: int
    gaps: Floats
    speeds: Floats
    views: Floats
    dark: frozenset[Sector]  # these hold something that returns no light
    tracks: Sequence[Track]
    bend: Bend
    course: Course


def blind_spot(gap: float) -> Occupancy:
    if np.isnan(gap):
        return Occupancy.UNKNOWN
    return Occupancy.FREE if np.isinf(gap) else Occupancy.OCCUPIED


class Lanes:
    def __init__(self, parameters: SurroundingsParameters, sectors: Sectors) -> None:
        self._parameters = parameters
        self._sectors = sectors

    def occupancy(self, side: Sequence[Sector], scene: Scene) -> Occupancy:
        beside, *ends = side
        answers = {
            blind_spot(scene.gaps[beside]),
            *(self._nearest(end, scene) for end in ends),
            *(self._tracked(track, beside, scene) for track in scene.tracks),
        }
        if Occupancy.OCCUPIED in answers:
            return Occupancy.OCCUPIED
        return Occupancy.UNKNOWN if Occupancy.UNKNOWN in answers else Occupancy.FREE

    def _hinders(self, gap: float, closing: float) -> bool:
        limits = self._parameters
        return gap <= limits.lane_change_gap_m or gap <= closing * limits.lane_change_time_s

    def _nearest(self, sector: Sector, scene: Scene) -> Occupancy:
        gap, speed, limits = scene.gaps[sector], scene.speeds[sector], self._parameters
        if self._hinders(gap, speed):
            return Occupancy.OCCUPIED
        reach = _SHORT_OF_REACH * np.fmax.reduce(scene.views)
        needed = max(min(limits.lane_view_m, reach), limits.min_view_m)
        # Whatever a car in this lane hides would have to pass that car first.
        needed = max(min(needed, gap - _SHORT_OF_CAR_M), limits.lane_change_gap_m)
        seen = scene.views[sector] >= needed and sector not in scene.dark
        followed = np.isinf(gap) or np.isfinite(speed)
        return Occupancy.FREE if seen and followed else Occupancy.UNKNOWN

    def _tracked(self, track: Track, beside: Sector, scene: Scene) -> Occupancy:
        hinders = self._hinders(track.gap, track.closing)
        if np.isfinite(track.measured) and not hinders:
            return Occupancy.FREE
        *_, right, left = self._sectors.areas[beside]
        half = (track.left - track.right) / 2
        likeliest, least, greatest = scene.course.places(track)
        if likeliest + half > right and likeliest - half < left:
            present = hinders and track.stamp == scene.stamp
            return Occupancy.OCCUPIED if present else Occupancy.UNKNOWN
        abreast = max(half - _HALF_CAR_M, 0)
        possible = greatest + abreast > right and least - abreast < left
        return Occupancy.UNKNOWN if possible else Occupancy.FREE
