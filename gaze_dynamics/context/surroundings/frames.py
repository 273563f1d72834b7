"""The tree of coordinate frames that `/tf_static` and `/tf` describe."""

from bisect import bisect_left
from collections import deque
from math import atan2
from operator import attrgetter

import numpy as np

from gaze_dynamics.core.errors import InputError
from gaze_dynamics.core.geometry import rotation
from gaze_dynamics.core.records import Cloud, StaticTransforms, Transforms
from gaze_dynamics.core.records.base import Floats
from gaze_dynamics.core.records.surroundings import Link
from gaze_dynamics.core.stamps import JUMP, SECOND, nanoseconds

MAX_FRAMES = 1000  # of each kind
_HISTORY = 256  # poses kept per moving frame, since objects arrive later than their poses
_SAME_MOMENT = SECOND // 50
_LEVER = 25  # extrapolating over more spacings than this would mostly amplify noise

_BACKWARD_FRAMES = "os_lidar", "os1_lidar", "laser_data_frame"  # as Ouster's drivers name them
_UPRIGHT = 0.9


class UnrelatedFrames(Exception):
    """Two frames cannot be related. The message says which link is missing or stale."""


class FrameTree:
    """A small tf buffer: the static links, and a short history of each moving link."""

    def __init__(self, timeout_s: float) -> None:
        self._timeout = nanoseconds(timeout_s)
        self._fixed: dict[str, Link] = {}
        self._moving: dict[str, deque[Link]] = {}

    def add(self, transforms: Transforms) -> None:
        for link in transforms.links:
            link = link._replace(parent=_name(link.parent), child=_name(link.child))
            if isinstance(transforms, StaticTransforms):
                self._add_fixed(link)
            else:
                self._add_moving(link)

    def pose(self, frame: str, base: str, stamp: int) -> Floats:
        """The 4x4 matrix from `frame` to `base` at `stamp`, or at the latest poses if that is 0."""
        rising, falling = self._ancestry(_name(frame)), self._ancestry(_name(base))
        shared = next((name for name in rising if name in falling), None)
        if shared is None:
            raise UnrelatedFrames(f"no transform from {frame[:80]!r} to {base!r}")
        up = self._chain(rising[: rising.index(shared)], stamp)
        down = self._chain(falling[: falling.index(shared)], stamp)
        return np.asarray(np.linalg.inv(down) @ up)

    def root(self, frame: str) -> str:
        return self._ancestry(_name(frame))[-1]

    def moves(self, frame: str, base: str) -> bool:
        """Whether the chain between the two has a link from `/tf`."""
        chain = set(self._ancestry(_name(frame))) ^ set(self._ancestry(_name(base)))
        return not chain.isdisjoint(self._moving)

    def _add_fixed(self, link: Link) -> None:
        if link.child not in self._fixed and len(self._fixed) >= MAX_FRAMES:
            raise InputError(f"more than {MAX_FRAMES} static frames")
        self._fixed[link.child] = link
        self._moving.pop(link.child, None)

    def _add_moving(self, link: Link) -> None:
        history = self._moving.pop(link.child, None) or deque(maxlen=_HISTORY)
        if history and (link.parent != history[-1].parent or link.stamp < history[-1].stamp - JUMP):
            history.clear()
        if history and link.stamp == history[-1].stamp:
            history.pop()
        if not history or link.stamp > history[-1].stamp:
            history.append(link)
        self._moving[link.child] = history
        self._fixed.pop(link.child, None)
        if len(self._moving) > MAX_FRAMES:
            del self._moving[next(iter(self._moving))]  # the one silent for longest

    def _ancestry(self, frame: str) -> list[str]:
        """The frame, its parent and so on, up to the root or until a loop closes."""
        names: dict[str, None] = {}
        while frame not in names:
            names[frame] = None
            if frame in self._fixed:
                frame = self._fixed[frame].parent
            elif frame in self._moving:
                frame = self._moving[frame][-1].parent
        return list(names)

    def _chain(self, children: list[str], stamp: int) -> Floats:
        pose: Floats = np.eye(4)
        for child in children:
            fixed = self._fixed.get(child)
            pose = (fixed.pose if fixed else self._pose_at(self._moving[child], stamp)) @ pose
        return pose

    def _pose_at(self, history: deque[Link], stamp: int) -> Floats:
        """Interpolate between the poses around `stamp`, or extrapolate from the nearest two."""
        if not stamp:
            return history[-1].pose
        index = min(max(bisect_left(history, stamp, key=attrgetter("stamp")), 1), len(history) - 1)
        before, after = history[max(index - 1, 0)], history[index]
        nearest = min(before, after, key=lambda link: abs(link.stamp - stamp))
        distance, spacing = abs(nearest.stamp - stamp), after.stamp - before.stamp
        if distance <= min(self._timeout, _LEVER * spacing) and 0 < spacing <= 2 * self._timeout:
            pose = before.pose + (after.pose - before.pose) * ((stamp - before.stamp) / spacing)
            left, _, right = np.linalg.svd(pose[:3, :3])
            pose[:3, :3] = left @ right
            return pose
        if distance <= _SAME_MOMENT:
            return nearest.pose
        raise UnrelatedFrames(f"no recent pose of {after.child[:80]!r} in {after.parent[:80]!r}")


def _name(frame: str) -> str:
    return frame.removeprefix("/")  # ROS 1 allowed a leading slash


def turned(mount: Floats, cloud: Cloud, frames: FrameTree, base: str) -> Floats:
    """Return a LIDAR's configured 4x4 mount, rotated as `/tf_static` says that its frame faces.

    This is for a mount without a yaw. Such a mount describes the sensor's housing, whereas the
    points may be in a frame that is rotated against the housing.
    """
    pose, root = mount.copy(), frames.root(cloud.frame_id)
    if root == frames.root(base):
        pose[:3, :3] = frames.pose(cloud.frame_id, base, cloud.tf_stamp)[:3, :3]
    elif root.endswith(_BACKWARD_FRAMES):
        raise UnrelatedFrames(f"no transform or mount_yaw_deg says which way {root[:80]!r} faces")
    elif (housed := frames.pose(cloud.frame_id, root, cloud.tf_stamp))[2, 2] > _UPRIGHT:
        pose[:3, :3] = mount[:3, :3] @ rotation(atan2(housed[1, 0], housed[0, 0]), 0)
    return pose
