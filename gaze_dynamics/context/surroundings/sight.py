"""Finds the places that a sweep's beams passed through at the height of a car's body.

A beam that passes over or under that height does not show that a place is empty, because a car that
returns no light may be there.
"""

import numpy as np
from numpy.typing import NDArray

from gaze_dynamics.core.compiled import compiled
from gaze_dynamics.core.records.base import Floats

HIDDEN, SEEN, DARK = range(3)
_BEARINGS = 360
_SLOPES, _LEAST_SLOPE, _SLOPE_STEP = 512, -1.0, 0.0025
_BODY_M = 0.3, 1.2  # every car is solid between these heights
_SHADOW_BEARINGS = 8  # the widest shadow looked for; a nearer car ends the view anyway


@compiled
def beam_ranges(points: Floats, origin: Floats) -> Floats:
    """The farthest return by bearing and slope, measured along the ground; 0 where none came."""
    ranges = np.zeros((_BEARINGS, _SLOPES), np.float32)
    for i in range(points.shape[1]):
        ahead, left = points[0, i] - origin[0], points[1, i] - origin[1]
        distance = np.sqrt(ahead * ahead + left * left)
        slope = ((points[2, i] - origin[2]) / distance - _LEAST_SLOPE) * (1 / _SLOPE_STEP)
        if 0 <= slope < _SLOPES:
            beam = _bearing(ahead, left), int(slope)
            ranges[beam] = max(ranges[beam], distance)
    return ranges


@compiled
def look(ranges: Floats, xs: Floats, ys: Floats, road: Floats) -> NDArray[np.int8]:
    """Classify places on the road as HIDDEN, SEEN or DARK.

    Coordinates are relative to the sensor, and `ys` and `road` have a row for each x. A place is
    DARK if no beam toward it came back, although the beams on both sides reached beyond it.
    """
    known = np.full(ys.shape, HIDDEN, np.int8)
    for row, x in enumerate(xs):
        for column, y in enumerate(ys[row]):
            distance = max(np.sqrt(x * x + y * y), 0.1)
            first = _slope((road[row, column] + _BODY_M[0]) / distance)
            last = _slope((road[row, column] + _BODY_M[1]) / distance)
            bearing = _bearing(x, y)
            reach = _reach(ranges, bearing, first, last)
            if reach >= distance:
                known[row, column] = SEEN
            elif (
                reach == 0
                and _flank(ranges, bearing, -1, first, last) >= distance
                and _flank(ranges, bearing, 1, first, last) >= distance
            ):
                known[row, column] = DARK
    return known


@compiled
def _bearing(x: float, y: float) -> int:
    """A bin of direction, about a degree wide, without the cost of an arctangent."""
    quarter = y / (abs(x) + abs(y) + 1e-9)
    turn = 1 + quarter if x >= 0 else 3 - quarter
    return min(int(turn * (_BEARINGS / 4)), _BEARINGS - 1)


@compiled
def _slope(slope: float) -> int:
    return int(min(max((slope - _LEAST_SLOPE) / _SLOPE_STEP + 0.5, 0), _SLOPES))


@compiled
def _reach(ranges: Floats, bearing: int, first: int, last: int) -> float:
    reach = 0.0
    for slope in range(first, last):
        reach = max(reach, ranges[bearing % _BEARINGS, slope])
    return reach


@compiled
def _flank(ranges: Floats, bearing: int, step: int, first: int, last: int) -> float:
    """How far the beams go beside a shadow. Three bearings must agree, as far returns flicker."""
    for away in range(1, _SHADOW_BEARINGS):
        reach = _reach(ranges, bearing + away * step, first, last)
        if reach:
            for more in (1, 2):
                reach = min(reach, _reach(ranges, bearing + (away + more) * step, first, last))
            return reach
    return 0.0
