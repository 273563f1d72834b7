"""Pupil detection after section 3.1 of Braunagel et al., written from its text.

The text gives the steps, the brightness limit, the four angles and the eight rays. The other
numbers are ours. The authors' own implementation is for non-commercial use only.
"""

from math import cos, pi, sin

import cv2
import numpy as np
from numpy.typing import NDArray

from gaze_dynamics.core.compiled import compiled
from gaze_dynamics.core.records.face import EyeState
from gaze_dynamics.core.records.image import Pixels
from gaze_dynamics.vision.pupil.sighting import Ellipse, Sighting, fit_ellipse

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

_ANGLES = np.radians([0, 90, 45, 135])
_AXES = np.stack([np.cos(_ANGLES), np.sin(_ANGLES)], axis=1)
_BINS = 9  # the range over which a histogram must stay high
_HIGH = 0.5  # of its highest range

# Lengths are in pixels, for pictures of about 384x288 like those of the paper's camera.
_BRIGHT = 200
_BRIGHT_RATIO = 0.005  # of bright pixels to the others, from which edges are tried first
_MARGIN = 0.1  # of each side, left out of the projections: lenses darken the corners
_SAME_LEVEL = 8  # interiors this close are equally dark, and the longer line wins
_SETTLE_REACH = 20
_REACH = 60
_BORDER_WIDTH = 5
_RAYS = np.radians(np.arange(0, 360, 45))
_AXIS_RANGE = (8, 150)
_FLATTEST = 0.35
_LEAST_STEP = 6  # grey levels across the outline
_ADEQUATE = 0.6
_THUMBNAIL = (16, 12)
_SAME_VIEW = 0.08  # median change in level, as a share; a lid moves under half of the picture
_OUTLINE = np.linspace(0, 2 * pi, 24, endpoint=False)


def canny(grey: Pixels) -> Pixels:
    """Canny edges, with thresholds relative to the picture's gradients so that contrast cancels."""
    smooth = cv2.GaussianBlur(grey.astype(np.float32), (0, 0), _BLUR)
    # Scaled, since Canny takes whole numbers and a faint edge has gradients near 1.
    across = cv2.Sobel(smooth, cv2.CV_32F, 1, 0, scale=16).astype(np.int16)
    down = cv2.Sobel(smooth, cv2.CV_32F, 0, 1, scale=16).astype(np.int16)
    strengths = np.hypot(across[::3, ::3], down[::3, ::3])
    strong = float(np.quantile(strengths, 1 - _STRONG_SHARE))
    return np.asarray(cv2.Canny(across, down, _WEAK * strong, strong, L2gradient=True), np.uint8)


def curved_lines(edges: Pixels) -> list[Line]:
    """The paper's edge filter: thin the edges, split them at corners, and keep the curved ones."""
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


def coarse_position(dark: NDArray[np.bool_]) -> NDArray[np.float64]:
    """The paper's coarse pupil position (x, y), from projections of the dark pixels.

    It is the mean of two intersections: of the peaks at 0 and 90 degrees, and at 45 and 135.
    """
    middle = (np.array(dark.shape[::-1]) - 1) / 2
    offsets = np.argwhere(dark)[:, ::-1] - middle
    peaks = np.array([_central_peak(offsets @ axis) for axis in _AXES])
    return np.asarray(middle + peaks @ _AXES / 2)


def settle(grey: Pixels, position: NDArray[np.float64], reach: int) -> tuple[int, int]:
    """Moves into the pupil: to the centroid of the pixels nearby that are at least as dark."""
    x, y = np.clip(np.rint(position), 0, np.array(grey.shape[::-1]) - 1).astype(int)
    left, top = max(x - reach, 0), max(y - reach, 0)
    area = grey[top : y + reach + 1, left : x + reach + 1]
    limit = cv2.erode(area, np.ones((3, 3), np.uint8))[y - top, x - left]
    down, across = np.argwhere(area <= limit).mean(axis=0)
    return round(left + across), round(top + down)


def _central_peak(distances: NDArray[np.float64]) -> float:
    """Of the histogram's high stretches, the top of the one closest to the picture's middle."""
    bins = np.rint(distances).astype(int)
    first = bins.min() - _BINS
    counts = np.convolve(np.bincount(bins - first), np.ones(_BINS), "same")
    high = np.flatnonzero(counts >= _HIGH * counts.max())
    stretches = np.split(high, np.flatnonzero(np.diff(high) > 1) + 1)
    tops = [first + stretch[counts[stretch].argmax()] for stretch in stretches]
    return float(min(tops, key=abs))


class PaperDetector:
    def __init__(self) -> None:
        self.forget()
        curved_lines(np.zeros((3, 3), np.uint8))  # compiles

    def forget(self) -> None:
        self._open_eye: Pixels | None = None

    def find(self, grey: Pixels) -> Sighting:
        """The pupil in one picture. Without one the eye is unknown, as it may be shut or absent."""
        grey = np.asarray(cv2.normalize(grey, grey.copy(), 0, 255, cv2.NORM_MINMAX), np.uint8)
        edges = canny(grey)
        for path in (darkest_curve, around_dark_spot) if is_bright(grey) else (around_dark_spot,):
            points = path(grey, edges)
            if points is None:
                continue
            pupil = fit_ellipse(points)
            if (confidence := _adequacy(grey, pupil)) >= _ADEQUATE:
                return Sighting(EyeState.OPEN, pupil, confidence)
        return Sighting()

    def follow(self, grey: Pixels) -> Sighting:
        """As `find`, but no pupil means a shut eye if the view is otherwise unchanged.

        The paper takes any missing pupil for a shut eye. The condition on the view is ours.
        """
        sighting = self.find(grey)
        small = np.asarray(cv2.resize(grey, _THUMBNAIL, interpolation=cv2.INTER_AREA), np.uint8)
        if sighting.pupil:
            self._open_eye = small
        elif self._open_eye is not None:
            change = np.median(cv2.absdiff(small, self._open_eye))
            if change < _SAME_VIEW * self._open_eye.mean():
                return Sighting(EyeState.CLOSED)
        return sighting


def is_bright(grey: Pixels) -> bool:
    bright = np.count_nonzero(grey > _BRIGHT)
    return bool(bright > _BRIGHT_RATIO * (grey.size - bright))


def darkest_curve(grey: Pixels, edges: Pixels) -> Line | None:
    """The first path: the longest of the curved edges with the darkest interior."""
    lines = curved_lines(edges)
    if not lines:
        return None
    levels = [_interior(grey, line) for line in lines]
    limit = min(levels) + _SAME_LEVEL
    return max((line for line, level in zip(lines, levels, strict=True) if level <= limit), key=len)


def around_dark_spot(grey: Pixels, edges: Pixels) -> Line | None:
    """The second path: the curved edges that rays from a coarse position hit."""
    top, left = (int(_MARGIN * side) for side in grey.shape)
    inner = grey[top : grey.shape[0] - top, left : grey.shape[1] - left]
    dark = inner < (inner.min() + inner.mean() - inner.std()) / 2
    if not dark.any():
        return None
    x, y = settle(grey, coarse_position(dark) + np.array([left, top]), _SETTLE_REACH)
    left, top = max(x - _REACH, 0), max(y - _REACH, 0)
    near = np.s_[top : y + _REACH + 1, left : x + _REACH + 1]
    area = grey[near]
    # The second threshold lies between the pupil's level and that of its surroundings.
    below = (area <= (2 * int(grey[y, x]) + area.mean()) / 3).astype(np.uint8)
    border = cv2.morphologyEx(below, cv2.MORPH_GRADIENT, np.ones((_BORDER_WIDTH,) * 2, np.uint8))
    lines = curved_lines(np.where(border, edges[near], 0))
    hit = _hit_by_rays(lines, area.shape, x - left, y - top)
    return np.concatenate(hit) + np.array([left, top], np.int32) if hit else None


def _interior(grey: Pixels, line: Line) -> float:
    halfway = np.rint((line + line.mean(axis=0)) / 2).astype(int)
    return float(grey[halfway[:, 1], halfway[:, 0]].mean())


def _hit_by_rays(lines: list[Line], shape: tuple[int, ...], x: int, y: int) -> list[Line]:
    numbers = np.zeros(shape, np.uint16)
    for number, line in enumerate(lines, 1):
        numbers[line[:, 1], line[:, 0]] = number
    # Widened, or a diagonal ray could slip between a line's pixels.
    padded = np.pad(cv2.dilate(numbers, np.ones((2, 2), np.uint8)), _REACH)
    steps = np.arange(_REACH)
    across = np.rint(np.outer(np.cos(_RAYS), steps)).astype(int) + x + _REACH
    down = np.rint(np.outer(np.sin(_RAYS), steps)).astype(int) + y + _REACH
    first = {int(ray[ray > 0][0]) for ray in padded[down, across] if ray.any()}
    return [lines[number - 1] for number in sorted(first)]


def _adequacy(grey: Pixels, pupil: Ellipse) -> float:
    """The share of a plausible outline that is darker inside than outside."""
    shortest, longest = _AXIS_RANGE
    if not max(shortest, _FLATTEST * pupil.major) <= pupil.minor <= pupil.major <= longest:
        return 0.0
    along, athwart = pupil.major / 2 * np.cos(_OUTLINE), pupil.minor / 2 * np.sin(_OUTLINE)
    sides = np.array([[0.7], [1.3]])
    x = pupil.x + sides * (along * cos(pupil.angle) - athwart * sin(pupil.angle))
    y = pupil.y + sides * (along * sin(pupil.angle) + athwart * cos(pupil.angle))
    maps = x.astype(np.float32), y.astype(np.float32)
    inside, outside = cv2.remap(grey, *maps, cv2.INTER_LINEAR).astype(int)
    return float(np.mean(outside - inside >= _LEAST_STEP))
