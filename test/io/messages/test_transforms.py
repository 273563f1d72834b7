from math import inf, nan
from types import SimpleNamespace as Message

import numpy as np
import pytest

from gaze_dynamics.core.errors import InputError
from gaze_dynamics.core.geometry import rotation
from gaze_dynamics.core.records import StaticTransforms, Transforms
from gaze_dynamics.io.messages.transforms import (
    MAX_LINKS,
    decode_static_transforms,
    decode_transforms,
    pose_matrix,
)
from support.scenes import tf, vector


def test_each_topic_has_its_record():
    sent = tf("base_link", "lidar", 1, 2, 3, yaw_deg=90, t=4)
    assert type(decode_transforms(sent)) is Transforms
    assert type(decode_static_transforms(sent)) is StaticTransforms
    (link,) = decode_transforms(sent).links
    assert link[:3] == ("base_link", "lidar", 4_000_000_000)
    assert link.pose @ (1, 0, 0, 1) == pytest.approx((1, 3, 3, 1))


@pytest.mark.parametrize(
    ("parts", "expected"),
    [
        ((1, 0, 0, 1), rotation(0, 0, np.pi / 2)),
        ((0, 1, 0, 1), rotation(0, -np.pi / 2)),
        ((1, 1, 1, 1), np.roll(np.eye(3), 1, axis=0)),
    ],
)
def test_quaternions_are_normalised(parts, expected):
    orientation = Message(**dict(zip("xyzw", parts, strict=True)))
    assert pose_matrix(vector(), orientation, "")[:3, :3] == pytest.approx(expected)


def test_an_empty_message_is_skipped():
    assert decode_transforms(Message(transforms=[])) is None


@pytest.mark.parametrize("place", [{"x": nan}, {"z": inf}, {"y": 1e30}, {"yaw_deg": nan}])
def test_an_impossible_pose_is_refused_by_name(place):
    with pytest.raises(InputError, match="'lidar' has no valid"):
        decode_transforms(tf("base_link", "lidar", **place))


def test_a_bad_link_costs_only_its_own_frame():
    links = tf("base_link", "wheel", x=nan).transforms + tf("base_link", "lidar").transforms
    assert [link[1] for link in decode_transforms(Message(transforms=links)).links] == ["lidar"]


def test_a_zero_quaternion_is_refused():
    with pytest.raises(InputError, match="orientation"):
        pose_matrix(vector(), Message(x=0, y=0, z=0, w=0), "it")


def test_too_many_are_refused():
    with pytest.raises(InputError, match="limit"):
        decode_transforms(Message(transforms=tf("a", "b").transforms * (MAX_LINKS + 1)))
