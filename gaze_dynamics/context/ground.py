"""The road's height under a grid of cells, from each cell's lowest and highest return.

A plane is fitted near the vehicle. From there a Kalman filter follows the road's height and grade
outward row by row, while each column keeps its own offset for camber and kerbs.
"""

import numpy as np
from numpy.typing import NDArray

from gaze_dynamics.core.records.base import Floats
from gaze_dynamics.vision.compiled import compiled

_FLAT_M = 0.15  # a cell whose returns differ by more holds something upright
_NEAR_M = 12.0  # the plane's cells lie this far beyond the nearest one
_FEWEST_CELLS = 12
_MOUNT_ERROR_M, _MOUNT_TILT = 0.5, 0.06  # how far the road may be from where the mount puts it
_ROUGHNESS_M = 0.05
_GRADE_DRIFT = 0.005  # standard deviation of the change of grade over a metre
_KERB_M = 0.15
_MOST_DOUBT_M = 0.15
_WIDEST_VEHICLE_M = 3.0


@compiled
def fit_plane(low: Floats, high: Floats, xs: Floats, ys: Floats) -> Floats:
    """Height at the origin, grade and cross slope; NaN if the road is not where it should be."""
    flat = _flat(low, high)
    nearest = np.inf
    for row in range(len(xs)):
        if flat[row].any():
            nearest = min(nearest, abs(xs[row]))
    plane = np.zeros(3)
    for share in (1.0, 0.5, 0.25, 0.0, 0.0):
        # The sums start from a weak belief in a level road, for when one ring is all there is.
        n = sx = sy = sz = sxy = sxz = syz = 0.0
        sxx = syy = 5.0
        below = 0
        for row, x in enumerate(xs):
            if abs(x) > nearest + _NEAR_M:
                continue
            gate = _FLAT_M + share * (_MOUNT_ERROR_M + _MOUNT_TILT * abs(x))
            for column, y in enumerate(ys):
                if not flat[row, column]:
                    continue
                z = low[row, column]
                error = z - (plane[0] + plane[1] * x + plane[2] * y)
                below += error < -_MOUNT_ERROR_M
                if abs(error) < gate:
                    n, sx, sy, sz = n + 1, sx + x, sy + y, sz + z
                    sxx, sxy, syy = sxx + x * x, sxy + x * y, syy + y * y
                    sxz, syz = sxz + x * z, syz + y * z
        if n < _FEWEST_CELLS:
            return plane + np.nan
        sxx, sxy, syy = sxx - sx * sx / n, sxy - sx * sy / n, syy - sy * sy / n
        sxz, syz = sxz - sx * sz / n, syz - sy * sz / n
        plane[1] = (sxz * syy - syz * sxy) / (sxx * syy - sxy * sxy)
        plane[2] = (syz * sxx - sxz * sxy) / (sxx * syy - sxy * sxy)
        plane[0] = (sz - plane[1] * sx - plane[2] * sy) / n
    # With more beneath it than on it, the plane runs through roofs.
    return plane + np.nan if below > n else plane


@compiled
def follow_road(
    low: Floats, high: Floats, xs: Floats, ys: Floats, plane: Floats
) -> tuple[Floats, Floats]:
    """The road's height in each cell, and for each row how much higher it might be."""
    road, doubt = np.empty_like(low), np.empty(len(xs))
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
            doubt[row] = min(spread, _MOST_DOUBT_M)
            count = 0
            for column in range(len(ys)):
                error = low[row, column] - height - offsets[column]
                # The road may fall away faster than it rises: no obstacle is below it.
                if flat[row, column] and -_KERB_M - 1.5 * spread < error < _KERB_M + spread:
                    errors[count] = error
                    count += 1
            surprise = np.median(errors[:count]) if count >= 2 else np.nan
            # One far beam across a car looks like a rise in the road, but is narrower.
            if surprise < _KERB_M + doubt[row] or count * (ys[1] - ys[0]) > _WIDEST_VEHICLE_M:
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
    return road, doubt


@compiled
def _flat(low: Floats, high: Floats) -> NDArray[np.bool_]:
    return np.isfinite(low) & (high - low < _FLAT_M)
