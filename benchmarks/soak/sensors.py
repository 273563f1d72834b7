"""What the soak's sensors send. The face is real; all else is synthetic."""

import struct
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from rclpy.serialization import serialize_message
from sensor_msgs.msg import Image

from gaze_dynamics.core.stamps import SECOND
from gaze_dynamics.io.media.video import VideoReader
from gaze_dynamics.io.models.downloads import demo_clip
from support.eye_images import eye_image
from support.interfaces import messages_of
from support.roads import render
from support.ros import image
from support.sensors import LIDAR_HEIGHT, can_settings, speed_frame, sweep

CAMERAS = "mirror", "pillar"
SYNTHETIC = "synthetic"  # a third camera, without a face node: the soak sends its faces
_STAMP = struct.Struct("<4xiI")  # how every stamped message begins


def stamped(data: bytes, stamp: int) -> bytes:
    return data[:4] + struct.pack("<iI", *divmod(stamp, SECOND)) + data[_STAMP.size :]


def stamp_in(data: bytes) -> int:
    sec, nanosec = _STAMP.unpack_from(data.ljust(_STAMP.size))
    return sec * SECOND + nanosec


def settings(folder: Path, autoware: bool) -> dict[str, Any]:
    camera = {"mount": {"azimuth_deg": 0, "elevation_deg": 0}}
    cabin = {
        "cameras": dict.fromkeys((*CAMERAS, SYNTHETIC), camera),
        "calibration": str(folder / "front.yaml"),
        "road_camera": {},
    }
    if autoware:
        return cabin | {"autoware": {}}
    lidar = {"lidar": {}, "surroundings": {"mount_z_m": LIDAR_HEIGHT}}
    return cabin | lidar | {"can": can_settings(folder), "eye_camera": {}}


def context(autoware: bool) -> dict[str, tuple[int, Callable[[], Any]]]:
    """By topic: how many steps lie between its messages, and a maker of one."""
    road = render()
    sensors: dict[str, tuple[int, Callable[[], Any]]] = {
        "road/image_raw": (10, lambda: image(road, 0))
    }
    if not autoware:
        return sensors | {
            "from_can_bus": (2, lambda: speed_frame(0, 20)),
            "points": (10, lambda: sweep(0)),
            "eye/image_raw": (4, lambda: image(eye_image(size=(192, 144)), 0)),
        }
    reports = messages_of("autoware_vehicle_msgs")

    def objects() -> Any:
        messages = messages_of("autoware_perception_msgs")
        car = messages.PredictedObject()
        car.kinematics.initial_pose_with_covariance.pose.position.x = 30.0
        car.shape.dimensions.x = car.shape.dimensions.y = car.shape.dimensions.z = 2.0
        message = messages.PredictedObjects(objects=[car])
        message.header.frame_id = "base_link"
        return message

    return sensors | {
        "/vehicle/status/velocity_status": (
            2,
            lambda: reports.VelocityReport(longitudinal_velocity=20.0),
        ),
        "/vehicle/status/steering_status": (5, reports.SteeringReport),
        "/vehicle/status/turn_indicators_status": (5, reports.TurnIndicatorsReport),
        "/vehicle/status/control_mode": (5, lambda: reports.ControlModeReport(mode=4)),
        "/perception/object_recognition/objects": (10, objects),
    }


def films() -> Iterator[list[bytes]]:
    """A man who looks ahead, in each of the cameras' formats. A shorter loop would be noticed."""
    with VideoReader(demo_clip()) as clip:
        frames = [cv2.resize(each.pixels, None, fx=2, fy=2) for each in islice(clip, 0, None, 2)]
    for encoding, convert in (
        ("mono8", _grey),
        ("bgr8", lambda bgr: bgr),
        ("mono16", lambda bgr: _grey(bgr).astype("<u2") * 4),
        ("rgb8", lambda bgr: bgr[..., ::-1]),
        ("mono8", lambda bgr: cv2.copyMakeBorder(_grey(bgr), 216, 216, 464, 464, 0)),  # 720p
    ):
        yield [_encoded(convert(frame), encoding) for frame in frames]


def empty_seat() -> list[bytes]:
    noise = np.random.default_rng(0).integers(40, 90, (4, 288, 352), np.uint8)
    return [_encoded(pixels, "mono8") for pixels in noise]


def _grey(bgr: Any) -> Any:
    return cv2.cvtColor(bgr, cv2.COLOR_BGR2GRAY)


def _encoded(pixels: Any, encoding: str) -> bytes:
    height, width = pixels.shape[:2]
    rows = np.ascontiguousarray(pixels).view(np.uint8).reshape(height, -1)
    rows = np.pad(rows, ((0, 0), (0, 8 * (encoding == "rgb8"))))
    message = Image(height=height, width=width, encoding=encoding, step=rows.shape[1])
    message.data.frombytes(rows.tobytes())
    return serialize_message(message)
