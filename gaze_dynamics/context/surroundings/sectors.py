"""The sectors of three lanes, and the nearest obstacle in each.

Either input is first reduced to patches: rows of (least x, greatest x, least y, greatest y) in the
base frame, each around a piece of an obstacle. In a bend, y is measured from the vehicle's path.
"""

from math import inf
from typing import NamedTuple

import numpy as np

from gaze_dynamics.context.surroundings.parameters import SurroundingsParameters
from gaze_dynamics.core.records import Sector
from gaze_dynamics.core.records.base import Floats

LEFT = (Sector.BLIND_SPOT_LEFT, Sector.AHEAD_LEFT, Sector.BEHIND_LEFT)
RIGHT = (Sector.BLIND_SPOT_RIGHT, Sector.AHEAD_RIGHT, Sector.BEHIND_RIGHT)


class Reading(NamedTuple):
    """What one sweep, or one list of objects, shows."""

    patches: Floats
    faces: Floats  # rows as `Tracks.update` takes them
    views: Floats  # how far each sector is seen, in metres
    dark: frozenset[Sector] = frozenset()  # sectors that hold something which returns no light


class Sectors:
    """The geometry of the sectors. `areas` holds (back, front, right, left) in the base frame."""

    def __init__(self, parameters: SurroundingsParameters) -> None:
        self._front = front = parameters.front_m
        self._rear = rear = -parameters.rear_m
        edge, body = parameters.lane_width_m / 2, parameters.width_m / 2
        own, left, right = (-edge, edge), (edge, 3 * edge), (-3 * edge, -edge)
        first, last = rear - parameters.range_m, front + parameters.range_m
        blind = rear - parameters.blind_spot_m
        self.areas = {
            Sector.AHEAD: (front, last, *own),
            Sector.AHEAD_LEFT: (front, last, *left),
            Sector.AHEAD_RIGHT: (front, last, *right),
            Sector.BLIND_SPOT_LEFT: (blind, front, *left),
            Sector.BLIND_SPOT_RIGHT: (blind, front, *right),
            Sector.BEHIND: (first, rear, *own),
            Sector.BEHIND_LEFT: (first, blind, *left),
            Sector.BEHIND_RIGHT: (first, blind, *right),
        }
        # A cyclist between the door and the lane's edge is in the blind spot too.
        self._owners = np.array((*self.areas, Sector.BLIND_SPOT_LEFT, Sector.BLIND_SPOT_RIGHT))
        beside = (rear, front, body, edge), (rear, front, -edge, -body)
        self._bounds = np.array((*self.areas.values(), *beside)).T[:, :, None]
        self.borders = np.array((-3 * edge, -edge, -body, body, edge, 3 * edge))
        # The least and the greatest gap that each sector can hold.
        self.starts, self.ends = np.zeros(len(Sector)), np.full(len(Sector), parameters.range_m)
        self.starts[[Sector.BEHIND_LEFT, Sector.BEHIND_RIGHT]] = parameters.blind_spot_m
        self.ends[[Sector.BLIND_SPOT_LEFT, Sector.BLIND_SPOT_RIGHT]] = parameters.blind_spot_m
        self.ends[Sector.UNKNOWN] = np.nan

    def gap(self, least_x: Floats | float, greatest_x: Floats | float) -> Floats:
        """Return the distance along x from the nearer bumper, or 0 for something alongside."""
        return np.asarray(np.maximum(np.maximum(least_x - self._front, self._rear - greatest_x), 0))

    def nearest(self, patches: Floats) -> Floats:
        """Each sector's least gap; infinite if it holds no patch."""
        x0, x1, y0, y1 = patches.T
        back, front, right, left = self._bounds
        inside = (x1 >= back) & (x0 <= front) & (y1 > right) & (y0 < left)
        least = np.where(inside, self.gap(x0, x1), inf).min(axis=1, initial=inf)
        gaps = np.full(len(Sector), inf)
        np.minimum.at(gaps, self._owners, least)
        return np.asarray(np.maximum(gaps, self.starts))
