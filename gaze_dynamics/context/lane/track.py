"""Tracks a lane from frame to frame, classifies its markings, and detects tyres touching them."""

from copy import deepcopy
from math import exp, inf, isnan, nan
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gaze_dynamics.context.lane.camera import Pose
from gaze_dynamics.context.lane.model import BEND, COLUMN, HORIZON, LEFT, RIGHT, LaneModel
from gaze_dynamics.context.lane.paint import Stripes
from gaze_dynamics.context.lane.parameters import LaneParameters
from gaze_dynamics.context.lane.search import find_lines
from gaze_dynamics.core.records import Marking, Side
from gaze_dynamics.core.records.base import Floats, Stamp
from gaze_dynamics.core.records.lane import NEVER

# Between these, long dashes and a worn solid line look alike.
_DASHED_BELOW, _SOLID_ABOVE = 0.7, 0.8
_HYSTERESIS = 0.03
_FAINT = 0.6  # paint whose stripes have a lower mean weight is too faint to call dashed
_SMOOTHING_S = 0.4
_NARROWEST_LANE = 70.0  # columns; about 30 m ahead, beyond which paint fades
_MIN_SPAN = 1.5  # the farthest distance judged, over the nearest
_LEAST_GAP = 1.05  # a gap's far distance over its near distance; a shorter gap is only wear
_DASH_MEMORY_S = 1.5
_MIN_REACH = 3.0  # times the nearest paint's distance, so that one dash is not a solid line

_GATE, _GATE_PER_S = 2.5, 10.0  # the first gate widens with the time since paint was seen
_ONE_SIDED_S = 5.0  # the longest that a lane is tracked on one marking; less for a young track
_MISSED_S = 0.2  # after this a marking is looked for elsewhere
_WIDTH_CHANGE = 0.3  # between neighbouring lanes
_MIN_ROWS = 4  # fewer than a search needs, because the marking's place is known
_MIN_LANE_ROWS = 10
_CLUTTER_COST = 0.2
_SAME_HORIZON = 5.0  # rows
_TWO_LANES = 0.65

_CLEAR_M = 0.1  # hysteresis, so that a tyre which runs along a marking counts as one touch
_SIGNS = {Side.LEFT: 1, Side.RIGHT: -1}


class Paint(NamedTuple):
    """How much of a marking is painted, which tells a solid marking from a dashed one."""

    share: float  # of the marking's length
    worth: float  # the mean weight of its stripes
    # Paint with a gap at each end; one gap alone may be a hidden part of a solid line.
    has_dash: bool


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
    depth = rows - horizon
    measured: list[Paint | None] = []
    for side in (LEFT, RIGHT):
        column = lane.state[COLUMN] + lane.state[side] * depth + lane.state[BEND] / depth
        in_view = (column > 0.03 * columns) & (column < 0.97 * columns)
        painted = np.zeros(len(rows) + 1, bool)
        found = stripes.y[lane.on_marking(stripes, side)] - farthest
        painted[found[(found >= 0) & (found < len(rows))].astype(np.intp)] = True
        # The road length per row goes with 1 / depth**2. A smaller power trusts far rows less.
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
        # Faint paint shows false gaps, so it is never called dashed.
        elif self._share + lean < _DASHED_BELOW and self._worth - lean > _FAINT:
            self.kind = Marking.DASHED if self._since_dash_s < _DASH_MEMORY_S else Marking.UNKNOWN
        else:
            self.kind = Marking.UNKNOWN


class LaneTrack:
    """One tracked lane: its Kalman filter, and the history of its two markings."""

    def __init__(self, model: LaneModel, stripes: Stripes, columns: int, coast_s: float) -> None:
        self.model = model
        self.age_s = 0.0
        self._both_seen_s = 0.0
        self._columns = columns
        self._coast_s = coast_s
        self._markings = [MarkingHistory(), MarkingHistory()]
        self._accept(model, stripes)

    @property
    def sees_both(self) -> bool:
        return not any(marking.unseen_s for marking in self._markings)

    @property
    def lost(self) -> bool:
        latest, other = sorted(marking.unseen_s for marking in self._markings)
        return latest > self._coast_s or other > min(
            self._coast_s + 2 * self._both_seen_s, _ONE_SIDED_S
        )

    def kind(self, side: int) -> Marking:
        marking = self._markings[side]
        return marking.kind if marking.unseen_s <= self._coast_s else Marking.UNKNOWN

    def follow(self, stripes: Stripes, elapsed_s: float) -> None:
        self.age_s += elapsed_s
        # One marking alone would let the vanishing point slide along it, away from the other.
        self.model.predict(elapsed_s, hold_horizon=not self.sees_both)
        along = self.model.along_road(stripes, slack=1.5)
        for side, marking in enumerate(self._markings):
            if marking.unseen_s >= _MISSED_S and not self._markings[1 - side].unseen_s:
                self._look_for(side, along)
        for marking in self._markings:
            marking.unseen_s += elapsed_s
        unseen_s = min(marking.unseen_s for marking in self._markings)
        fitted = deepcopy(self.model)
        fitted.correct(along, (_GATE + _GATE_PER_S * unseen_s, 2.0, 1.0))
        self._accept(fitted, stripes)
        self._both_seen_s += elapsed_s * self.sees_both

    def is_bettered_by(self, found: LaneModel) -> bool:
        """Whether `found` shows that this track spans two lanes, whose divider was hidden."""
        share = found.width / self.model.width
        same_road = abs(found.state[HORIZON] - self.model.state[HORIZON]) < _SAME_HORIZON
        return bool(same_road) and share < _TWO_LANES

    def cross(self, side: int) -> None:
        self.model.cross(side)
        self._markings.reverse()
        self._markings[side] = MarkingHistory(max(self._markings[1 - side].unseen_s, _MISSED_S))

    def _look_for(self, side: int, along: Stripes) -> None:
        expected, reach = self.model.state[side], _WIDTH_CHANGE * self.model.width
        lines = find_lines(self.model, along)
        near = [(line.rows, line.place) for line in lines if abs(line.place - expected) < reach]
        if near:
            self.model.move(side, max(near)[1])

    def _accept(self, fitted: LaneModel, stripes: Stripes) -> None:
        """Adopt a fit, unless it rests on so few strokes that they may be there by chance."""
        rows, clutter = fitted.evidence(stripes)
        if sum(rows) < _MIN_LANE_ROWS + _CLUTTER_COST * clutter:
            return
        self.model = fitted
        paints = measure_paint(self.model, stripes, self._columns)
        for marking, count, paint in zip(self._markings, rows, paints, strict=True):
            if count >= _MIN_ROWS:
                marking.see(paint)


class Touch:
    """Detects when a tyre touches a marking, and forecasts when one will.

    One touch lasts from a tyre reaching the marking until the whole vehicle is clear of it.
    """

    def __init__(self, parameters: LaneParameters) -> None:
        self.side = Side.NEITHER
        self.began = NEVER
        self._reached = NEVER
        self._reach = (parameters.vehicle_width_m + parameters.marking_width_m) / 2
        self._min_speed = parameters.min_drift_speed_mps
        self._marking = Side.NEITHER  # which of the present lane's markings is being touched
        self._before: tuple[int, Pose] | None = None

    def update(self, stamp: int, pose: Pose, uncertainty_m: float) -> None:
        """Take the next pose. A touch begins only if it also holds with the uncertainty removed."""
        if self.side != Side.NEITHER and self._gap(pose, self._marking) > _CLEAR_M:
            self.side, self.began = Side.NEITHER, NEVER
        nearer = Side.LEFT if pose.offset > 0 else Side.RIGHT
        if self.side == Side.NEITHER and (gap := self._gap(pose, nearer)) <= 0:
            if self._before and (earlier := self._gap(self._before[1], nearer)) > 0:
                elapsed = stamp - self._before[0]
                self._reached = Stamp(stamp + round(elapsed * gap / (earlier - gap)))
            if gap + _SIGNS[nearer] * uncertainty_m <= 0:
                self.side = self._marking = nearer
                self.began, self._reached = self._reached, NEVER
        self._before = stamp, pose

    def cross(self) -> None:
        """Note that the vehicle's middle has passed the marking, which is now on the other side."""
        self._marking = Side.RIGHT if self._marking == Side.LEFT else Side.LEFT

    def forecast(self, pose: Pose) -> tuple[Side, float]:
        """The side of the drift, and the seconds to that side's marking at the present speed."""
        if isnan(pose.lateral_speed):
            return Side.UNKNOWN, nan
        if abs(pose.lateral_speed) < self._min_speed:
            return Side.NEITHER, inf
        side = Side.LEFT if pose.lateral_speed > 0 else Side.RIGHT
        return side, max(self._gap(pose, side), 0.0) / abs(pose.lateral_speed)

    def _gap(self, pose: Pose, side: Side) -> float:
        return pose.width / 2 - _SIGNS[side] * pose.offset - self._reach
