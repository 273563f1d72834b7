"""A car's sensors as the messages of a bag, made without ROS."""

import numpy as np

from gaze_dynamics.core.stamps import nanoseconds
from gaze_dynamics.io.bags.definitions import known_store
from gaze_dynamics.io.messages.convert import MessageMaker

MESSAGES = MessageMaker(lambda kind: known_store(kind).types[kind])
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


def street(wall_x=20.0):
    """Points of a flat road around the LIDAR, and of the back of a van in the own lane."""
    ranges, turns = np.meshgrid(np.geomspace(3, 60, 40), np.radians(np.arange(0, 360, 2)))
    road = np.stack((ranges * np.cos(turns), ranges * np.sin(turns), 0 * ranges), axis=-1)
    across, up = np.meshgrid(np.linspace(-0.9, 0.9, 20), np.linspace(0.3, 1.6, 10))
    van = np.stack((0 * up + wall_x, across, up), axis=-1)
    return np.vstack((road.reshape(-1, 3), van.reshape(-1, 3))) - (0, 0, LIDAR_HEIGHT)


def make(kind, *values):
    package, name = kind.split("/")
    return MESSAGES.lookup(f"{package}/msg/{name}")(*values)


def header(t, frame=""):
    return MESSAGES.header(nanoseconds(t), frame)


def can_frame(t, data, identifier=SPEED_ID):
    padded = np.frombuffer(data.ljust(8, b"\0"), np.uint8)
    return make("can_msgs/Frame", header(t), identifier, False, False, False, len(data), padded)


def cloud(t, points):
    fields = [make("sensor_msgs/PointField", name, 4 * n, 7, 1) for n, name in enumerate("xyz")]
    data = np.frombuffer(points.astype("<f4").tobytes(), np.uint8)
    shape = 1, len(points), fields, False, 12, data.size
    return make("sensor_msgs/PointCloud2", header(t, "lidar"), *shape, data, True)


def lidar_mount(x=0.0, z=LIDAR_HEIGHT):
    place = make("geometry_msgs/Vector3", x, 0.0, z), make("geometry_msgs/Quaternion", 0, 0, 0, 1)
    pose = header(0, "base_link"), "lidar", make("geometry_msgs/Transform", *place)
    return make("tf2_msgs/TFMessage", [make("geometry_msgs/TransformStamped", *pose)])
