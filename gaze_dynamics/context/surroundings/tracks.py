"""Tracks everything that could be a vehicle, so that each has its own closing speed."""

from collections import deque
from math import copysign, isfinite, isnan, nan
from statistics import linear_regression

import numpy as np

from gaze_dynamics.context.surroundings.bend import Bend, across, wander_m
from gaze_dynamics.context.surroundings.parameters import SurroundingsParameters
from gaze_dynamics.context.surroundings.sectors import Sectors
from gaze_dynamics.core.records.base import Floats
from gaze_dynamics.core.stamps import SECOND, seconds

FASTEST = 80.0  # m/s, oncoming traffic included
_HARDEST = 10.0  # m/s^2 of relative acceleration
_NOISE_M = 0.3
_FEWEST = 3  # two gaps fit any line, so they cannot show that the target is the same
_SHORTEST_S = 0.15
_MOST = 512

_ALONG_M, _ACROSS_M = 1.5, 1.2  # the association gate: how far a face may be from its prediction
_STEEPEST = 0.5  # sideways motion over that along the road, in a tight bend
_PATH = SECOND


class ClosingSpeed:
    """Estimates a closing speed by fitting a line to the recent gaps.

    The gaps are those to one obstacle, or to a sector's nearest. A jump that no vehicle could make
    is taken as a new target, and restarts the fit.
    """

    def __init__(self, window_s: float, timeout_s: float) -> None:
        self._window_s = window_s
        self._timeout_s = timeout_s
        self._gaps: deque[tuple[int, float]] = deque(maxlen=_MOST)

    def update(self, stamp: int, gap: float) -> float:
        """The speed at which the gap shrinks, or NaN while that is not known."""
        if not (isfinite(gap) and self._gaps and self._continues(stamp, gap)):
            self._gaps.clear()
        if not isfinite(gap):
            return nan
        self._gaps.append((stamp, gap))
        while len(self._gaps) > _FEWEST and self._age(stamp) > self._window_s:
            self._gaps.popleft()
        if len(self._gaps) < _FEWEST or self._age(stamp) < _SHORTEST_S:
            return nan
        return -self._line(stamp)[0]

    def _continues(self, stamp: int, gap: float) -> bool:
        last_stamp, last_gap = self._gaps[-1]
        step = seconds(stamp - last_stamp)
        if not 0 < step <= self._timeout_s:
            return False
        if len(self._gaps) == 1:
            return abs(gap - last_gap) <= _NOISE_M + FASTEST * step
        # A line fitted to a parabola misses its next point by about this much.
        age = self._age(stamp)
        bend = _HARDEST * age * (age + step) / 12
        return abs(gap - self._line(stamp)[1]) <= _NOISE_M + bend

    def _age(self, stamp: int) -> float:
        return seconds(stamp - self._gaps[0][0])

    def _line(self, now: int) -> tuple[float, float]:
        """The slope, and the gap at `now`."""
        times = [seconds(stamp - now) for stamp, _ in self._gaps]
        return linear_regression(times, [gap for _, gap in self._gaps])


class Track:
    """One obstacle ahead or behind, tracked by the end that faces the vehicle."""

    def __init__(self, parameters: SurroundingsParameters) -> None:
        self.stamp = 0
        self.x = self.right = self.left = self.gap = nan
        self.measured = nan  # the closing speed from its gaps
        self.stated = nan  # the closing speed that its source reported
        self.pace = nan  # dx/dt; estimated from two positions until `measured` is known
        self._closing = ClosingSpeed(parameters.closing_window_s, parameters.timeout_s)
        self._path: deque[tuple[int, float, float]] = deque()

    @property
    def closing(self) -> float:
        """The faster of the two, since a source's speed for a young track starts near zero."""
        return self.stated if isnan(self.measured) or self.stated > self.measured else self.measured

    @property
    def bend(self) -> Bend:
        if isnan(self.measured):
            return Bend()
        (began, *first), (ended, *last) = self._path[0], self._path[-1]
        return Bend.through(first, last, seconds(ended - began))

    @property
    def unnoticed_sideways(self) -> float:
        """The highest sideways speed, in m/s, that `strays` would not detect."""
        elapsed_s = seconds(self._path[-1][0] - self._path[0][0])
        return wander_m(elapsed_s) / elapsed_s

    def strays(self, curvature: float) -> bool:
        """Whether it has recently moved across the lanes of a road with this curvature."""
        (began, *first), (ended, *last) = self._path[0], self._path[-1]
        moved = across(last[0], last[1], curvature) - across(first[0], first[1], curvature)
        return bool(abs(moved) > wander_m(seconds(ended - began)))

    def see(self, stamp: int, face: list[float], gap: float) -> None:
        """Add a sighting at `stamp`, in nanoseconds.

        `face` is (x, least y, greatest y, stated closing speed), in metres and m/s. `gap` is the
        distance from our vehicle along x, in metres.
        """
        x, self.right, self.left, self.stated = face
        self.measured = self._closing.update(stamp, gap)
        if isfinite(self.measured):
            self.pace = -self.measured * copysign(1, x)
        elif self._path:
            self.pace = (x - self.x) / seconds(stamp - self.stamp)
        self.stamp, self.x, self.gap = stamp, x, gap
        self._path.append((stamp, x, (self.right + self.left) / 2))
        while len(self._path) > 2 and stamp - self._path[0][0] > _PATH:
            self._path.popleft()


class Tracks:
    """Follows the faces of nearby vehicles from one sweep or object list to the next."""

    def __init__(self, parameters: SurroundingsParameters, sectors: Sectors) -> None:
        self._parameters = parameters
        self._sectors = sectors
        self._tracks: list[Track] = []
        self._stamp = 0

    def update(self, stamp: int, faces: Floats) -> list[Track]:
        """Match faces to tracks, and return all the tracks that are still alive.

        Faces are rows of (x, least y, greatest y, stated closing speed). A track that finds no face
        keeps its old stamp, and is dropped after the timeout.
        """
        timeout_s, step_s = self._parameters.timeout_s, seconds(stamp - self._stamp)
        tracks = [t for t in self._tracks if step_s > 0 and seconds(stamp - t.stamp) <= timeout_s]
        gaps = self._sectors.gap(faces[:, 0], faces[:, 0])
        matches = _match(tracks, faces, stamp, step_s)
        for index, (face, gap) in enumerate(zip(faces.tolist(), gaps.tolist(), strict=True)):
            if index not in matches:
                matches[index] = Track(self._parameters)
                tracks.append(matches[index])
            matches[index].see(stamp, face, gap)
        self._tracks, self._stamp = tracks, stamp
        return tracks


def _match(tracks: list[Track], faces: Floats, stamp: int, step_s: float) -> dict[int, Track]:
    """Match greedily, nearest pairs first, and prefer tracks with a measured speed."""
    if not (tracks and len(faces)):
        return {}
    rows = [(t.x, t.right, t.left, t.pace, t.measured, seconds(stamp - t.stamp)) for t in tracks]
    x, right, left, pace, measured, age_s = np.array(rows).T[:, :, None]
    moved, guessed = faces[:, 0] - x, np.isnan(measured)
    along = np.abs(moved - np.nan_to_num(pace) * age_s)
    aside = np.abs(faces[:, 1] + faces[:, 2] - right - left) / 2
    possible = along < _ALONG_M + guessed * FASTEST * step_s
    possible &= (aside < _ACROSS_M + _STEEPEST * np.abs(moved)) & (x * faces[:, 0] > 0)
    cost = (along + 2 * aside + guessed * _ALONG_M)[possible]
    matches: dict[int, Track] = {}
    taken = set()
    for track, face in np.argwhere(possible)[np.argsort(cost)].tolist():
        if track not in taken and face not in matches:
            taken.add(track)
            matches[face] = tracks[track]
    return matches
