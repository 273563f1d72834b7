"""Compiled loops over a sweep's returns. Points are (3, n) float32; a dropped one has a NaN x."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gaze_dynamics.core.compiled import compiled
from gaze_dynamics.core.records.base import Floats

_SPARSE_BEYOND_M = 30.0
_SHELTER_ROWS = 9  # a car's length
_FACE_ROWS = 1


class Grid(NamedTuple):
    """Cells over the lanes, wherever a bend takes them; rows follow each other along x."""

    least_x: float
    least_y: float
    rows_per_m: float
    columns_per_m: float
    rows: int
    columns: int


@compiled
def move_to_base(points: Floats, pose: Floats, back: float, front: float, side: float) -> None:
    """Transform the points to the base frame, in place.

    Returns are dropped if they are missing, at the sensor's origin, or on the vehicle's own body.
    """
    (xx, xy, xz, x0), (yx, yy, yz, y0), (zx, zy, zz, z0) = pose[0], pose[1], pose[2]
    xs, ys, zs = points[0], points[1], points[2]
    for i in range(len(xs)):
        a, b, c = xs[i], ys[i], zs[i]
        x, y = xx * a + xy * b + xz * c + x0, yx * a + yy * b + yz * c + y0
        z = zx * a + zy * b + zz * c + z0
        valid = (abs(x) + abs(y) + abs(z) < 1e4) & ((a != 0) | (b != 0) | (c != 0))
        outside = (x < back) | (x > front) | (abs(y) > side)
        xs[i], ys[i], zs[i] = x if valid & outside else np.nan, y, z


@compiled
def cell_heights(points: Floats, grid: Grid) -> tuple[Floats, Floats]:
    """Each cell's lowest and highest return; infinite where it has none."""
    low = np.full((grid.rows, grid.columns), np.inf)
    high = -low
    for i in range(points.shape[1]):
        along = (points[0, i] - grid.least_x) * grid.rows_per_m
        across = (points[1, i] - grid.least_y) * grid.columns_per_m
        if 0 <= across < grid.columns and 0 <= along < grid.rows:
            cell = int(along), int(across)
            low[cell] = min(low[cell], points[2, i])
            high[cell] = max(high[cell], points[2, i])
    return low, high


@compiled
def obstacle_cells(
    points: Floats, grid: Grid, floor: Floats, ceiling: Floats
) -> tuple[Floats, Floats]:
    """Return each cell's count and bounding patch of the returns between its floor and ceiling."""
    counts = np.zeros((grid.rows, grid.columns))
    patches = np.empty((grid.rows, grid.columns, 4), np.float32)
    for i in range(points.shape[1]):
        x, y, z = points[0, i], points[1, i], points[2, i]
        along = (x - grid.least_x) * grid.rows_per_m
        across = (y - grid.least_y) * grid.columns_per_m
        if not (0 <= across < grid.columns and 0 <= along < grid.rows):
            continue
        row, column = int(along), int(across)
        if floor[row, column] < z < ceiling[row, column]:
            first = counts[row, column] == 0
            for side, value in ((0, x), (2, y)):
                if first or value < patches[row, column, side]:
                    patches[row, column, side] = value
                if first or value > patches[row, column, side + 1]:
                    patches[row, column, side + 1] = value
            counts[row, column] += 1
    return counts, patches


@compiled
def supported(counts: Floats, patches: Floats, fewest: int) -> NDArray[np.bool_]:
    """Mark the cells with `fewest` returns in and around them. Far cells need half as many."""
    kept = np.zeros(counts.shape, np.bool_)
    for row in range(counts.shape[0]):
        for column in range(counts.shape[1]):
            if counts[row, column] == 0:
                continue
            far = abs(patches[row, column, 0]) > _SPARSE_BEYOND_M
            around = counts[max(row - 1, 0) : row + 2, max(column - 1, 0) : column + 2].sum()
            kept[row, column] = around >= (fewest / 2 if far else fewest)
    return kept


@compiled
def faces(kept: NDArray[np.bool_], patches: Floats, start: int, step: int) -> Floats:
    """Return the surfaces that face the vehicle, as rows of (x, least y, greatest y).

    The search runs outward from the row `start`. A cell is skipped if another lies shortly before
    it, because it is then a side or a roof. A wall along the road therefore gives only faces that
    are too narrow to be a vehicle's.
    """
    rows, columns = kept.shape
    found = np.empty((kept.size, 3))
    last_seen = np.full(columns, -_SHELTER_ROWS - 1)
    face_of = np.full(columns + 2, -1)  # by column + 1, so that each has two neighbours
    began = np.empty(kept.size, np.int64)
    total = 0
    # Start before the bumper, so that the continuation of an obstacle alongside is not a face.
    for count, row in enumerate(range(start - 2 * step, rows if step > 0 else -1, step)):
        for column in range(columns):
            if not (0 <= row < rows and kept[row, column]):
                continue
            sheltered = count - last_seen[column] <= _SHELTER_ROWS or count < 2
            last_seen[column] = count
            if sheltered:
                continue
            x = patches[row, column, (1 - step) // 2]
            right, left = patches[row, column, 2], patches[row, column, 3]
            for face in (face_of[column], face_of[column + 2]):
                if face >= 0 and count - began[face] <= _FACE_ROWS:
                    nearer = min(found[face, 0] * step, x * step) * step
                    found[face] = nearer, min(found[face, 1], right), max(found[face, 2], left)
                    break
            else:
                face, total = total, total + 1
                found[face], began[face] = (x, right, left), count
            face_of[column + 1] = face
    return found[:total]
