"""A cabin layout, moved to where the zones were seen. Angles are degrees from Front."""

from collections.abc import Mapping

import numpy as np

from gaze_dynamics.core.records import Zone
from gaze_dynamics.core.records.base import Floats
from gaze_dynamics.zones.layout import Region

_AZIMUTH, _ELEVATION = 0, 1
_LOW, _HIGH = 0, 1
_MARGIN = 10.0  # around the point that was looked at
_NARROWEST = 5.0
_WITH_WINDOW = Zone.LEFT, Zone.RIGHT  # only their mirror is looked at, so they cannot be centred
# The zone that each of these begins beyond, with its axis and the edge that faces it.
_BEYOND = {
    Zone.LAP: (Zone.SPEEDOMETER, _ELEVATION, _HIGH),
    Zone.LEFT_SHOULDER: (Zone.LEFT, _AZIMUTH, _LOW),
    Zone.RIGHT_SHOULDER: (Zone.RIGHT, _AZIMUTH, _HIGH),
}


def edges_of(region: Region) -> Floats:
    """A (2, 2) array in degrees: rows are azimuth and elevation, columns lowest and highest."""
    return np.array((region.azimuth_deg, region.elevation_deg), float)


def fit_regions(usual: Mapping[Zone, Region], seen: Mapping[Zone, Floats]) -> dict[Zone, Region]:
    """Move each region to where its zone was `seen`. The others stay, and `front` never grows."""
    edges = {zone: edges_of(region) for zone, region in usual.items()}
    moved = dict(seen)
    moved.pop(Zone.FRONT, None)
    for zone, centre in moved.items():
        edges[zone] = _around(zone, edges[zone], centre)
        _part_from_front(edges[Zone.FRONT], edges[zone], centre)
    for zone, (inner, axis, edge) in _BEYOND.items():
        if inner in moved and zone in edges:
            border = edges[inner][axis, 1 - edge]
            if zone in moved:
                border = (moved[zone][axis] + moved[inner][axis]) / 2
                _trim(edges[inner][axis], 1 - edge, border)
            _trim(edges[zone][axis], edge, border)
    return {zone: _region(edges[zone], region.weight) for zone, region in usual.items()}


def _around(zone: Zone, usual: Floats, centre: Floats) -> Floats:
    """Centre a region on `centre`, but never move its inner edges away from Front.

    On another day, the same glance may be made with a smaller turn.
    """
    middle = usual.mean(axis=1)
    edges: Floats = usual + (centre - middle)[:, None]
    if zone in _WITH_WINDOW:
        reached = *usual[_AZIMUTH], centre[_AZIMUTH] - _MARGIN, centre[_AZIMUTH] + _MARGIN
        edges[_AZIMUTH] = min(reached), max(reached)
    for axis in (_AZIMUTH, _ELEVATION):
        inner, nearer = (_LOW, min) if middle[axis] > 0 else (_HIGH, max)
        edges[axis, inner] = nearer(edges[axis, inner], usual[axis, inner])
    return edges


def _part_from_front(front: Floats, other: Floats, centre: Floats) -> None:
    """`front` reaches at most half-way to the other zone, which begins no nearer than that."""
    sides = (centre > 0).astype(int)
    axis = int(abs(centre / np.maximum(abs(front[(0, 1), sides]), 1)).argmax())
    _trim(front[axis], sides[axis], centre[axis] / 2)
    _trim(other[axis], 1 - sides[axis], front[axis, sides[axis]])


def _trim(span: Floats, edge: int, limit: float) -> None:
    """Move one edge inward to `limit`, and the other outward if the span gets too narrow."""
    if edge == _LOW:
        span[_LOW] = max(span[_LOW], limit)
        span[_HIGH] = max(span[_HIGH], span[_LOW] + _NARROWEST)
    else:
        span[_HIGH] = min(span[_HIGH], limit)
        span[_LOW] = min(span[_LOW], span[_HIGH] - _NARROWEST)


def _region(edges: Floats, weight: float) -> Region:
    azimuth, elevation = edges.clip((-180, -178), (178, 180)).round(1).tolist()
    return Region(azimuth_deg=azimuth, elevation_deg=elevation, weight=weight)
