"""The paper's edge filter: from Canny edges to the curved lines among them."""

import cv2
import numpy as np
from numpy.typing import NDArray

from gaze_dynamics.core.compiled import compiled
from gaze_dynamics.core.records.image import Pixels

Line = NDArray[np.int32]  # (x, y) in order along it

_BLUR = 1.5  # pixels
_STRONG_SHARE = 0.05  # of the pixels, whose gradient may start an edge
_WEAK = 0.4  # of that gradient, which continues one
_SHORTEST = 10
_ARM = 3  # pixels on either side over which a corner is judged
_CORNER_COSINE = 0.4
# The gap between a curved line and its centroid: in pixels, and over the line's length, at which
# a half circle has 0.12.
_LEAST_BOW, _LEAST_RELATIVE_BOW = 1.5, 0.07
_AROUND = ((1, 0), (0, 1), (-1, 0), (0, -1), (1, 1), (-1, 1), (-1, -1), (1, -1))


def canny(grey: Pixels) -> Pixels:
    """Its limits follow the picture's own gradients, so that contrast does not matter."""
    smooth = cv2.GaussianBlur(grey.astype(np.float32), (0, 0), _BLUR)
    # Scaled, since Canny takes whole numbers and a faint edge has gradients near 1.
    across = cv2.Sobel(smooth, cv2.CV_32F, 1, 0, scale=16).astype(np.int16)
    down = cv2.Sobel(smooth, cv2.CV_32F, 0, 1, scale=16).astype(np.int16)
    strengths = np.hypot(across[::3, ::3], down[::3, ::3])
    strong = float(np.quantile(strengths, 1 - _STRONG_SHARE))
    return np.asarray(cv2.Canny(across, down, _WEAK * strong, strong, L2gradient=True), np.uint8)


def curved_lines(edges: Pixels) -> list[Line]:
    framed = np.pad(edges > 0, 1)
    _thin(framed)
    _open_junctions(framed)
    points = np.empty((np.count_nonzero(framed), 2), np.int32)
    lines = []
    ends = np.zeros(len(points) + 1, np.bool_)
    _trace(framed, points, ends)
    _cut_corners(points, ends)
    cuts = np.flatnonzero(ends)
    for piece in np.flatnonzero(np.diff(cuts) >= _SHORTEST):
        line = points[cuts[piece] : cuts[piece + 1]] - 1
        bow = np.square(line - line.mean(axis=0)).sum(axis=1).min() ** 0.5
        if bow > max(_LEAST_BOW, _LEAST_RELATIVE_BOW * len(line)):
            lines.append(line)
    return lines


@compiled
def _neighbours(edges: NDArray[np.bool_], x: int, y: int) -> int:
    count = 0
    for across, down in _AROUND:
        count += edges[y + down, x + across]
    return count


@compiled
def _thin(edges: NDArray[np.bool_]) -> None:
    """Drops each pixel that has two neighbours at a right angle: those touch without it."""
    for y in range(1, edges.shape[0] - 1):
        for x in range(1, edges.shape[1] - 1):
            beside = edges[y, x - 1] or edges[y, x + 1]
            if edges[y, x] and beside and (edges[y - 1, x] or edges[y + 1, x]):
                edges[y, x] = False


@compiled
def _open_junctions(edges: NDArray[np.bool_]) -> None:
    for y in range(1, edges.shape[0] - 1):
        for x in range(1, edges.shape[1] - 1):
            if edges[y, x] and _neighbours(edges, x, y) > 2:
                edges[y, x] = False


@compiled
def _trace(edges: NDArray[np.bool_], points: Line, ends: NDArray[np.bool_]) -> None:
    """Moves all edge pixels to `points`, line by line, and marks where each line begins."""
    count = 0
    for most in range(1, 3):  # open lines from one end, then the loops that remain
        for row in range(1, edges.shape[0] - 1):
            for column in range(1, edges.shape[1] - 1):
                x, y = column, row
                if not edges[y, x] or _neighbours(edges, x, y) > most:
                    continue
                ends[count] = True
                while edges[y, x]:
                    edges[y, x] = False
                    points[count, 0], points[count, 1] = x, y
                    count += 1
                    for across, down in _AROUND:
                        if edges[y + down, x + across]:
                            x, y = x + across, y + down
                            break
    ends[count] = True


@compiled
def _cut_corners(points: Line, ends: NDArray[np.bool_]) -> None:
    """Separates lines that meet at about a right angle."""
    run = 0
    for last in range(len(points)):
        run = 0 if ends[last] else run + 1
        if run >= 2 * _ARM:
            middle, first = last - _ARM, last - 2 * _ARM
            ax, ay = points[middle, 0] - points[first, 0], points[middle, 1] - points[first, 1]
            bx, by = points[last, 0] - points[middle, 0], points[last, 1] - points[middle, 1]
            lengths = ((ax * ax + ay * ay) * (bx * bx + by * by)) ** 0.5
            if ax * bx + ay * by < _CORNER_COSINE * lengths:
                ends[middle] = True
