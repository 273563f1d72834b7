"""Synthetic LIDAR sweeps, cast ray by ray, and the foreign messages that describe a scene."""

from functools import cache
from math import cos, radians, sin
from types import SimpleNamespace as Message

import numpy as np

from gaze_dynamics.context.surroundings.parameters import SurroundingsParameters
from gaze_dynamics.core.records import Cloud
from gaze_dynamics.core.stamps import SECOND

CAR = SurroundingsParameters(mount_x_m=1.0, mount_z_m=1.8)
SENSOR = np.array((1.0, 0.0, 1.8))
BEAMS = {16: (-15, 15), 32: (-30.67, 10.67), 64: (-24.8, 2)}  # degrees of elevation
LEFT, RIGHT = CAR.lane_width_m, -CAR.lane_width_m


def level(x, y):
    return 0 * x


def box(back, front, y=0.0, width=1.8, bottom=0.25, top=1.5):
    return (back, y - width / 2, bottom), (front, y + width / 2, top)


def ahead(gap, y=0.0, **size):
    return box(CAR.front_m + gap, CAR.front_m + gap + 4.5, y, **size)


def behind(gap, y=0.0, **size):
    return box(-CAR.rear_m - gap - 4.5, -CAR.rear_m - gap, y, **size)


@cache
def _rays_and_road(beams, road):
    up, around = np.meshgrid(
        np.radians(np.linspace(*BEAMS[beams], beams)), np.radians(np.arange(0.1, 360, 0.4))
    )
    rays = np.stack((np.cos(up) * np.cos(around), np.cos(up) * np.sin(around), np.sin(up)), -1)
    rays = rays.reshape(-1, 3)
    near, far = np.zeros(len(rays)), np.full(len(rays), 100.0)

    def underground(distance):
        x, y, z = (SENSOR + rays * distance[:, None]).T
        return z < road(x, y)

    for distance in range(100, 0, -2):
        far[underground(near + distance)] = distance
    hit, near = underground(far), far - 2
    for _ in range(10):
        middle = (near + far) / 2
        below = underground(middle)
        near, far = np.where(below, near, middle), np.where(below, middle, far)
    return rays, np.where(hit, far, np.nan)


def scan(*boxes, road=level, beams=64, seed=0, dark=()):
    """Returns (n, 3) in the sensor's frame, with 2 cm of noise.

    They are NaN where a ray hit nothing, or one of the `dark` boxes.
    """
    rays, distance = _rays_and_road(beams, road)
    lost = np.zeros(len(rays), bool)
    for index, corners in enumerate(np.array((*boxes, *dark)).reshape(-1, 2, 3)):
        corners[:, 2] += road(*corners.mean(axis=0)[:2])
        crossings = (corners[:, None] - SENSOR) / rays
        enters, leaves = crossings.min(axis=0).max(axis=1), crossings.max(axis=0).min(axis=1)
        hit = (enters > 0) & (enters < leaves) & ~(distance < enters)
        distance, lost = np.where(hit, enters, distance), np.where(hit, index >= len(boxes), lost)
    distance = np.where(lost, np.nan, distance)
    return rays * (distance + np.random.default_rng(seed).normal(0, 0.02, len(rays)))[:, None]


def cloud(points, t=1.0, frame_id="lidar"):
    x, y, z = np.asarray(points).reshape(-1, 3).T
    stamp = round(t * SECOND)
    return Cloud(stamp=stamp, tf_stamp=stamp, frame_id=frame_id, x=x, y=y, z=z)


def header(t, frame_id):
    sec, nanosec = divmod(round(t * SECOND), SECOND)
    return Message(stamp=Message(sec=sec, nanosec=nanosec), frame_id=frame_id)


def vector(x=0.0, y=0.0, z=0.0):
    return Message(x=x, y=y, z=z)


def turn(yaw_deg):
    return Message(x=0.0, y=0.0, z=sin(radians(yaw_deg) / 2), w=cos(radians(yaw_deg) / 2))


def tf(parent, child, x=0.0, y=0.0, z=0.0, yaw_deg=0.0, t=0.0):
    """A TFMessage with one transform."""
    transform = Message(translation=vector(x, y, z), rotation=turn(yaw_deg))
    stamped = Message(header=header(t, parent), child_frame_id=child, transform=transform)
    return Message(transforms=[stamped])


def thing(x, y, z=0.75, yaw_deg=0.0, size=(4.0, 2.0, 1.5), shape=0, corners=(), **fields):
    """A PredictedObject; `labels` maps classes to probabilities."""
    pose = Message(position=vector(x, y, z), orientation=turn(yaw_deg))
    footprint = Message(points=[vector(*corner) for corner in corners])
    twist = Message(linear=vector(fields.get("speed", 0.0)))
    labels = fields.get("labels", {1: 1.0})
    return Message(
        existence_probability=fields.get("existence", 0.9),
        classification=[Message(label=label, probability=p) for label, p in labels.items()],
        object_id=Message(uuid=np.full(16, fields.get("identity", 0), np.uint8)),
        kinematics=Message(
            initial_pose_with_covariance=Message(pose=pose),
            initial_twist_with_covariance=Message(twist=twist),
        ),
        shape=Message(type=shape, footprint=footprint, dimensions=vector(*size)),
    )


def things(*objects, t=1.0, frame_id="base_link"):
    return Message(header=header(t, frame_id), objects=list(objects))
