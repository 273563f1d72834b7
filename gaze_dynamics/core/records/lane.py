"""The vehicle within its lane."""

from dataclasses import dataclass
from math import nan

from gaze_dynamics.core.records.base import Choice, Record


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
    """Everything is unknown when no lane is seen."""

    offset: float = nan  # of the vehicle from the lane's middle, positive to the left
    heading: float = nan  # against the lane, positive to the left
    lateral_speed: float = nan  # positive to the left
    width: float = nan
    left_marking: Marking = Marking.UNKNOWN
    right_marking: Marking = Marking.UNKNOWN
    drift: Side = Side.UNKNOWN
    time_to_crossing: float = nan  # until a tyre touches the marking; infinite with no drift
    touching: Side = Side.UNKNOWN  # its first frame is the paper's SyncF
