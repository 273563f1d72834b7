"""Tracks a lane from frame to frame, and detects tyres touching them."""

from copy import copy
from math import inf, isnan, nan

from gaze_dynamics.context.lane.camera import Pose
from gaze_dynamics.context.lane.marking import MarkingHistory, Paint, measure_paint
from gaze_dynamics.context.lane.model import HORIZON, LaneModel
from gaze_dynamics.context.lane.paint import Stripes
from gaze_dynamics.context.lane.parameters import LaneParameters
from gaze_dynamics.context.lane.search import find_lines
from gaze_dynamics.core.records import Marking, Side
from gaze_dynamics.core.records.base import Stamp
from gaze_dynamics.core.records.lane import NEVER

_GATE, _GATE_PER_S = 2.5, 10.0  # the first gate widens with the time since paint was seen
_ONE_SIDED_S = 5.0  # the longest that a lane is tracked on one marking; less for a young track
_MISSED_S = 0.2  # after this a marking is looked for elsewhere
_WIDTH_CHANGE = 0.3  # between neighbouring lanes
_MIN_ROWS = 4  # fewer than a search needs, because the marking's place is known
_MIN_LANE_ROWS = 10
_CLUTTER_COST = 0.2
_MEASURE_INTERVAL_S = 0.09  # a marking's type changes slowly, and measuring it is costly
_SAME_HORIZON = 5.0  # rows
_TWO_LANES = 0.65
_DOUBT_S = 2.0  # longer than a lorry takes to pass the middle of two lanes

_CLEAR_M = 0.1  # hysteresis, so that a tyre which runs along a marking counts as one touch
_SIGNS = {Side.LEFT: 1, Side.RIGHT: -1}


class LaneTrack:
    """One tracked lane: its Kalman filter, and the history of its two markings."""

    def __init__(self, model: LaneModel, stripes: Stripes, columns: int, coast_s: float) -> None:
        self.model = model
        self.age_s = 0.0
        self._measured_s = -inf  # its age when the paint was last measured
        self._doubt_s = 0.0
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

    @property
    def in_doubt(self) -> bool:
        """Whether this may be two lanes, between the unbroken lines at the edges of the road."""
        return self._doubt_s > 0

    def doubt(self, may_be_two_lanes: bool, elapsed_s: float) -> None:
        """Weigh the vehicle's place."""
        if any(marking.is_broken for marking in self._markings):
            self._doubt_s = 0.0
        elif may_be_two_lanes:
            self._doubt_s = _DOUBT_S
        else:
            self._doubt_s -= elapsed_s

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
        fitted = copy(self.model)  # correcting replaces its arrays, so it need not be deep
        fitted.correct(along, (_GATE + _GATE_PER_S * unseen_s, 2.0, 1.0))
        self._accept(fitted, stripes)
        self._both_seen_s += elapsed_s * self.sees_both

    def is_bettered_by(self, found: LaneModel) -> bool:
        """Whether `found` shows that this track spans two lanes, whose divider was hidden."""
        share = found.width / self.model.width
        same_road = abs(found.state[HORIZON] - self.model.state[HORIZON]) < _SAME_HORIZON
        return bool(same_road) and share < _TWO_LANES

    def cross(self, side: int, beyond: float) -> None:
        self.model.cross(side, beyond)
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
        paints: list[Paint | None] = [None, None]
        if self.age_s - self._measured_s >= _MEASURE_INTERVAL_S:
            paints, self._measured_s = measure_paint(fitted, stripes, self._columns), self.age_s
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
