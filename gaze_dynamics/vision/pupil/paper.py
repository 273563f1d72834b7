"""Pupil detection after section 3.1 of Braunagel et al., written from its text.

The text gives the steps, the brightness limit, the four angles and the eight rays. The other
numbers are ours. Its authors restrict the method to non-commercial use.
"""

from math import cos, pi, sin

import cv2
import numpy as np

from gaze_dynamics.core.records.face import EyeState
from gaze_dynamics.core.records.image import Pixels
from gaze_dynamics.vision.pupil.curves import Line, canny, curved_lines
from gaze_dynamics.vision.pupil.projections import coarse_position, settle
from gaze_dynamics.vision.pupil.sighting import Ellipse, Sighting, fit_ellipse

_LONG_SIDE = 384  # of the paper's camera; lengths below are in its pixels
_BRIGHT = 200
_BRIGHT_RATIO = 0.05  # of bright pixels to the others, from which edges are tried first
_MARGIN = 0.1  # of each side, left out of the projections: lenses darken the corners
_DARK_SPREADS = 1.5  # standard deviations below the mean
_SAME_LEVEL = 8  # interiors this close are equally dark, and the longer line wins
_SETTLE_REACH = 20
_REACH = 60
_BORDER_WIDTH = 5
_RAYS = np.radians(np.arange(0, 360, 45))
_AXIS_RANGE = (8, 150)
_FLATTEST = 0.35
_LEAST_STEP = 6  # grey levels across the outline
_OUTLINE = np.linspace(0, 2 * pi, 24, endpoint=False)


class PaperDetector:
    """Each picture stands alone. It cannot tell a shut eye from a picture of something else."""

    def __init__(self, min_confidence: float) -> None:
        self._min_confidence = min_confidence
        curved_lines(np.zeros((3, 3), np.uint8))  # compiles

    def find(self, grey: Pixels, before: Ellipse | None) -> Sighting:
        factor = max(max(grey.shape) / _LONG_SIDE, 1.0)
        small = cv2.resize(grey, None, fx=1 / factor, fy=1 / factor, interpolation=cv2.INTER_AREA)
        grey = np.asarray(cv2.normalize(small, small, 0, 255, cv2.NORM_MINMAX), np.uint8)
        for path in (darkest_curve, around_dark_spot) if is_bright(grey) else (around_dark_spot,):
            points = path(grey)
            if points is None:
                continue
            pupil = fit_ellipse(points)
            if (confidence := _adequacy(grey, pupil)) >= self._min_confidence:
                return Sighting(EyeState.OPEN, pupil.enlarged(factor), confidence)
        return Sighting()


def is_bright(grey: Pixels) -> bool:
    bright = np.count_nonzero(grey > _BRIGHT)
    return bool(bright > _BRIGHT_RATIO * (grey.size - bright))


def darkest_curve(grey: Pixels) -> Line | None:
    """The first path: the longest of the curved edges with the darkest interior."""
    lines = curved_lines(canny(grey))
    if not lines:
        return None
    levels = [_interior(grey, line) for line in lines]
    limit = min(levels) + _SAME_LEVEL
    return max((line for line, level in zip(lines, levels, strict=True) if level <= limit), key=len)


def around_dark_spot(grey: Pixels) -> Line | None:
    """The second path: the curved edges that rays from a coarse position hit."""
    top, left = (int(_MARGIN * side) for side in grey.shape)
    inner = grey[top : grey.shape[0] - top, left : grey.shape[1] - left]
    dark = inner < inner.mean() - _DARK_SPREADS * inner.std()
    if not dark.any():
        return None
    x, y = settle(grey, coarse_position(dark) + np.array([left, top]), _SETTLE_REACH)
    left, top = max(x - _REACH, 0), max(y - _REACH, 0)
    area = grey[top : y + _REACH + 1, left : x + _REACH + 1]
    # The higher threshold lies between the pupil's level and that of its surroundings.
    below = (area <= (2 * int(grey[y, x]) + area.mean()) / 3).astype(np.uint8)
    border = cv2.morphologyEx(below, cv2.MORPH_GRADIENT, np.ones((_BORDER_WIDTH,) * 2, np.uint8))
    lines = curved_lines(np.where(border, canny(area), 0))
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
