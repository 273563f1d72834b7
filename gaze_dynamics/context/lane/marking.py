"""Tells a solid marking from a dashed one, by where along its length there is paint."""

from math import exp, inf
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gaze_dynamics.context.lane.model import BEND, COLUMN, HORIZON, LEFT, RIGHT, LaneModel
from gaze_dynamics.context.lane.paint import Stripes
from gaze_dynamics.context.lane.rhythm import Fit, Rhythm, fit_dashes
from gaze_dynamics.core.records import Marking
from gaze_dynamics.core.records.base import Floats

# Between these, long dashes and a worn solid line look alike.
_DASHED_BELOW, _SOLID_ABOVE = 0.7, 0.8
_HYSTERESIS = 0.03
_FAINT = 0.6  # paint whose stripes have a lower mean weight is too faint to call dashed
_KERB_ABOVE = 0.5  # a line that mostly parts two kinds of ground may be a kerb, and not paint
_SMOOTHING_S = 0.4
_NARROWEST_LANE = 70.0  # columns; about 30 m ahead, beyond which paint fades
_MIN_SPAN = 1.5  # the farthest distance judged, over the nearest
_LEAST_GAP = 1.05  # a gap's far distance over its near distance; a shorter gap is only wear
_DASH_MEMORY_S = 1.5
_MIN_REACH = 3.0  # times the nearest paint's distance, so that one dash is not a solid line
_LANE_AT_1_M = 2000.0  # columns, for a lane of 3.6 m and a field of view of 60 degrees


class Paint(NamedTuple):
    """How much of a marking is painted, which tells a solid marking from a dashed one."""

    share: float  # of the marking's length
    worth: float  # the mean weight of its stripes
    border: float  # the share of its stripes that have different ground on their two sides
    # Paint with a gap at each end; one gap alone may be a hidden part of a solid line.
    has_dash: bool
    fit: Fit | None  # None if it is nearly all paint, or shows too little


def measure_paint(lane: LaneModel, stripes: Stripes, columns: int) -> list[Paint | None]:
    """Measure the left and the right marking. Each is None if too little of it is in view."""
    along = lane.along_road(stripes)
    markings = [lane.on_marking(along, side) for side in (LEFT, RIGHT)]
    paint = along.y[markings[LEFT] | markings[RIGHT]]
    if not len(paint):
        return [None, None]
    # Below the nearest paint there may be a bonnet, and above the farthest a vehicle.
    horizon = lane.state[HORIZON]
    farthest = min(paint.min(), horizon + (paint.max() - horizon) / _MIN_REACH)
    farthest = np.ceil(max(farthest, horizon + _NARROWEST_LANE / lane.width))
    rows = np.arange(farthest, paint.max() + 1)
    measured: list[Paint | None] = []
    for side in (LEFT, RIGHT):
        depth, strokes = rows - horizon, markings[side]
        column = lane.state[COLUMN] + lane.state[side] * depth + lane.state[BEND] / depth
        in_view = (column > 0.03 * columns) & (column < 0.97 * columns)
        depth = depth[in_view]
        if not (strokes.any() and len(depth) and depth[-1] >= _MIN_SPAN * depth[0]):
            measured.append(None)
            continue
        found = (stripes.y[lane.on_marking(stripes, side)] - farthest).astype(np.intp)
        painted = np.bincount(found[found >= 0], minlength=len(rows))[: len(rows)][in_view] > 0
        # The road length per row goes with 1 / depth**2. A smaller power trusts far rows less.
        weight = depth**-1.5
        share, fit = float(weight[painted].sum() / weight.sum()), None
        if share < _SOLID_ABOVE:
            fit = fit_dashes(_LANE_AT_1_M / (lane.width * depth), painted)
        has_dash = bool(fit) and _has_dash(depth, painted, along.y[strokes] - horizon)
        worth, border = float(along.worth[strokes].mean()), float(along.is_border[strokes].mean())
        measured.append(Paint(share, worth, border, has_dash, fit))
    return measured


def _has_dash(depth: Floats, painted: NDArray[np.bool_], strokes: Floats) -> bool:
    """Whether any of the depths of its `strokes` lies between two gaps."""
    bounds = np.concatenate(([depth[0] - 1], depth[painted], [depth[-1] + 1]))
    gaps = bounds[1:][bounds[1:] - 1 > _LEAST_GAP * bounds[:-1]]
    return bool(len(gaps) > 1 and ((strokes >= gaps[0]) & (strokes < gaps[-1])).any())


class MarkingHistory:
    """One marking: when it was last seen, and its type over the last moments."""

    def __init__(self, unseen_s: float = 0.0) -> None:
        self.unseen_s = unseen_s
        self.kind = Marking.UNKNOWN
        self._share = self._worth = self._border = 0.0
        self._weight = self._unmeasured_s = 0.0
        self._since_dash_s = inf
        self._rhythm = Rhythm()

    @property
    def is_broken(self) -> bool:
        """Whether it has been seen to have as much gap as a dashed line, regular or not."""
        return self._weight > 0 and self._share < _DASHED_BELOW

    def see(self, paint: Paint | None) -> None:
        """Note that the marking is in view, with its paint if that was measured."""
        self._unmeasured_s += self.unseen_s
        self.unseen_s = 0.0
        if paint is None:
            return
        elapsed_s, self._unmeasured_s = self._unmeasured_s, 0.0
        self._weight = self._weight * exp(-elapsed_s / _SMOOTHING_S) + 1
        self._share += (paint.share - self._share) / self._weight
        self._worth += (paint.worth - self._worth) / self._weight
        self._border += (paint.border - self._border) / self._weight
        self._since_dash_s = 0.0 if paint.has_dash else self._since_dash_s + elapsed_s
        if paint.fit:
            self._rhythm.see(paint.fit, elapsed_s)
        lean = {Marking.SOLID: _HYSTERESIS, Marking.DASHED: -_HYSTERESIS}.get(self.kind, 0.0)
        if self._border > _KERB_ABOVE:
            self.kind = Marking.UNKNOWN
        elif self._share + lean > _SOLID_ABOVE:
            self.kind = Marking.SOLID
            self._rhythm.interrupt()
        # Faint paint shows false gaps, so it is never called dashed.
        elif self._share + lean < _DASHED_BELOW and self._worth - lean > _FAINT:
            dashed = self._rhythm.is_regular and self._since_dash_s < _DASH_MEMORY_S
            self.kind = Marking.DASHED if dashed else Marking.UNKNOWN
        else:
            self.kind = Marking.UNKNOWN
