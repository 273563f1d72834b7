"""Decides whether a neighbouring lane is free, occupied or unknown.

A lane is free only if it is seen far enough and no obstacle could be in the way of a lane change.
"""

from collections import deque
from collections.abc import Sequence
from math import isfinite, nan
from typing import NamedTuple

import numpy as np

from gaze_dynamics.context.surroundings.bend import Bend, across
from gaze_dynamics.context.surroundings.parameters import SurroundingsParameters
from gaze_dynamics.context.surroundings.sectors import Sectors
from gaze_dynamics.context.surroundings.tracks import Track
from gaze_dynamics.core.records import Occupancy, Sector
from gaze_dynamics.core.records.base import Floats
from gaze_dynamics.core.stamps import SECOND

_SETTLING = 3 * SECOND  # the path stays uncertain this long, since mid-change driving looks steady
_HEADING = 0.065  # rad; the most in a lane change of 4.5 s at 90 km/h
_OFF_CENTRE_M = 0.9  # beyond what the lane's own width allows for
_TRANSITION_M = 25.0  # a bend builds up over at least a second of driving

_HALF_CAR_M = 0.9
_SHORT_OF_REACH = 0.8  # of the farthest view; a lane that is seen less far is hidden by something
_SHORT_OF_CAR_M = 5.0  # sparse beams show the road only this near to a car that stands on it


class Course:
    """Bounds how far to the side of its likeliest place an obstacle could be.

    The lanes are assumed to follow the vehicle's present path. That is wrong while the vehicle
    changes lane, and beyond the place where a bend begins or ends.
    """

    def __init__(self, parameters: SurroundingsParameters) -> None:
        self._tightest = 1 / parameters.min_bend_radius_m
        self._bend = Bend()
        self._speed = nan
        self._steady: list[Track] = []
        self._recent: deque[tuple[int, Bend, bool]] = deque(maxlen=512)
        self._unsettled = False

    def update(self, stamp: int, bend: Bend, tracks: Sequence[Track], speed: float) -> None:
        """The vehicle may be changing lane if most things slide sideways, or the bend changes."""
        self._speed = speed  # the vehicle's own; NaN if not known
        followed = [track for track in tracks if isfinite(track.measured)]
        self._bend, self._steady = bend, [t for t in followed if not t.strays(bend.likeliest)]
        self._recent.append((stamp, bend, 2 * len(self._steady) < len(followed)))
        while not 0 <= stamp - self._recent[0][0] <= _SETTLING:
            self._recent.popleft()
        self._unsettled = any(slid or bend.differs(then) for _, then, slid in self._recent)

    def places(self, track: Track) -> tuple[float, float, float]:
        """The likeliest, the least and the greatest distance of its middle left of the path."""
        bend = self._bend
        # The road may be straight again where the obstacle is. An obstacle behind may also be in a
        # bend that the vehicle has left, which only the obstacle's own path shows.
        own = track.bend.likeliest if track.x < 0 else 0.0
        bends = [bend.likeliest, 0.0, own, *bend.bounds(self._tightest)]
        if isfinite(track.measured) and track not in self._steady:
            bends += -self._tightest, self._tightest
        places = across(track.x, (track.left + track.right) / 2, np.array(bends)).tolist()
        slack = self._unseen_bend_m(track) if track.x > 0 else 0.0
        if self._unsettled:
            slack = max(slack, _OFF_CENTRE_M + _HEADING * abs(track.x))
        return places[0], min(places) - slack, max(places) + slack

    def _unseen_bend_m(self, track: Track) -> float:
        """Return how far sideways an undetected bend ahead could displace this obstacle.

        Only moving traffic shows how the road ahead runs, and so narrows this margin.
        """
        # If two tracks have different speeds, at least one of them moves. A track can also be
        # compared with the roadside, when the vehicle's own speed is known.
        references = [(other, abs(other.pace - track.pace)) for other in self._steady]
        if track in self._steady:
            references.append((track, abs(track.pace + self._speed)))
        slack = self._bent_m(track.x)
        for other, speed in references:
            if speed > 0 and other.x > 0:
                shown, turn = min(other.x, track.x), other.unnoticed_sideways / speed
                slack = min(slack, self._bent_m(track.x - shown) + turn * (track.x - shown / 2))
        return slack

    def _bent_m(self, length: float) -> float:
        """Return the sideways displacement over the first `length` metres of the tightest bend."""
        in_full = max(length - _TRANSITION_M, 0.0)
        return self._tightest * (length**3 - in_full**3) / (6 * _TRANSITION_M)


class Scene(NamedTuple):
    """One moment; the arrays are indexed by sector."""

    stamp: int
    gaps: Floats
    speeds: Floats
    views: Floats
    dark: frozenset[Sector]  # sectors that hold something which returns no light
    tracks: Sequence[Track]
    bend: Bend
    course: Course


def blind_spot(gap: float) -> Occupancy:
    """Convert a blind spot's gap, which is NaN if it is unseen and infinite if it is empty."""
    if np.isnan(gap):
        return Occupancy.UNKNOWN
    return Occupancy.FREE if np.isinf(gap) else Occupancy.OCCUPIED


class Lanes:
    """Combines the gaps, views and tracks on one side into that lane's occupancy."""

    def __init__(self, parameters: SurroundingsParameters, sectors: Sectors) -> None:
        self._parameters = parameters
        self._sectors = sectors

    def occupancy(self, side: Sequence[Sector], scene: Scene) -> Occupancy:
        """`side` is `sectors.LEFT` or `RIGHT`. Occupied outranks unknown, which outranks free."""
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
