"""Detects a camera that plays a short clip over and over, forward or back and forth.

In a loop, a frame differs from the one a moment ago, but matches an older one. In live video, no
older frame is that much closer. A motionless driver shows no such contrast, and so is not mistaken
for a loop. If noise hides the match, period.py still finds the loop's period, but needs longer.
What a flashing lamp does to the picture is left out of every distance; see lamp.py.
"""

from collections import deque
from math import log, prod

import numpy as np
from numpy.typing import NDArray

from gaze_dynamics.core.compiled import compiled
from gaze_dynamics.core.records.base import Floats
from gaze_dynamics.core.records.image import Pixels
from gaze_dynamics.core.stamps import SECOND
from gaze_dynamics.vision.face.crop import channels
from gaze_dynamics.vision.face.lamp import Lamp, View
from gaze_dynamics.vision.face.period import CLOSEST, EYES, LAG_STEP, LAGS, PAIRS, PICTURE, Period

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
_ROUNDING = 200.0  # a squared distance this small is only rounding noise
# Moving light, as from trees or a flickering street lamp, repeats itself too. The living face under
# it does not, so its closest old picture stays further away than this.
_SAME_PICTURE = 10_000.0
_LEAST_RATIOS = 8
_CUT_LIKENESS = 0.6


class LoopDetector:
    """Watches a fixed area around the face, or else the whole picture. Stamps go forward."""

    def __init__(self) -> None:
        self.cut = False  # the last frame was unlike the one before
        self._cells = np.zeros((_KEPT, _CELLS**2), np.int16)
        self._eyes = np.zeros((_KEPT, 2))
        self._stamps = np.zeros(_KEPT, np.int64)
        self._period, self._lamp = Period(), Lamp()
        self._lit = np.zeros(_KEPT)  # how much of the lamp's pattern each frame holds
        self._ratios: deque[tuple[int, float]] = deque()
        self._area: tuple[float, float, float] | None = None  # left, top and side
        self._count = self._begun = self._in_area = self._lived = 0
        self._looping = False

    def is_looping(
        self, pixels: Pixels, box: Floats, eyes: tuple[float, float] | None, stamp: int
    ) -> bool:
        """Take the next frame. `box` is the face's, or NaN; `eyes` comes from `life.eye_cues`."""
        self._aim(box, stamp)
        area = self._area or (0.0, 0.0, float(max(pixels.shape[:2])))
        row = self._count % _KEPT
        cells = self._cells[row]
        likeness, light, levels = _sample(channels(pixels), *area, cells, self._cells[row - 1])
        self.cut = self._count > 0 and likeness < _CUT_LIKENESS
        self._eyes[row] = eyes or self._eyes[row - 1]
        self._weigh_lamp(row, View(stamp, light, levels, cells, self._eyes.item(row, 0)))
        self._stamps[row], self._count = stamp, self._count + 1
        if self._count == 1:
            self._begun = stamp
        table = self._period.table(stamp)
        old, recent = _compare(self._cells, self._lit, self._eyes, self._stamps, self._count, table)
        if not self._ratios or stamp - self._ratios[-1][0] >= _INTERVAL:
            self._judge(stamp, old, recent)
        return self._looping or self._period.confirmed

    def may_be_looping(self) -> bool:
        return self._period.is_likely()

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
            self._period, self._lamp, self._lit = Period(), Lamp(), np.zeros(_KEPT)

    def _weigh_lamp(self, row: int, view: View) -> None:
        changed = self._lamp.watch(view)
        pattern = self._lamp.pattern
        if changed:
            self._lit = np.zeros(_KEPT) if pattern is None else self._cells @ pattern
        elif pattern is not None:
            self._lit[row] = view.contrasts @ pattern

    def _judge(self, stamp: int, old: float, recent: float) -> None:
        ratios = self._ratios
        if old + recent < np.inf:
            ratio = (old + _ROUNDING) / (recent + _ROUNDING)
            ratios.append((stamp, ratio if old <= _SAME_PICTURE else max(ratio, 1.0)))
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
    LoopDetector().is_looping(np.zeros((2, 2), np.uint8), np.zeros(4), None, SECOND)


@compiled
def _sample(
    image: Pixels,
    left: float,
    top: float,
    side: float,
    cells: NDArray[np.int16],
    before: NDArray[np.int16],
) -> tuple[float, float, NDArray[np.float64]]:
    """Fill `cells` with local contrasts, which even light hardly changes.

    Gives their likeness to `before`, the sum of the cells' levels, and those levels.
    """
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
    return product / energy, levels.sum(), levels


@compiled
def _compare(
    cells: NDArray[np.int16],
    lit: NDArray[np.float64],
    eyes: NDArray[np.float64],
    stamps: NDArray[np.int64],
    count: int,
    table: NDArray[np.float64],
) -> tuple[float, float]:
    """Add the newest frame's squared distances from the others to `table`.

    Gives the least distance to an old picture, and to one of a moment ago.
    """
    row, old, recent = (count - 1) % _KEPT, np.inf, np.inf
    for back in range(1, min(count, _KEPT)):
        other = (row - back) % _KEPT
        age = stamps[row] - stamps[other]
        lag = (age + LAG_STEP // 2) // LAG_STEP
        if not 0 <= lag < LAGS:
            break
        whole = 0
        for k in range(_CELLS**2):
            step = np.int32(cells[row, k]) - np.int32(cells[other, k])
            whole += int(step * step)
        distance = max(whole - (lit[row] - lit[other]) ** 2, 0.0)
        table[PAIRS, lag] += 1
        table[PICTURE, lag] += distance
        for k in range(2):
            table[EYES, lag] += (eyes[row, k] - eyes[other, k]) ** 2
        if _OLD <= age <= _OLDEST:
            old = min(old, distance)
        elif _MOMENT <= age < _OLD:
            recent = min(recent, distance)
        table[CLOSEST, lag] += old
    return old, recent
