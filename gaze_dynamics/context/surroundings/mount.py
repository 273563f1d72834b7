"""A LIDAR's mount from the settings, turned the way that `/tf_static` says its frame faces."""

from math import atan2

from gaze_dynamics.context.surroundings.frames import FrameTree, UnrelatedFrames
from gaze_dynamics.core.geometry import rotation
from gaze_dynamics.core.records import Cloud
from gaze_dynamics.core.records.base import Floats

_BACKWARD_FRAMES = "os_lidar", "os1_lidar", "laser_data_frame"  # as Ouster's drivers name them
_UPRIGHT = 0.9


def turned(mount: Floats, cloud: Cloud, frames: FrameTree, base: str) -> Floats:
    """For a mount without a yaw, which describes the housing and not the frame of the points."""
    pose, root = mount.copy(), frames.root(cloud.frame_id)
    if root == frames.root(base):
        pose[:3, :3] = frames.pose(cloud.frame_id, base, cloud.tf_stamp)[:3, :3]
    elif root.endswith(_BACKWARD_FRAMES):
        raise UnrelatedFrames(f"no transform or mount_yaw_deg says which way {root[:80]!r} faces")
    elif (housed := frames.pose(cloud.frame_id, root, cloud.tf_stamp))[2, 2] > _UPRIGHT:
        pose[:3, :3] = mount[:3, :3] @ rotation(atan2(housed[1, 0], housed[0, 0]), 0)
    return pose
