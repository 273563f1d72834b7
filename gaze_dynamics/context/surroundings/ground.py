"""The road's height under a grid of cells, from each cell's lowest and highest return.

A plane is fitted near the vehicle. From there a Kalman filter follows the road's height and grade
outward row by row, while each column keeps its own offset for camber and kerbs.
"""

import numpy as np
from numpy.typing import NDArray

from gaze_dynamics.core.compiled import compiled
from gaze_dynamics.core.records.base import Floats

_FLAT_M = 0.15  # a cell whose returns differ by more holds something upright
_NEAR_M = 12.0
_FEWEST_CELLS, _ENOUGH_CELLS = 12, 150
_VOTE_M = 0.1
_MOUNT_ERROR_M, _MOUNT_TILT = 0.6, 0.08  # how far the road may be from where the mount puts it
_ROUGHNESS_M = 0.05
_GRADE_DRIFT = 0.005  # standard deviation of the change of grade over a metre
_KERB_M = 0.15
_MAX_MARGIN_M = 0.15
_WIDEST_VEHICLE_M = 3.0


@compiled
def fit_plane(low: Floats, high: Floats, xs: Floats, ys: Floats) -> Floats:
    """Fit the road near the vehicle, and return (height at the origin, grade, cross slope).

    `low` and `high` have the shape (xs, ys), in metres. The result is NaN if no road lies near the
    height that the mount implies.
    """
    cells = _nearest_cells(low, _flat(low, high), xs, ys)
    plane = _likeliest_plane(cells)
    for _ in range(2):
        # A weak prior for a level road keeps the fit stable when there is only one LIDAR ring.
        n = sx = sy = sz = sxy = sxz = syz = 0.0
        sxx = syy = 5.0
        below = 0
        for i in range(len(cells)):
            x, y, z = cells[i, 0], cells[i, 1], cells[i, 2]
            error = z - (plane[0] + plane[1] * x + plane[2] * y)
            below += error < -_MOUNT_ERROR_M
            if abs(error) < _FLAT_M:
                n, sx, sy, sz = n + 1, sx + x, sy + y, sz + z
                sxx, sxy, syy = sxx + x * x, sxy + x * y, syy + y * y
                sxz, syz = sxz + x * z, syz + y * z
        # If more cells lie beneath the plane than on it, it runs through the roofs of cars.
        if n < max(_FEWEST_CELLS, below):
            return plane + np.nan
        sxx, sxy, syy = sxx - sx * sx / n, sxy - sx * sy / n, syy - sy * sy / n
        sxz, syz = sxz - sx * sz / n, syz - sy * sz / n
        plane[1] = (sxz * syy - syz * sxy) / (sxx * syy - sxy * sxy)
        plane[2] = (syz * sxx - sxz * sxy) / (sxx * syy - sxy * sxy)
        plane[0] = (sz - plane[1] * sx - plane[2] * sy) / n
    return plane if abs(plane[0]) < _MOUNT_ERROR_M else plane + np.nan


@compiled
def follow_road(
    low: Floats, high: Floats, xs: Floats, ys: Floats, plane: Floats
) -> tuple[Floats, Floats]:
    """The road's height in each cell, and for each row how much higher it might be."""
    road, margin = np.empty_like(low), np.empty(len(xs))
    flat = _flat(low, high)
    errors = np.empty(len(ys))
    origin = np.argmin(np.abs(xs))
    for stop, direction in ((len(xs), 1), (-1, -1)):
        step = (xs[1] - xs[0]) * direction
        height, grade = plane[0] + plane[1] * xs[origin], plane[1]
        height_variance, covariance, grade_variance = _ROUGHNESS_M**2, 0.0, 0.01**2
        offsets = plane[2] * ys
        for row in range(origin, stop, direction):
            spread = 2 * np.sqrt(height_variance)
            margin[row] = min(spread, _MAX_MARGIN_M)
            count = 0
            for column in range(len(ys)):
                error = low[row, column] - height - offsets[column]
                # The gate is wider downward, because no obstacle lies below the road.
                if flat[row, column] and -_KERB_M - 1.5 * spread < error < _KERB_M + spread:
                    errors[count] = error
                    count += 1
            surprise = np.median(errors[:count]) if count >= 2 else np.nan
            # One far beam across a car looks like a rise in the road, but is narrower.
            if surprise < _KERB_M + margin[row] or count * (ys[1] - ys[0]) > _WIDEST_VEHICLE_M:
                variance = height_variance + _ROUGHNESS_M**2 * (1 + 8 / count)
                height_gain, grade_gain = height_variance / variance, covariance / variance
                height += height_gain * surprise
                grade += grade_gain * surprise
                grade_variance -= grade_gain * covariance
                covariance *= 1 - height_gain
                height_variance *= 1 - height_gain
            for column in range(len(ys)):
                error = low[row, column] - height - offsets[column]
                if flat[row, column] and abs(error) < _KERB_M + _ROUGHNESS_M:
                    offsets[column] += 0.2 * error
                road[row, column] = height + offsets[column]
            height += grade * step
            height_variance += step * (2 * covariance + step * grade_variance)
            covariance += step * grade_variance
            grade_variance += _GRADE_DRIFT**2 * abs(step)
    return road, margin


@compiled
def _flat(low: Floats, high: Floats) -> NDArray[np.bool_]:
    return np.isfinite(low) & (high - low < _FLAT_M)


@compiled
def _nearest_cells(low: Floats, flat: NDArray[np.bool_], xs: Floats, ys: Floats) -> Floats:
    """Rows of (x, y, z): the flat cells near the vehicle, and farther ones if those are few."""
    cells = np.empty((low.size, 3))
    count = 0
    for row in np.argsort(np.abs(xs)):
        if abs(xs[row]) > _NEAR_M and count >= _ENOUGH_CELLS:
            break
        for column, y in enumerate(ys):
            if flat[row, column]:
                cells[count, 0], cells[count, 1], cells[count, 2] = xs[row], y, low[row, column]
                count += 1
    return cells[:count]


@compiled
def _likeliest_plane(cells: Floats) -> Floats:
    """By votes, which unlike least squares are not swayed by a beam along the side of a car."""
    plane, most = np.zeros(3), 0.0
    votes = np.empty(round(2 * _MOUNT_ERROR_M / _VOTE_M))
    for grade in np.linspace(-_MOUNT_TILT, _MOUNT_TILT, 17):
        for bank in np.linspace(-_MOUNT_TILT, _MOUNT_TILT, 7):
            votes[:] = 0
            for i in range(len(cells)):
                height = cells[i, 2] - grade * cells[i, 0] - bank * cells[i, 1]
                place = (height + _MOUNT_ERROR_M) / _VOTE_M
                if 0 <= place < len(votes):
                    votes[int(place)] += 1
            for edge in range(1, len(votes)):
                # Of two equal planes the more level one wins.
                score = votes[edge - 1] + votes[edge] - abs(grade) - abs(bank)
                if score > most:
                    most = score
                    plane[0], plane[1], plane[2] = edge * _VOTE_M - _MOUNT_ERROR_M, grade, bank
    return plane
