"""Synthetic CAN frames, LIDAR sweeps and transforms, as the messages that drivers publish."""

import numpy as np
from geometry_msgs.msg import TransformStamped
from sensor_msgs.msg import PointCloud2, PointField

from gaze_dynamics.nodes.topics.types import MESSAGES
from support.bags import LIDAR_HEIGHT, SPEED_ID, can_settings, speed_bytes, street
from support.interfaces import messages_of

__all__ = ["LIDAR_HEIGHT", "can_settings"]


def speed_frame(stamp, speed, identifier=SPEED_ID):
    data = np.frombuffer(speed_bytes(speed), np.uint8)
    header = MESSAGES.header(stamp, "can")
    return messages_of("can_msgs").Frame(header=header, id=identifier, dlc=8, data=data)


def sweep(stamp, wall_x=20.0):
    return points_message(stamp, street(wall_x))


def points_message(stamp, points):
    fields = [
        PointField(name=name, offset=4 * index, datatype=PointField.FLOAT32, count=1)
        for index, name in enumerate("xyz")
    ]
    message = PointCloud2(header=MESSAGES.header(stamp, "lidar"), height=1, fields=fields)
    message.width, message.point_step, message.row_step = len(points), 12, 12 * len(points)
    message.data.frombytes(points.astype("<f4").tobytes())
    return message


def transform(parent, child, stamp=0, x=0.0, z=0.0):
    pose = TransformStamped(header=MESSAGES.header(stamp, parent), child_frame_id=child)
    pose.transform.translation.x, pose.transform.translation.z = x, z
    return messages_of("tf2_msgs").TFMessage(transforms=[pose])
