"""Telling a solid marking from a dashed one by how much of its length is painted."""

from math import exp, inf
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gaze_dynamics.context.lane.model import BEND, COLUMN, HORIZON, LEFT, RIGHT, LaneModel
from gaze_dynamics.context.lane.paint import Stripes
from gaze_dynamics.core.records import Marking
from gaze_dynamics.core.records.base import Floats

# Between these, long dashes and a worn solid line look alike.
_DASHED_BELOW, _SOLID_ABOVE = 0.7, 0.8
_HYSTERESIS = 0.03
_FAINT = 0.6  # the stripes' mean worth
_SMOOTHING_S = 0.4
_NARROWEST_LANE = 70.0  # columns; about 30 m ahead, beyond which paint fades
_MIN_SPAN = 1.5  # the farthest distance judged, over the nearest
_LEAST_GAP = 1.05  # its far end's distance over its near end's; a shorter one is wear
_DASH_MEMORY_S = 1.5
_MIN_REACH = 3.0  # times the nearest paint's distance, so that one dash is not a solid line


class Paint(NamedTuple):
    share: float  # of the marking's length
    worth: float  # its stripes' mean
    has_dash: bool  # with a gap at each end; a solid line may have one stretch that does not show


def measure_paint(lane: LaneModel, stripes: Stripes, columns: int) -> list[Paint | None]:
    """For each side; None if too little of it is in view."""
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
    depth = rows - horizon
    measured: list[Paint | None] = []
    for side in (LEFT, RIGHT):
        column = lane.state[COLUMN] + lane.state[side] * depth + lane.state[BEND] / depth
        in_view = (column > 0.03 * columns) & (column < 0.97 * columns)
        painted = np.zeros(len(rows) + 1, bool)
        found = stripes.y[lane.on_marking(stripes, side)] - farthest
        painted[found[(found >= 0) & (found < len(rows))].astype(np.intp)] = True
        # A row's length of road goes with the inverse square; far rows are trusted less than that.
        weight = in_view * depth**-1.5
        enough = in_view.any() and depth[in_view].max() >= _MIN_SPAN * depth[in_view].min()
        if enough and markings[side].any():
            share = (weight * painted[:-1]).sum() / weight.sum()
            strokes = along.where(markings[side])
            has_dash = _has_dash(depth[in_view], painted[:-1][in_view], strokes.y - horizon)
            measured.append(Paint(float(share), float(strokes.worth.mean()), has_dash))
        else:
            measured.append(None)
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
        self._share = self._worth = 0.0
        self._weight = 0.0
        self._since_dash_s = inf

    def see(self, paint: Paint | None) -> None:
        elapsed_s, self.unseen_s = self.unseen_s, 0.0
        if paint is None:
            return
        self._weight = self._weight * exp(-elapsed_s / _SMOOTHING_S) + 1
        self._share += (paint.share - self._share) / self._weight
        self._worth += (paint.worth - self._worth) / self._weight
        self._since_dash_s = 0.0 if paint.has_dash else self._since_dash_s + elapsed_s
        lean = {Marking.SOLID: _HYSTERESIS, Marking.DASHED: -_HYSTERESIS}.get(self.kind, 0.0)
        if self._share + lean > _SOLID_ABOVE:
            self.kind = Marking.SOLID
        # Faint paint has gaps wherever it is fainter still.
        elif self._share + lean < _DASHED_BELOW and self._worth - lean > _FAINT:
            self.kind = Marking.DASHED if self._since_dash_s < _DASH_MEMORY_S else Marking.UNKNOWN
        else:
            self.kind = Marking.UNKNOWN
