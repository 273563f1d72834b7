"""Following everything that could be a vehicle, so that each has a closing speed of its own."""

from collections import deque
from math import copysign, isfinite, isnan, nan

import numpy as np

from gaze_dynamics.context.surroundings.bend import Bend, across, wander_m
from gaze_dynamics.context.surroundings.closing import FASTEST, ClosingSpeed
from gaze_dynamics.context.surroundings.parameters import SurroundingsParameters
from gaze_dynamics.context.surroundings.sectors import Sectors
from gaze_dynamics.core.records.base import Floats
from gaze_dynamics.core.stamps import SECOND, seconds

_ALONG_M, _ACROSS_M = 1.5, 1.2  # how far from its expected place a thing is still the same
_STEEPEST = 0.5  # sideways motion over that along the road, in a tight bend
_PATH = SECOND


class Track:
    """The end that an obstacle, ahead or behind, turns toward the vehicle."""

    def __init__(self, parameters: SurroundingsParameters) -> None:
        self.stamp = 0
        self.x = self.right = self.left = self.gap = nan
        self.measured = nan  # the closing speed from its gaps
        self.stated = nan  # the one that its source gave
        self.pace = nan  # the rate of x, also while that is a guess from two places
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
        """The speed across the lanes up to which it does not count as straying."""
        elapsed_s = seconds(self._path[-1][0] - self._path[0][0])
        return wander_m(elapsed_s) / elapsed_s

    def strays(self, curvature: float) -> bool:
        """Whether it has just moved across the lanes of such a bend."""
        (began, *first), (ended, *last) = self._path[0], self._path[-1]
        moved = across(last[0], last[1], curvature) - across(first[0], first[1], curvature)
        return bool(abs(moved) > wander_m(seconds(ended - began)))

    def see(self, stamp: int, face: list[float], gap: float) -> None:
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
    def __init__(self, parameters: SurroundingsParameters, sectors: Sectors) -> None:
        self._parameters = parameters
        self._sectors = sectors
        self._tracks: list[Track] = []
        self._stamp = 0

    def update(self, stamp: int, faces: Floats) -> list[Track]:
        """Faces are rows of (x, least y, greatest y, stated closing speed).

        A track that finds no face keeps its old stamp, and is dropped after the timeout.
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
    """Each face's track: the nearest pairs first, and known speeds before guesses."""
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
