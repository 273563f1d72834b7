import numpy as np
import pytest

from gaze_dynamics.context.surroundings.frames import MAX_FRAMES, FrameTree, UnrelatedFrames
from gaze_dynamics.core.errors import InputError
from gaze_dynamics.core.stamps import nanoseconds
from gaze_dynamics.io.messages.transforms import decode_static_transforms, decode_transforms
from support.scenes import tf


def tree(*static, moving=()):
    frames = FrameTree(timeout_s=0.2)
    for record in (*map(decode_static_transforms, static), *map(decode_transforms, moving)):
        frames.add(record)
    return frames


def driving(*times):
    return [tf("map", "base_link", x=10 * t, t=t) for t in times]


def car_x(frames, t):
    return frames.pose("base_link", "map", nanoseconds(t))[0, 3]


def test_static_messages_add_up_to_a_chain_that_never_goes_stale():
    frames = tree(
        tf("rack", "/lidar", x=1, z=0.2),
        tf("chassis", "rack", z=2, yaw_deg=90),
        tf("chassis", "base_link", x=-1.5),
    )
    assert frames.pose("lidar", "/base_link", 10**18)[:3, 3] == pytest.approx((1.5, 1, 2.2))


def test_a_newer_static_transform_replaces_the_old():
    frames = tree(tf("base_link", "lidar", z=1), tf("base_link", "lidar", z=2))
    assert frames.pose("lidar", "base_link", 1)[2, 3] == 2


@pytest.mark.parametrize("links", [[], [("a", "lidar")], [("a", "lidar"), ("lidar", "a")]])
def test_a_broken_or_looping_chain_names_the_frames(links):
    with pytest.raises(UnrelatedFrames, match="'lidar' to 'base_link'"):
        tree(*(tf(*link) for link in links)).pose("lidar", "base_link", 1)


@pytest.mark.parametrize("t", [0.95, 1.0, 1.03, 1.15, 1.2, 1.35])
def test_a_moving_frame_is_taken_at_the_stamp(t):
    assert car_x(tree(moving=driving(1, 1.1, 1.2)), t) == pytest.approx(10 * t)


def test_a_turn_between_poses_stays_a_rotation():
    frames = tree(moving=[tf("map", "car", t=1), tf("map", "car", yaw_deg=60, t=1.2)])
    forward = frames.pose("car", "map", nanoseconds(1.1))[:3, 0]
    assert forward == pytest.approx((np.sqrt(3) / 2, 0.5, 0))


@pytest.mark.parametrize(
    ("times", "t"),
    [((1, 1.1), 1.4), ((1, 1.1), 0.5), ((1,), 1.1), ((1, 9), 5), ((1, 1.000001), 1.1)],
    ids=["stale", "too early", "no speed", "outage", "too close to give a speed"],
)
def test_a_pose_is_not_guessed(times, t):
    with pytest.raises(UnrelatedFrames, match="no recent pose of 'base_link' in 'map'"):
        car_x(tree(moving=driving(*times)), t)


def test_late_and_repeated_poses_change_nothing_and_a_jump_starts_afresh():
    assert car_x(tree(moving=driving(5, 5.1, 5.1, 5.05)), 5.2) == pytest.approx(52)
    assert car_x(tree(moving=driving(5, 5.1, 1, 1.1)), 1.2) == pytest.approx(12)


def test_an_unstamped_input_takes_the_latest_pose():
    assert car_x(tree(moving=driving(1, 2)), 0) == pytest.approx(20)


def test_the_number_of_frames_is_bounded():
    crowd = [tf("map", f"face_{i}", t=1) for i in range(MAX_FRAMES + 1)]
    frames = tree(moving=[*crowd[:-1], *driving(1), crowd[-1]])
    assert car_x(frames, 1) == pytest.approx(10)
    with pytest.raises(UnrelatedFrames):
        frames.pose("face_0", "map", 0)
    with pytest.raises(InputError, match="static frames"):
        tree(*crowd)
