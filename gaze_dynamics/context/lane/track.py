"""Following one lane from frame to frame, and into the next lane."""

from copy import deepcopy

from gaze_dynamics.context.lane.markings import MarkingHistory, measure_paint
from gaze_dynamics.context.lane.model import HORIZON, LaneModel
from gaze_dynamics.context.lane.paint import Stripes
from gaze_dynamics.context.lane.search import find_lines
from gaze_dynamics.core.records import Marking

_GATE, _GATE_PER_S = 2.5, 10.0  # the first gate widens with the time since paint was seen
_ONE_SIDED_S = 5.0  # one line carries a lane this long, if both were seen for half as long
_MISSED_S = 0.2  # after this a marking is looked for elsewhere
_WIDTH_CHANGE = 0.3  # between neighbouring lanes
_MIN_ROWS = 4  # fewer than a search needs, because the marking's place is known
_MIN_LANE_ROWS = 10
_CLUTTER_COST = 0.2
_SAME_HORIZON = 5.0  # rows
_TWO_LANES = 0.65


class LaneTrack:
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
        """Whether what is being followed is two lanes, whose dividing line was hidden at first."""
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
        """Unless it rests on a few chance strokes, which must not steer a coasting lane."""
        rows, clutter = fitted.evidence(stripes)
        if sum(rows) < _MIN_LANE_ROWS + _CLUTTER_COST * clutter:
            return
        self.model = fitted
        paints = measure_paint(self.model, stripes, self._columns)
        for marking, count, paint in zip(self._markings, rows, paints, strict=True):
            if count >= _MIN_ROWS:
                marking.see(paint)
