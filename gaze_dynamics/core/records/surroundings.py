"""What lies around the vehicle."""

from dataclasses import dataclass
from math import nan

from gaze_dynamics.core.records.base import Choice, Floats, Record, floats


class Occupancy(Choice):
    UNKNOWN = 0
    FREE = 1
    OCCUPIED = 2


class Sector(Choice):
    """A lane, and a stretch of it. Per-sector arrays are indexed by these values."""

    UNKNOWN = 0
    AHEAD = 1
    AHEAD_LEFT = 2
    AHEAD_RIGHT = 3
    BLIND_SPOT_LEFT = 4
    BLIND_SPOT_RIGHT = 5
    BEHIND = 6
    BEHIND_LEFT = 7
    BEHIND_RIGHT = 8


@dataclass(slots=True, kw_only=True, eq=False)
class Surroundings(Record):
    """A gap is infinite on an open road, and NaN where the sensor does not see."""

    lead_gap: float = nan
    lead_closing_speed: float = nan  # positive while the gap shrinks
    left_lane: Occupancy = Occupancy.UNKNOWN  # near enough to matter for a lane change
    right_lane: Occupancy = Occupancy.UNKNOWN
    left_blind_spot: Occupancy = Occupancy.UNKNOWN
    right_blind_spot: Occupancy = Occupancy.UNKNOWN
    gaps: Floats = floats(len(Sector))  # along the road, to each sector's nearest obstacle
    closing_speeds: Floats = floats(len(Sector))


@dataclass(slots=True, kw_only=True, eq=False)
class Cloud(Record):
    """A LIDAR sweep in the sensor's frame; it travels as `PointCloud2`."""

    x: Floats
    y: Floats
    z: Floats


@dataclass(slots=True, kw_only=True, eq=False)
class Objects(Record):
    """Autoware's objects, in the frame `frame_id`."""

    boxes: Floats


@dataclass(slots=True, kw_only=True, eq=False)
class Transforms(Record):
    """From `/tf_static` or `/tf`: each child frame's parent, and its 4x4 pose there."""

    poses: dict[str, tuple[str, Floats]]
