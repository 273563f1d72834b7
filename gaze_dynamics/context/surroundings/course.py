"""How far from its likeliest place across the lanes an obstacle could be.

The lanes are drawn around the vehicle's present path. They lie elsewhere while it changes lane, and
beyond the place where a bend begins or ends.
"""

from collections import deque
from collections.abc import Sequence
from math import isfinite, nan

import numpy as np

from gaze_dynamics.context.surroundings.bend import Bend, across
from gaze_dynamics.context.surroundings.parameters import SurroundingsParameters
from gaze_dynamics.context.surroundings.tracks import Track
from gaze_dynamics.core.stamps import SECOND

_SETTLING = 3 * SECOND  # a lane change has moments that look like steady driving
_HEADING = 0.065  # rad; the most in a lane change of 4.5 s at 90 km/h
_OFF_CENTRE_M = 0.9  # beyond what the lane's own width allows for
_TRANSITION_M = 25.0  # a bend builds up over at least a second of driving


class Course:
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
        # The road may run straight again where the other is. One behind may also be in a bend that
        # the vehicle has left, which only its own path shows.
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
        """What stands still shows nothing of the road ahead. Only moving traffic does."""
        # Of two things at different paces one moves, and the roadside's pace is known at times.
        witnesses = [(other, abs(other.pace - track.pace)) for other in self._steady]
        if track in self._steady:
            witnesses.append((track, abs(track.pace + self._speed)))
        slack = self._bent_m(track.x)
        for other, speed in witnesses:
            if speed > 0 and other.x > 0:
                shown, turn = min(other.x, track.x), other.unnoticed_sideways / speed
                slack = min(slack, self._bent_m(track.x - shown) + turn * (track.x - shown / 2))
        return slack

    def _bent_m(self, length: float) -> float:
        """How far the tightest bend leads aside over this length from its beginning."""
        in_full = max(length - _TRANSITION_M, 0.0)
        return self._tightest * (length**3 - in_full**3) / (6 * _TRANSITION_M)
