"""Reduces a LIDAR sweep to patches and faces of obstacles, and how far each sector is seen."""

from math import ceil

import numpy as np
from numpy.typing import NDArray

from gaze_dynamics.context.surroundings import ground, returns, sight
from gaze_dynamics.context.surroundings.bend import across, beside
from gaze_dynamics.context.surroundings.parameters import SurroundingsParameters
from gaze_dynamics.context.surroundings.sectors import Reading, Sectors
from gaze_dynamics.core.records import Cloud, Sector
from gaze_dynamics.core.records.base import Floats

_CELL_M = 0.5
_COLUMNS_PER_LANE = 7
_HIDING_ROWS = 5  # no car fits in a shorter unseen stretch
_KERB_ALLOWANCE_M = 0.1
_VERGE_SLOPE = 0.03  # how the ground beside the lanes may rise beyond the road's own bank
_WIDEST_VERGE_M = 40.0
_NARROWEST_FACE_M = 0.3  # a motorcycle's, between two beams
_PROBES = np.array((-0.25, 0.0, 0.25))  # across a lane, in lane widths
_LOWEST_SENSOR_M, _ROOF_M = 0.2, 1.8


class SweepReader:
    """Reads LIDAR sweeps on a grid that covers the vehicle's lane, its neighbours and a verge."""

    def __init__(self, parameters: SurroundingsParameters, sectors: Sectors) -> None:
        self._parameters = parameters
        self._sectors = sectors
        margin, lane = parameters.bumper_margin_m, parameters.lane_width_m
        self._body = (
            -parameters.rear_m - margin,
            parameters.front_m + margin,
            parameters.width_m / 2 + parameters.side_margin_m,
        )
        least_x, last_x = sectors.areas[Sector.BEHIND][0], sectors.areas[Sector.AHEAD][1]
        rows, width = ceil((last_x - least_x) / _CELL_M), lane / _COLUMNS_PER_LANE
        verge = ceil(min(last_x**2 / (2 * parameters.min_bend_radius_m), _WIDEST_VERGE_M) / width)
        self._lanes = slice(verge, verge + 3 * _COLUMNS_PER_LANE)
        columns = self._lanes.stop + verge
        self._grid = grid = returns.Grid(
            least_x, -columns * width / 2, 1 / _CELL_M, 1 / width, rows, columns
        )
        self._xs = least_x + (np.arange(rows) + 0.5) * _CELL_M
        self._ys = grid.least_y + (np.arange(columns) + 0.5) * width
        self._inner = np.clip(np.arange(columns) - verge, 0, 3 * _COLUMNS_PER_LANE - 1)
        self._outward = self._ys - self._ys[self._lanes][self._inner]
        self._probes = (np.add.outer((-1, 0, 1), _PROBES) * lane).ravel()
        near_m = parameters.lane_change_gap_m + _CELL_M * _HIDING_ROWS
        self._near = sectors.gap(self._xs, self._xs) <= near_m
        self._stretches = {sector: self._stretch(sector) for sector in sectors.areas}
        self._bumpers = np.searchsorted(self._xs, (-parameters.rear_m, parameters.front_m)).tolist()
        self._compile()

    def read(self, cloud: Cloud, pose: Floats, curvature: float) -> Reading | None:
        """Return what a sweep shows, or None if no road is found in it.

        `pose` is the 4x4 matrix from the cloud's frame to the base frame, and `curvature` is in
        1/m.
        """
        points = np.empty((3, *cloud.x.shape), np.float32)
        with np.errstate(over="ignore", invalid="ignore"):
            points[0], points[1], points[2] = cloud.x, cloud.y, cloud.z
        points = points.reshape(3, -1)
        returns.move_to_base(points, pose.astype(np.float32, order="C"), *self._body)
        low, high = returns.cell_heights(points, self._grid)
        lanes = low[:, self._lanes].copy(), high[:, self._lanes].copy()
        plane = ground.fit_plane(*lanes, self._xs, self._ys[self._lanes])
        if np.isnan(plane[0]):
            return None
        road, margin = ground.follow_road(*lanes, self._xs, self._ys[self._lanes], plane)
        road = road.take(self._inner, axis=1) + plane[2] * self._outward
        rise = margin[:, None] + (_KERB_ALLOWANCE_M + _VERGE_SLOPE * np.abs(self._outward))
        # A cell's own lowest return is its floor, as far as that could be road.
        floor = np.clip(low, road, road + rise) + self._parameters.min_height_m
        ceiling = road + self._parameters.clearance_m
        counts, cells = returns.obstacle_cells(points, self._grid, floor, ceiling)
        kept = returns.supported(counts, cells, self._parameters.min_returns)
        patches = cells[kept].astype(np.float64)
        patches[:, 2:] = across(patches[:, :1], patches[:, 2:], curvature)
        patches = patches[np.abs(patches[:, 2:]).min(axis=1) < self._sectors.borders[-1]]
        known = self._look(points, pose, road, curvature)
        return Reading(patches, self._faces(kept, cells), *self._views(known))

    def _faces(self, kept: NDArray[np.bool_], cells: Floats) -> Floats:
        rear, front = self._bumpers
        ends = returns.faces(kept, cells, front, 1), returns.faces(kept, cells, rear - 1, -1)
        faces = np.concatenate(ends)
        faces = faces[faces[:, 2] - faces[:, 1] >= _NARROWEST_FACE_M]
        return np.column_stack((faces, np.full(len(faces), np.nan)))

    def _look(
        self, points: Floats, pose: Floats, road: Floats, curvature: float
    ) -> NDArray[np.int8]:
        """Return `sight.look`'s result, with the shape (rows, lanes from the right, probes)."""
        back, front, side = self._body
        origin = np.clip(pose[:3, 3].astype(np.float64), (back, -side, 0), (front, side, np.inf))
        if origin[2] < _LOWEST_SENSOR_M:  # a cloud in the base frame does not say where it began
            origin[2] = _ROOF_M
        ys = beside(self._xs[:, None], self._probes, curvature)
        columns = np.searchsorted(self._ys[:-1], ys)
        heights = np.take_along_axis(road, columns, axis=1) - origin[2]
        ranges = sight.beam_ranges(points, origin)
        known = sight.look(ranges, self._xs - origin[0], ys - origin[1], heights)
        known[slice(*self._bumpers), len(_PROBES) : -len(_PROBES)] = sight.SEEN  # the own body
        return known.reshape(len(known), 3, -1)

    def _stretch(self, sector: Sector) -> tuple[NDArray[np.intp], int, Floats]:
        """A sector's rows from near to far, its lane from the right, and the rows' gaps."""
        back, front, right, left = self._sectors.areas[sector]
        rows = np.flatnonzero((self._xs > back) & (self._xs < front))
        rows = rows if back >= self._parameters.front_m else rows[::-1]
        lane = 1 + round((right + left) / 2 / self._parameters.lane_width_m)
        return rows, lane, self._sectors.gap(self._xs[rows], self._xs[rows])

    def _views(self, known: NDArray[np.int8]) -> tuple[Floats, frozenset[Sector]]:
        """Return how far each sector is seen, and the sectors that hold something dark.

        A view ends at the first unseen stretch that could hide a car, and is NaN if the sector
        starts with one.
        """
        missed = known != sight.SEEN
        unseen = missed.mean(axis=2) > 0.5
        hiding = _long_runs(unseen)
        # A car at a lane's outer edge blocks only the outer probe. That probe counts alone only
        # nearby, because far away too many other things block it.
        unseen[self._near, 0] |= missed[self._near, 0, 0]
        unseen[self._near, -1] |= missed[self._near, -1, -1]
        shadows = _long_runs((known == sight.DARK).mean(axis=2) > 0.5)
        views, dark = self._sectors.ends.copy(), set()
        for sector, (rows, lane, gaps) in self._stretches.items():
            # A car may reach into a blind spot with only its end.
            whole = sector in (Sector.BLIND_SPOT_LEFT, Sector.BLIND_SPOT_RIGHT)
            if (hidden := _long_runs(unseen[rows, lane]) | (whole & hiding[rows, lane])).any():
                first = hidden.argmax()
                views[sector] = gaps[first - 1] if first and gaps[first - 1] else np.nan
            if shadows[rows, lane].any():
                dark.add(sector)
        return views, frozenset(dark)

    def _compile(self) -> None:
        """Read a synthetic level road, so that the first real sweep does not wait for numba."""
        x, y = np.meshgrid(self._xs, self._ys)
        self.read(Cloud(stamp=0, x=x, y=y, z=np.zeros_like(x)), np.eye(4), 0.0)


def _long_runs(marked: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """Only the runs down each column that are long enough for a car."""
    count = max(len(marked) - _HIDING_ROWS + 1, 0)
    shifts = [slice(shift, shift + count) for shift in range(_HIDING_ROWS)]
    starts = np.logical_and.reduce([marked[shift] for shift in shifts])
    runs = np.zeros_like(marked)
    for shift in shifts:
        runs[shift] |= starts
    return runs
