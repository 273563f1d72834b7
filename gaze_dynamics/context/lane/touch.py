"""When a tyre will touch a marking, and when it did."""

from math import inf, isnan, nan

from gaze_dynamics.context.lane.camera import Pose
from gaze_dynamics.context.lane.parameters import LaneParameters
from gaze_dynamics.core.records import Side
from gaze_dynamics.core.records.base import Stamp
from gaze_dynamics.core.records.lane import NEVER

_CLEAR_M = 0.1  # a tyre that runs along a marking touches it once
_SIGNS = {Side.LEFT: 1, Side.RIGHT: -1}


class Touch:
    """One touch lasts from a tyre reaching a marking until the whole vehicle is clear of it."""

    def __init__(self, parameters: LaneParameters) -> None:
        self.side = Side.NEITHER
        self.began = NEVER
        self._reached = NEVER
        self._reach = (parameters.vehicle_width_m + parameters.marking_width_m) / 2
        self._min_speed = parameters.min_drift_speed_mps
        self._marking = Side.NEITHER  # which of the present lane's markings is being touched
        self._before: tuple[int, Pose] | None = None

    def update(self, stamp: int, pose: Pose, doubt_m: float) -> None:
        """A touch begins only once it holds with `doubt_m` taken off the offset too."""
        if self.side != Side.NEITHER and self._gap(pose, self._marking) > _CLEAR_M:
            self.side, self.began = Side.NEITHER, NEVER
        nearer = Side.LEFT if pose.offset > 0 else Side.RIGHT
        if self.side == Side.NEITHER and (gap := self._gap(pose, nearer)) <= 0:
            if self._before and (earlier := self._gap(self._before[1], nearer)) > 0:
                elapsed = stamp - self._before[0]
                self._reached = Stamp(stamp + round(elapsed * gap / (earlier - gap)))
            if gap + _SIGNS[nearer] * doubt_m <= 0:
                self.side = self._marking = nearer
                self.began, self._reached = self._reached, NEVER
        self._before = stamp, pose

    def cross(self) -> None:
        """The vehicle's middle has passed the marking, which now bounds the lane's other side."""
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
