"""Aligns the same small window in two pictures, to a fraction of a pixel."""

from math import floor

import numpy as np

from gaze_dynamics.core.compiled import compiled
from gaze_dynamics.core.records.base import Floats


def aligned_windows(
    before: Floats, then_at: Floats, now: Floats, near: Floats, size: tuple[int, int]
) -> tuple[Floats, Floats]:
    """The window of `before` around `then_at`, and the matching one of `now` close to `near`.

    Points are (x, y), and `size` is (width, height). The second window is scaled to the contrast of
    the first.
    """
    then, later = np.empty((2, size[1], size[0]), np.float32)
    _fill(before, float(then_at[0]), float(then_at[1]), then)
    _align(then, now, float(near[0]), float(near[1]), later)
    return then, later


def compile_windows() -> None:
    """Compile this module's kernel now, so that no frame has to wait for it."""
    blank = np.zeros((2, 2), np.float32)
    aligned_windows(blank, blank[0], blank, blank[0], (2, 2))


@compiled
def _fill(detail: Floats, x: float, y: float, window: Floats) -> None:
    """Fill `window` from around a point, repeating the border."""
    rows, columns = window.shape
    x, y = x - (columns - 1) / 2, y - (rows - 1) / 2
    left, top, last_row, last_column = floor(x), floor(y), len(detail) - 1, detail.shape[1] - 1
    across, down = x - left, y - top
    for row in range(rows):
        above, below = min(max(top + row, 0), last_row), min(max(top + row + 1, 0), last_row)
        for column in range(columns):
            a = min(max(left + column, 0), last_column)
            b = min(max(left + column + 1, 0), last_column)
            upper = detail[above, a] + across * (detail[above, b] - detail[above, a])
            lower = detail[below, a] + across * (detail[below, b] - detail[below, a])
            window[row, column] = upper + down * (lower - upper)


@compiled
def _align(then: Floats, detail: Floats, x: float, y: float, later: Floats) -> None:
    """Fill `later` with the window near a point that fits `then`, by Lucas and Kanade's method."""
    rows, columns = then.shape
    for _ in range(5):
        _fill(detail, x, y, later)
        power = later_power = xx = yy = 1e-9
        for row in range(rows):
            for column in range(columns):
                power += then[row, column] ** 2
                later_power += later[row, column] ** 2
        gain, xy, x_miss, y_miss = (power / later_power) ** 0.5, 0.0, 0.0, 0.0
        for row in range(rows):
            above, below = max(row - 1, 0), min(row + 1, rows - 1)
            for column in range(columns):
                a, b = max(column - 1, 0), min(column + 1, columns - 1)
                across = (then[row, b] - then[row, a]) / (b - a)
                down = (then[below, column] - then[above, column]) / (below - above)
                later[row, column] *= gain
                miss = later[row, column] - then[row, column]
                xx, xy, yy = xx + across * across, xy + across * down, yy + down * down
                x_miss, y_miss = x_miss + across * miss, y_miss + down * miss
        determinant = xx * yy - xy * xy
        x -= min(max((yy * x_miss - xy * y_miss) / determinant, -2), 2)
        y -= min(max((xx * y_miss - xy * x_miss) / determinant, -2), 2)
