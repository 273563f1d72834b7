"""Small grey copies of a face or of the whole cabin, to compare with later images."""

from itertools import product
from math import dist, sqrt
from typing import NamedTuple

import cv2
import numpy as np

from gaze_dynamics.core.records.base import Floats
from gaze_dynamics.core.records.image import Pixels
from gaze_dynamics.vision.face.crop import Crop, warp
from gaze_dynamics.vision.face.seat import Place

_CELLS = 24  # along a patch's side
_INNER = 0.75  # of a face's size, which leaves out the background
_SCENE_CELLS, _SCENE_BLOCKS = 48, 6
_OVERSAMPLING = 3
_BORDER = 4  # cells that the filters need on each side
_BLACK = 10.0  # grey levels, added so that the logarithm does not blow up the noise
_MIN_CONTRAST, _TEXTURED = 0.002, 0.02  # spreads of the logarithm


class Match(NamedTuple):
    likeness: float  # the correlation, at most 1
    place: Place
    shift: float  # from the patch's own place, in face sizes
    cells: Floats


class Patch:
    """How a face looked once."""

    def __init__(self, pixels: Pixels, place: Place) -> None:
        self.place = place
        self.cells = _face_detail(pixels, place, _CELLS)

    @property
    def contrast(self) -> float:
        return _moments(self.cells)[1]

    def find(self, pixels: Pixels, near: Place, reach: float) -> Match:
        """The best match within `reach` face sizes of a place. A blank area matches nothing."""
        size, steps = self.place.size, round(reach / _INNER * _CELLS)
        area = _face_detail(pixels, Place(near.x, near.y, size), _CELLS + 2 * steps)
        scores = np.asarray(cv2.matchTemplate(area, self.cells, cv2.TM_CCOEFF_NORMED), np.float32)
        row, column = divmod(int(scores.argmax()), scores.shape[1])
        cell = _INNER * size / _CELLS
        x = near.x + cell * (_summit(scores[row], column) - steps)
        y = near.y + cell * (_summit(scores[:, column], row) - steps)
        place = Place(x, y, size)
        cells = _face_detail(pixels, place, _CELLS)
        shift = dist(place[:2], self.place[:2]) / size
        return Match(correlation(cells, self.cells), place, shift, cells)


class Scene:
    """How the cabin looked once, apart from the driver."""

    def __init__(self, pixels: Pixels, driver: Place | None = None) -> None:
        height, width = pixels.shape[:2]
        fine = _OVERSAMPLING * _SCENE_CELLS
        to_image = np.array(((width / fine, 0, 0), (0, height / fine, 0)))
        self.cells = _detail(pixels, to_image, _SCENE_CELLS)
        middles = (np.arange(_SCENE_BLOCKS) + 0.5) * width / _SCENE_BLOCKS
        beside = [driver is None or abs(x - driver.x) > driver.size for x in middles]
        self._beside_driver = beside * _SCENE_BLOCKS

    def is_other_than(self, later: "Scene") -> bool:
        """Whether the camera now shows something else. Darkness or a cover proves nothing."""
        pairs = zip(
            blocks(self.cells, _SCENE_BLOCKS), blocks(later.cells, _SCENE_BLOCKS), strict=True
        )
        same = [
            correlation(then, now) > 0.7
            for (then, now), beside in zip(pairs, self._beside_driver, strict=True)
            if beside and min(then.std(), now.std()) > _TEXTURED
        ]
        return len(same) >= 8 and sum(same) <= 0.1 * len(same)


def correlation(a: Floats, b: Floats) -> float:
    (mean_a, spread_a), (mean_b, spread_b) = _moments(a), _moments(b)
    if min(spread_a, spread_b) < _MIN_CONTRAST:
        return 0.0
    return (float(np.vdot(a, b)) / a.size - mean_a * mean_b) / (spread_a * spread_b)


def blocks(cells: Floats, count: int) -> list[Floats]:
    """`count` by `count` squares, row by row."""
    side = len(cells) // count
    starts = range(0, len(cells), side)
    return [cells[y : y + side, x : x + side] for y, x in product(starts, starts)]


def _moments(cells: Floats) -> tuple[float, float]:
    mean = float(cells.sum()) / cells.size
    return mean, sqrt(max(float(np.vdot(cells, cells)) / cells.size - mean**2, 0.0))


def _face_detail(pixels: Pixels, place: Place, count: int) -> Floats:
    padded = count + 2 * _BORDER
    crop = Crop(place.x, place.y, _INNER * place.size * padded / _CELLS)
    cells = _detail(pixels, crop.to_image(_OVERSAMPLING * padded), padded)
    return cells[_BORDER:-_BORDER, _BORDER:-_BORDER]


def _detail(pixels: Pixels, to_image: Floats, count: int) -> Floats:
    """A band-pass of the brightness's logarithm, which the lighting hardly changes."""
    fine = _OVERSAMPLING * count
    sampled = warp(pixels, to_image, (fine, fine), cv2.BORDER_REPLICATE)
    grey = cv2.cvtColor(sampled, cv2.COLOR_BGR2GRAY) if sampled.ndim == 3 else sampled
    small = cv2.resize(grey.astype(np.float32), (count, count), interpolation=cv2.INTER_AREA)
    level = np.log(small + np.float32(_BLACK))
    return np.asarray(cv2.GaussianBlur(level, (3, 3), 0) - cv2.GaussianBlur(level, (9, 9), 3))


def _summit(scores: Floats, best: int) -> float:
    """Where a parabola through the best score and its two neighbours peaks."""
    if not 0 < best < len(scores) - 1:
        return best
    before, top, after = scores[best - 1 : best + 2].tolist()
    return best + float((after - before) / (2 * (2 * top - before - after) or 1.0))
