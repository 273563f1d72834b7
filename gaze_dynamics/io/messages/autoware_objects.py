"""`autoware_perception_msgs/PredictedObjects`, from rclpy or rosbags."""

from math import hypot, nan
from typing import Any

import numpy as np

from gaze_dynamics.core.errors import InputError
from gaze_dynamics.core.records import Objects
from gaze_dynamics.core.records.base import Floats
from gaze_dynamics.core.records.surroundings import Body
from gaze_dynamics.io.messages.convert import stamp_of
from gaze_dynamics.io.messages.transforms import pose_matrix

MAX_OBJECTS = 2000
MAX_CORNERS = 100_000  # of all polygons together
MAX_SIZE_M = 1000.0
MAX_SPEED = 200.0  # m/s
_BOUNDING_BOX, _CYLINDER, _POLYGON = range(3)
_PASSABLE = (10, 11)  # OVER_DRIVABLE and UNDER_DRIVABLE
_SQUARE = np.array(((1, 1), (-1, 1), (-1, -1), (1, -1))) / 2
_TURN = np.linspace(0, 2 * np.pi, 16, endpoint=False)
_CIRCLE = np.column_stack((np.cos(_TURN), np.sin(_TURN))) / 2


def decode_objects(message: Any) -> Objects:
    """Convert the message to a record, in metres and in the message's own frame."""
    if len(message.objects) > MAX_OBJECTS:
        raise InputError(f"{len(message.objects)} objects; the limit is {MAX_OBJECTS}")
    corners = sum(len(item.shape.footprint.points) for item in message.objects)
    if corners > MAX_CORNERS:
        raise InputError(f"the objects have {corners} corners; the limit is {MAX_CORNERS}")
    bodies = tuple(_body(item, f"object {index}") for index, item in enumerate(message.objects))
    stamp = stamp_of(message)
    return Objects(stamp=stamp, tf_stamp=stamp, frame_id=message.header.frame_id, bodies=bodies)


def _body(item: Any, name: str) -> Body:
    pose = item.kinematics.initial_pose_with_covariance.pose
    matrix = pose_matrix(pose.position, pose.orientation, name)
    likeliest = max(item.classification, key=lambda guess: guess.probability, default=None)
    linear = item.kinematics.initial_twist_with_covariance.twist.linear  # in the object's frame
    twist = linear.x, linear.y, linear.z
    given = 0 < hypot(*twist) < MAX_SPEED  # 0 is the field left unset
    return Body(
        outline=_footprint(item.shape, name) @ matrix[:3, :2].T + matrix[:3, 3],
        height=float(item.shape.dimensions.z),
        existence=float(item.existence_probability) or nan,  # 0 is the field left unset
        passable=likeliest is not None and likeliest.label in _PASSABLE,
        velocity=matrix[:3, :3] @ twist if given else np.full(3, nan),
        identity=bytes(item.object_id.uuid),
    )


def _footprint(shape: Any, name: str) -> Floats:
    """The corners in the object's own frame."""
    size, corners = shape.dimensions, shape.footprint.points
    if shape.type not in (_BOUNDING_BOX, _CYLINDER, _POLYGON):
        raise InputError(f"{name} has the unknown shape {shape.type}")
    if not all(0 <= length < MAX_SIZE_M for length in (size.x, size.y, size.z)):
        raise InputError(f"{name} has no valid dimensions")
    if shape.type == _CYLINDER:
        return np.asarray(_CIRCLE * size.x)
    if shape.type == _BOUNDING_BOX or not corners:
        return np.asarray(_SQUARE * (size.x, size.y))
    footprint = np.array([(corner.x, corner.y) for corner in corners], np.float64)
    if not (np.abs(footprint) < MAX_SIZE_M).all():
        raise InputError(f"{name} has no valid footprint")
    return footprint


DECODERS = {"autoware_perception_msgs/msg/PredictedObjects": decode_objects}
