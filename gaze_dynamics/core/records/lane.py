"""The vehicle within its lane."""

from dataclasses import dataclass
from math import nan

from gaze_dynamics.core.records.base import Choice, Record, Stamp

NEVER = Stamp(0)


class Marking(Choice):
    UNKNOWN = 0
    SOLID = 1
    DASHED = 2


class Side(Choice):
    UNKNOWN = 0
    NEITHER = 1
    LEFT = 2
    RIGHT = 3


@dataclass(slots=True, kw_only=True, eq=False)
class LaneState(Record):
    """The vehicle's pose in its lane, at the middle of the front axle; unknown without a lane."""

    offset: float = nan  # of the vehicle from the lane's middle, positive to the left
    heading: float = nan  # against the lane, positive to the left
    lateral_speed: float = nan  # positive to the left
    width: float = nan
    curvature: float = nan  # positive in a left bend
    left_marking: Marking = Marking.UNKNOWN
    right_marking: Marking = Marking.UNKNOWN
    drift: Side = Side.UNKNOWN
    time_to_crossing: float = nan  # until a tyre touches the marking; infinite with no drift
    touching: Side = Side.UNKNOWN  # keeps its side until the vehicle is clear of that marking
    touched_at: Stamp = NEVER  # when the current touch began: SyncF in Martin et al.
