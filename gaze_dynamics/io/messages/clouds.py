"""`sensor_msgs/PointCloud2` of any field layout, from rclpy or rosbags."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from gaze_dynamics.core.errors import InputError
from gaze_dynamics.core.records import Cloud
from gaze_dynamics.io.messages.convert import stamp_of

MAX_POINTS = 4_000_000  # a 128-beam sweep with two returns has about 500,000
_DATATYPES = dict(enumerate(("i1", "u1", "i2", "u2", "i4", "u4", "f4", "f8"), 1))  # PointField's


def decode_cloud(message: Any) -> Cloud:
    """The coordinates are views of the message's data, shaped (height, width)."""
    points = int(message.height) * int(message.width)
    if points > MAX_POINTS:
        raise InputError(f"the cloud has {points} points; the limit is {MAX_POINTS}")
    x, y, z = (_coordinate(message, name) if points else np.empty(0) for name in "xyz")
    stamp = stamp_of(message)
    return Cloud(stamp=stamp, tf_stamp=stamp, frame_id=message.header.frame_id, x=x, y=y, z=z)


def _coordinate(message: Any, name: str) -> NDArray[Any]:
    field = next((field for field in message.fields if field.name == name), None)
    if field is None:
        raise InputError(f"the cloud has no field {name}")
    if field.datatype not in _DATATYPES:
        raise InputError(f"the cloud's field {name} has the unknown datatype {field.datatype}")
    dtype = np.dtype((">" if message.is_bigendian else "<") + _DATATYPES[field.datatype])
    height, width, point_step = int(message.height), int(message.width), int(message.point_step)
    if int(field.offset) + dtype.itemsize > point_step:
        raise InputError(f"the cloud's field {name} does not fit in {point_step} bytes a point")
    row_bytes = width * point_step
    row_step = int(message.row_step) if height > 1 else row_bytes  # one row needs no step
    if row_step < row_bytes:
        raise InputError(f"the cloud's row_step is {row_step}, but a row needs {row_bytes} bytes")
    data = np.frombuffer(message.data, np.uint8)
    needed = (height - 1) * row_step + row_bytes
    if data.size < needed:
        raise InputError(f"the cloud has {data.size} bytes, but its points need {needed}")
    return np.ndarray((height, width), dtype, data, int(field.offset), (row_step, point_step))


DECODERS = {"sensor_msgs/msg/PointCloud2": decode_cloud}
