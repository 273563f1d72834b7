"""What lies around the vehicle."""

from dataclasses import dataclass
from math import nan
from typing import Any, NamedTuple

from numpy.typing import NDArray

from gaze_dynamics.core.records.base import Choice, Floats, Record, Trait, floats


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


class SurroundingsReason(Choice):
    UNKNOWN = 0
    OBSERVED = 1
    NO_TRANSFORM = 2  # the input's frame cannot be related to the vehicle
    NO_GROUND = 3  # an empty or blocked sweep, or a wrong mount


@dataclass(slots=True, kw_only=True, eq=False)
class Surroundings(Record):
    """Gaps in metres from the nearer bumper: infinite on an open road, and NaN where unseen."""

    lead_gap: float = nan
    lead_closing_speed: float = nan  # positive while the gap shrinks
    left_lane: Occupancy = Occupancy.UNKNOWN  # near enough to matter for a lane change
    right_lane: Occupancy = Occupancy.UNKNOWN
    left_blind_spot: Occupancy = Occupancy.UNKNOWN
    right_blind_spot: Occupancy = Occupancy.UNKNOWN
    gaps: Floats = floats(len(Sector))  # along the road, to each sector's nearest obstacle
    closing_speeds: Floats = floats(len(Sector))
    views: Floats = floats(len(Sector))  # the gap up to which the sensor sees each sector
    reason: SurroundingsReason = SurroundingsReason.UNKNOWN
    detail: str = ""  # the reason in words, when nothing could be observed


@dataclass(slots=True, kw_only=True, eq=False)
class Cloud(Record):
    """A LIDAR sweep in the frame `frame_id`; it travels as `PointCloud2`.

    The coordinates share one shape, and may have any numeric type, byte order and strides.
    """

    traits = Trait.NEWEST_ONLY

    x: NDArray[Any]
    y: NDArray[Any]
    z: NDArray[Any]
    tf_stamp: int = 0  # the stamp as sent, before any offset; 0 asks for the latest transforms


class Body(NamedTuple):
    """One of Autoware's tracked objects, in metres in the frame of its `Objects` record."""

    outline: Floats  # (corners, 3), at half its height
    height: float
    existence: float  # a probability; NaN if not given
    passable: bool  # the vehicle can drive over or under it
    velocity: Floats  # (3,) over the ground, along the frame's axes; NaN if not given
    identity: bytes


@dataclass(slots=True, kw_only=True, eq=False)
class Objects(Record):
    """Autoware's objects, in the frame `frame_id`."""

    traits = Trait.NEWEST_ONLY

    bodies: tuple[Body, ...]
    tf_stamp: int = 0  # as in Cloud


class Link(NamedTuple):
    """The pose of one coordinate frame in its parent frame, in metres, as TF gives it."""

    parent: str
    child: str
    stamp: int  # as sent
    pose: Floats  # 4x4, from the child's coordinates to the parent's


@dataclass(slots=True, kw_only=True, eq=False)
class Transforms(Record):
    """From `/tf`: poses that hold only around their stamps."""

    traits = Trait.BUSY

    links: tuple[Link, ...]


@dataclass(slots=True, kw_only=True, eq=False)
class StaticTransforms(Transforms):
    """From `/tf_static`: poses that hold at any time."""
