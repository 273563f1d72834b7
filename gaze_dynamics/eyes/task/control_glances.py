"""Control glances: looks from a display to the road and back, after Braunagel et al., 4.3.

They show as two clusters of opposite saccades, but such clusters are common in any task. So the
saccades must also point along the line from the display to the road, and must alternate in time,
with the look at the road being the shorter one.
"""

from collections.abc import Sequence
from math import cos, hypot, inf, radians
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gaze_dynamics.core.angles import Angles
from gaze_dynamics.core.records import EyeEvent, GazeUnit, Movement, Zone
from gaze_dynamics.core.records.base import Floats
from gaze_dynamics.core.stamps import nanoseconds
from gaze_dynamics.eyes.task.parameters import TaskParameters
from gaze_dynamics.zones.layout import ZoneMap

OUTWARD, RETURN = 1, 2  # in `ControlGlances.clusters`; 0 is any other saccade
MAX_CLUSTERED = 1000  # the latest large saccades; DBSCAN compares every pair
_SHORTEST = 0.4  # shortest saccade, as a share of the way to the road; the head covers the rest
_STANDS_OUT = 3.0  # if the unit is unknown, the way must be this many times the median saccade
_LENGTH_RATIO = 1.5
_PAIRED_SHARE = 0.5


class ControlGlances(NamedTuple):
    saccades: Floats  # (n, 2): each one's change in azimuth and elevation
    clusters: NDArray[np.int8]  # (n,)
    glances: list[tuple[int, int]]  # start and end of each look at the road; none without a pattern


def way_to_road(zones: ZoneMap, parameters: TaskParameters) -> Angles | None:
    """Return the (azimuth, elevation) step from the display's centre to the road's, in radians.

    Return None if the layout has no such display.
    """
    display = Zone[parameters.display.upper()]
    if display not in zones.placed:
        return None
    start, end = zones.centre(display), zones.centre(Zone.FRONT)
    return end[0] - start[0], end[1] - start[1]


def find_control_glances(
    events: Sequence[EyeEvent], way: Angles | None, parameters: TaskParameters
) -> ControlGlances:
    """Find the control glances in `events`, which must be in time order and in one unit.

    `way` is the result of `way_to_road`.
    """
    saccade = Movement.SACCADE
    moves = [
        e
        for e in events
        if e.event is saccade and hypot(e.azimuth_change, e.elevation_change) < inf
    ]
    saccades = np.array([[m.azimuth_change for m in moves], [m.elevation_change for m in moves]]).T
    nothing = ControlGlances(saccades, np.zeros(len(moves), np.int8), [])
    if not way or not any(way) or len(moves) < 2 * parameters.cluster_saccades:
        return nothing
    clusters = _opposed_clusters(saccades, way, moves[0].unit, parameters)
    if clusters is None:
        return nothing
    glances = _pairs(moves, clusters, nanoseconds(parameters.control_glance_s))
    needed = max(parameters.cluster_saccades, _PAIRED_SHARE * np.count_nonzero(clusters == OUTWARD))
    if len(glances) < needed:
        return nothing
    on_road = sum(end - start for start, end in glances)
    mostly_away = 2 * on_road < glances[-1][1] - glances[0][0]
    return ControlGlances(saccades, clusters, glances) if mostly_away else nothing


def dbscan(points: Floats, radius: float, least: int) -> NDArray[np.intp]:
    """Return each point's cluster, named by its first core point, or -1 for noise.

    This is DBSCAN (Ester et al. 1996). With so few points, importing scikit-learn would take longer
    than hours of calls to this version.
    """
    place = points[:, 0] + 1j * points[:, 1]
    near = np.abs(place[:, None] - place) <= radius
    core = near.sum(axis=1) >= least
    clusters = np.full(len(points), -1, np.intp)
    for seed in np.flatnonzero(core):
        if clusters[seed] >= 0:
            continue
        reached = near[seed] & (clusters < 0)
        while reached.any():
            clusters[reached] = seed
            reached = near[reached & core].any(axis=0) & (clusters < 0)
    return clusters


def _opposed_clusters(
    saccades: Floats, way: Angles, unit: GazeUnit, parameters: TaskParameters
) -> NDArray[np.int8] | None:
    lengths = np.hypot(*saccades.T)
    along = saccades @ np.array(way) / hypot(*way)
    aligned = np.abs(along) > cos(radians(parameters.direction_tolerance_deg)) * lengths
    if unit is GazeUnit.RADIAN:
        distance = hypot(*way)
    else:
        outward = np.sort(lengths[aligned & (along > 0)])[-2 * parameters.cluster_saccades :]
        others = lengths[~aligned]
        if len(outward) < parameters.cluster_saccades or not len(others):
            return None
        distance = float(outward[-parameters.cluster_saccades])
        if distance < _STANDS_OUT * np.median(others):
            return None
    large = np.flatnonzero(lengths >= _SHORTEST * distance)[-MAX_CLUSTERED:]
    if np.count_nonzero(aligned[large]) < 2 * parameters.cluster_saccades:
        return None
    found = dbscan(
        saccades[large], parameters.cluster_radius * distance, parameters.cluster_saccades
    )
    groups = [large[found == name] for name in np.unique(found[found >= 0])]
    groups = [group for group in groups if aligned[group].mean() > 0.5]
    sides = [[g for g in groups if (sign * along[g] > 0).all()] for sign in (1, -1)]
    if not all(sides):
        return None
    out, back = (max(side, key=len) for side in sides)
    if not 1 / _LENGTH_RATIO <= lengths[out].mean() / lengths[back].mean() <= _LENGTH_RATIO:
        return None
    clusters = np.zeros(len(saccades), np.int8)
    clusters[out], clusters[back] = OUTWARD, RETURN
    return clusters


def _pairs(
    moves: Sequence[EyeEvent], clusters: NDArray[np.int8], longest: int
) -> list[tuple[int, int]]:
    glances, arrived = [], None
    for index in np.flatnonzero(clusters).tolist():
        move = moves[index]
        if clusters[index] == RETURN and arrived is not None and move.start - arrived <= longest:
            glances.append((arrived, int(move.start)))
        arrived = move.stamp if clusters[index] == OUTWARD else None
    return glances
