"""A z-buffer rasteriser for triangles and hairs, and the normals and shadows of a mesh."""

from math import ceil, cos, floor, hypot, sin, sqrt

import numpy as np

from gaze_dynamics.core.compiled import compiled
from gaze_dynamics.core.geometry import direction_angles, rotation

EMPTY = -1
_SHADOW_SIZE, _SHADOW_CM = 176, 0.2


@compiled
def rasterise(
    screen: np.ndarray, triangles: np.ndarray, first: int, nearness: np.ndarray, ids: np.ndarray
) -> None:
    """Draw `triangles[first:]`. Rows of `screen` are x, y and nearness; the nearest wins.

    With y down, a triangle's front is the side from which its corners run anticlockwise.
    """
    height, width = ids.shape
    for t in range(first, len(triangles)):
        a, b, c = triangles[t, 0], triangles[t, 1], triangles[t, 2]
        ax, ay, bx, by = screen[a, 0], screen[a, 1], screen[b, 0], screen[b, 1]
        cx, cy = screen[c, 0], screen[c, 1]
        area = (bx - ax) * (cy - ay) - (cx - ax) * (by - ay)
        if area > -1e-9:
            continue
        per_area, base = 1 / area, screen[a, 2]
        to_b, to_c = screen[b, 2] - base, screen[c, 2] - base
        left, right = max(ceil(min(ax, bx, cx)), 0), min(floor(max(ax, bx, cx)), width - 1)
        for y in range(max(ceil(min(ay, by, cy)), 0), min(floor(max(ay, by, cy)), height - 1) + 1):
            for x in range(left, right + 1):
                u = ((x - ax) * (cy - ay) - (cx - ax) * (y - ay)) * per_area
                v = ((bx - ax) * (y - ay) - (x - ax) * (by - ay)) * per_area
                near, old = np.float32(base + u * to_b + v * to_c), nearness[y, x]
                # Without branches, which the processor could not predict, this is much faster.
                wins = (u >= -1e-9) & (v >= -1e-9) & (u + v <= 1 + 1e-9) & (near > old)
                nearness[y, x] = max(old, near - np.float32(1e9) * np.float32(not wins))
                ids[y, x] += (t - ids[y, x]) * wins


@compiled
def draw_hairs(
    screen: np.ndarray, width: float, nearness: np.ndarray, cover: np.ndarray, slack: float
) -> None:
    """Add to `cover` the area of tapering hairs, each a row of points as `rasterise` takes them.

    A hair shows where it lies less than `slack` behind the surface, whose nearness is 1 / depth.
    """
    rows, columns = nearness.shape
    shrink, joints = rows // cover.shape[0], screen.shape[1] - 1
    for hair in screen:
        for k in range(joints):
            dx, dy = hair[k + 1, 0] - hair[k, 0], hair[k + 1, 1] - hair[k, 1]
            steps = int(hypot(dx, dy)) + 1
            for step in range(steps):
                along = (step + 0.5) / steps
                x, y = hair[k, 0] + along * dx, hair[k, 1] + along * dy
                if not (shrink <= x < columns - shrink - 1 and shrink <= y < rows - shrink - 1):
                    continue
                depth = 1 / (hair[k, 2] + along * (hair[k + 1, 2] - hair[k, 2]))
                if (depth - slack) * nearness[round(y), round(x)] > 1:
                    continue
                area = width * (1 - 0.8 * (k + along) / joints) * max(hypot(dx, dy) / steps, 0.4)
                area /= shrink**2
                x, y = (x + 0.5) / shrink - 0.5, (y + 0.5) / shrink - 0.5
                i, j = int(y), int(x)
                cover[i, j] += area * (i + 1 - y) * (j + 1 - x)
                cover[i, j + 1] += area * (i + 1 - y) * (x - j)
                cover[i + 1, j] += area * (y - i) * (j + 1 - x)
                cover[i + 1, j + 1] += area * (y - i) * (x - j)


@compiled
def vertex_normals(points: np.ndarray, triangles: np.ndarray) -> np.ndarray:
    normals = np.zeros_like(points)
    for t in range(len(triangles)):
        a, b, c = triangles[t, 0], triangles[t, 1], triangles[t, 2]
        for axis, i, j in ((0, 1, 2), (1, 2, 0), (2, 0, 1)):
            part = (points[b, i] - points[a, i]) * (points[c, j] - points[a, j])
            part -= (points[b, j] - points[a, j]) * (points[c, i] - points[a, i])
            normals[a, axis] += part
            normals[b, axis] += part
            normals[c, axis] += part
    for k in range(len(points)):
        size = sqrt(normals[k, 0] ** 2 + normals[k, 1] ** 2 + normals[k, 2] ** 2) + 1e-12
        for axis in range(3):
            normals[k, axis] /= size
    return normals


def lit_share(
    points: np.ndarray, normals: np.ndarray, triangles: np.ndarray, light: np.ndarray, blur: float
) -> np.ndarray:
    """How much of a distant light reaches each vertex, with shadows blurred over `blur` cm."""
    axes = rotation(*direction_angles(light))[:, (1, 2, 0)] * (1, -1, 1) / _SHADOW_CM
    screen = points @ axes + _SHADOW_SIZE / 2
    nearness = np.full((_SHADOW_SIZE, _SHADOW_SIZE), -1e6, np.float32)
    rasterise(screen, triangles, 0, nearness, np.empty(nearness.shape, np.int32))
    return _unshadowed(screen + normals @ axes * (0.15 + 0.6 * blur), nearness, blur / _SHADOW_CM)


_TAPS = np.array(
    [(sqrt(k / 7) * cos(2.4 * k), sqrt(k / 7) * sin(2.4 * k)) for k in range(8)]
)  # a spiral that fills the unit disc


@compiled
def _unshadowed(screen: np.ndarray, nearness: np.ndarray, blur: float) -> np.ndarray:
    lit, last = np.zeros(len(screen)), len(nearness) - 1
    for k in range(len(screen)):
        for tap in range(len(_TAPS)):
            x = min(max(int(screen[k, 0] + blur * _TAPS[tap, 0] + 0.5), 0), last)
            y = min(max(int(screen[k, 1] + blur * _TAPS[tap, 1] + 0.5), 0), last)
            lit[k] += min(max(1.3 - (nearness[y, x] - screen[k, 2]) / (2 + blur), 0.0), 1.0)
    return lit / len(_TAPS)
