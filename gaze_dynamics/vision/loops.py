"""Noticing a camera that plays a short film over and over, forward or to and fro.

In a loop, a picture differs from that of a moment ago, yet is the same as an older one. In life,
no older picture is so much closer. A still driver shows neither, and so is never taken for a loop.
"""

from collections import deque
from math import log, prod

import numpy as np
from numpy.typing import NDArray

from gaze_dynamics.core.compiled import compiled
from gaze_dynamics.core.records.base import Floats
from gaze_dynamics.core.records.image import Pixels
from gaze_dynamics.core.stamps import SECOND
from gaze_dynamics.vision.crop import channels

_WINDOW = 2 * SECOND
_PATIENCE = SECOND  # a real face can seem to repeat itself for a moment
_CELLS, _SAMPLES = 12, 5  # along the area's side, and along a cell's
_SPAN = 1.1  # of the area, in face sizes
_LEVELS_PER_LOG = 500
_KEPT = 512  # frames
_INTERVAL = SECOND // 11
# Ages. A loop of 2 s that is played to and fro repeats most of its pictures within the last.
_MOMENT, _OLD, _OLDEST = SECOND // 11, SECOND // 4, 37 * SECOND // 10
# The distance to the closest old picture, over the distance to that of a moment ago.
_LOOP_STARTS, _LOOP_ENDS = 0.5, 0.7
_NOVEL, _MOST_NOVEL = 1.25, 0.2  # such a ratio, and the share of pictures that may exceed it
_REPEAT = 0.75
_ROUNDING = 200.0  # a squared distance that means nothing
_LEAST_RATIOS = 8
_CUT_LIKENESS = 0.6


class LoopDetector:
    """Watches a fixed area around the face, or else the whole picture. Stamps go forward."""

    def __init__(self) -> None:
        self.cut = False  # the last frame was unlike the one before
        self._cells = np.zeros((_KEPT, _CELLS**2), np.int16)
        self._stamps = np.zeros(_KEPT, np.int64)
        self._ratios: deque[tuple[int, float]] = deque()
        self._area: tuple[float, float, float] | None = None  # left, top and side
        self._count = self._begun = self._in_area = self._lived = 0
        self._looping = False

    def is_looping(self, pixels: Pixels, box: Floats, stamp: int) -> bool:
        """`box` is the face's, or NaN."""
        self._aim(box, stamp)
        area = self._area or (0.0, 0.0, float(max(pixels.shape[:2])))
        row = self._count % _KEPT
        likeness = _sample(channels(pixels), *area, self._cells[row], self._cells[row - 1])
        self.cut = self._count > 0 and likeness < _CUT_LIKENESS
        self._stamps[row], self._count = stamp, self._count + 1
        if self._count == 1:
            self._begun = stamp
        if not self._ratios or stamp - self._ratios[-1][0] >= _INTERVAL:
            self._judge(stamp)
        return self._looping

    def repeats(self, since: int) -> bool:
        """Whether the newest picture is closer to a far older one than to that of `since`."""
        age = int(self._stamps[(self._count - 1) % _KEPT]) - since
        return (
            self._closest(age + _OLD, 2 * _WINDOW - _MOMENT)
            < _REPEAT * self._closest(age, age)
            < np.inf
        )

    def _closest(self, youngest: int, oldest: int) -> float:
        kept, row = min(self._count, _KEPT), (self._count - 1) % _KEPT
        return _least_distance(self._cells[:kept], self._stamps[:kept], row, youngest, oldest)

    def _aim(self, box: Floats, stamp: int) -> None:
        """The area moves only once the face has been away from its middle for a whole loop."""
        left, top, width, height = box.tolist()
        side = _SPAN * max(width, height)
        if not side > 0:
            return
        area = left + (width - side) / 2, top + (height - side) / 2, side
        if self._area and max(abs(a - b) for a, b in zip(area, self._area, strict=True)) < side / 3:
            self._in_area = stamp
        elif self._area is None or stamp - self._in_area > _OLDEST:
            self._area, self._in_area, self._count = area, stamp, 0
            self._ratios.clear()

    def _judge(self, stamp: int) -> None:
        ratios = self._ratios
        old, recent = self._closest(_OLD, _OLDEST), self._closest(_MOMENT, _OLD - 1)
        if old + recent < np.inf:
            ratios.append((stamp, (old + _ROUNDING) / (recent + _ROUNDING)))
        while ratios and stamp - ratios[0][0] > _WINDOW:
            ratios.popleft()
        if stamp - self._begun <= _WINDOW or len(ratios) < _LEAST_RATIOS:
            self._looping, self._lived = False, stamp
            return
        typical = prod([ratio for _, ratio in ratios]) ** (1 / len(ratios))
        if self._looping:
            self._looping, self._lived = typical < _LOOP_ENDS, stamp
        else:
            novel = sum(ratio > _NOVEL for _, ratio in ratios) / len(ratios)
            if typical >= _LOOP_STARTS or novel > _MOST_NOVEL:
                self._lived = stamp
            self._looping = stamp - self._lived > _PATIENCE


def compile_loops() -> None:
    LoopDetector().is_looping(np.zeros((2, 2), np.uint8), np.zeros(4), 0)


@compiled
def _sample(
    image: Pixels,
    left: float,
    top: float,
    side: float,
    cells: NDArray[np.int16],
    before: NDArray[np.int16],
) -> float:
    """Fill `cells` with local contrasts, which light hardly changes. Gives their likeness."""
    height, width, depth = image.shape
    count = _CELLS * _SAMPLES
    levels = np.full((_CELLS, _CELLS), 10.0 * _SAMPLES**2)
    steps = side * np.arange(count) / count
    columns = np.clip((left + steps).astype(np.int64), 0, width - 1)
    for row in range(count):
        line = image[min(max(int(top + steps[row]), 0), height - 1), :, depth // 2]
        for cell in range(_CELLS):
            total = 0
            for k in range(_SAMPLES):
                total += line[columns[cell * _SAMPLES + k]]
            levels[row // _SAMPLES, cell] += total
    product = energy = 1.0
    for row in range(_CELLS):
        for column in range(_CELLS):
            above, beside = levels[abs(row - 1), column], levels[row, abs(column - 1)]
            now = _LEVELS_PER_LOG * log(2 * levels[row, column] / (above + beside))
            then = float(before[row * _CELLS + column])
            cells[row * _CELLS + column] = round(now)
            product, energy = product + now * then, energy + (now * now + then * then) / 2
    return product / energy


@compiled
def _least_distance(
    cells: NDArray[np.int16], stamps: NDArray[np.int64], row: int, youngest: int, oldest: int
) -> float:
    """The least squared distance from one row to those of these ages."""
    least = np.inf
    for other in range(len(cells)):
        if youngest <= stamps[row] - stamps[other] <= oldest:
            distance = 0
            for k in range(cells.shape[1]):
                step = np.int32(cells[row, k]) - np.int32(cells[other, k])
                distance += int(step * step)
            least = min(least, distance)
    return least
