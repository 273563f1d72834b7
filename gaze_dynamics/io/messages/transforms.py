"""`tf2_msgs/TFMessage` and poses, from rclpy or rosbags."""

from math import hypot, isfinite
from typing import Any

import numpy as np

from gaze_dynamics.core.errors import InputError
from gaze_dynamics.core.records import StaticTransforms, Transforms
from gaze_dynamics.core.records.base import Floats
from gaze_dynamics.core.records.surroundings import Link
from gaze_dynamics.io.messages.convert import stamp_of

MAX_LINKS = 1000
MAX_DISTANCE_M = 1e8  # above any map or Earth-centred coordinate


def decode_transforms(message: Any) -> Transforms | None:
    return _decode(message, Transforms)


def decode_static_transforms(message: Any) -> Transforms | None:
    return _decode(message, StaticTransforms)


def pose_matrix(position: Any, orientation: Any, owner: str) -> Floats:
    """The 4x4 matrix of a point and a quaternion. `owner` names it in an error."""
    parts = orientation.x, orientation.y, orientation.z, orientation.w
    norm = hypot(*parts)
    if not (isfinite(norm) and norm > 1e-6):
        raise InputError(f"{owner} has no valid orientation")
    if not hypot(position.x, position.y, position.z) < MAX_DISTANCE_M:
        raise InputError(f"{owner} has no valid position")
    x, y, z, w = (part / norm for part in parts)
    return np.array(
        (
            (1 - 2 * (y * y + z * z), 2 * (x * y - z * w), 2 * (x * z + y * w), position.x),
            (2 * (x * y + z * w), 1 - 2 * (x * x + z * z), 2 * (y * z - x * w), position.y),
            (2 * (x * z - y * w), 2 * (y * z + x * w), 1 - 2 * (x * x + y * y), position.z),
            (0.0, 0.0, 0.0, 1.0),
        )
    )


def _decode(message: Any, record: type[Transforms]) -> Transforms | None:
    if len(message.transforms) > MAX_LINKS:
        raise InputError(f"{len(message.transforms)} transforms; the limit is {MAX_LINKS}")
    links, faults = [], []
    for stamped in message.transforms:
        try:
            links.append(_link(stamped))
        except InputError as fault:  # as in tf2, a bad transform affects only its own frame
            faults.append(fault)
    if faults and not links:
        raise faults[0]
    return record(stamp=max(link.stamp for link in links), links=tuple(links)) if links else None


def _link(stamped: Any) -> Link:
    child, transform = stamped.child_frame_id, stamped.transform
    pose = pose_matrix(transform.translation, transform.rotation, f"the frame {child[:80]!r}")
    return Link(stamped.header.frame_id, child, stamp_of(stamped), pose)


_TYPES = ("tf2_msgs/msg/TFMessage", "tf/msg/tfMessage")  # the second is in ROS 1 bags
DECODERS = dict.fromkeys(_TYPES, decode_transforms)
STATIC_DECODERS = dict.fromkeys(_TYPES, decode_static_transforms)
