"""Synthetic CAN frames, LIDAR sweeps and transforms, as the messages that drivers publish."""

import numpy as np
from geometry_msgs.msg import TransformStamped
from sensor_msgs.msg import PointCloud2, PointField

from gaze_dynamics.nodes.publishers import MESSAGES
from support.interfaces import messages_of

SPEED_ID = 0x100
LIDAR_HEIGHT = 1.8
_DBC = f"""VERSION ""
BU_: CAR
BO_ {SPEED_ID} MOTION: 8 CAR
 SG_ SPEED : 0|16@1+ (0.01,0) [0|100] "m/s" CAR
"""


def can_settings(folder):
    """The `can` block for a car that sends only its speed."""
    (folder / "car.dbc").write_text(_DBC)
    (folder / "signals.yaml").write_text(
        "speed: {signals: [MOTION.SPEED], unit: m/s, timeout_s: 0.5}"
    )
    return {"dbc": str(folder / "car.dbc"), "vehicle": str(folder / "signals.yaml")}


def speed_bytes(speed):
    return round(speed * 100).to_bytes(8, "little")


def speed_frame(stamp, speed, identifier=SPEED_ID):
    data = np.frombuffer(speed_bytes(speed), np.uint8)
    header = MESSAGES.header(stamp, "can")
    return messages_of("can_msgs").Frame(header=header, id=identifier, dlc=8, data=data)


def sweep(stamp, wall_x=20.0):
    """A flat road around the LIDAR, and the back of a van in the own lane."""
    ranges, turns = np.meshgrid(np.geomspace(3, 60, 40), np.radians(np.arange(0, 360, 2)))
    road = np.stack((ranges * np.cos(turns), ranges * np.sin(turns), 0 * ranges), axis=-1)
    across, up = np.meshgrid(np.linspace(-0.9, 0.9, 20), np.linspace(0.3, 1.6, 10))
    van = np.stack((0 * up + wall_x, across, up), axis=-1)
    points = np.vstack((road.reshape(-1, 3), van.reshape(-1, 3))) - (0, 0, LIDAR_HEIGHT)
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
