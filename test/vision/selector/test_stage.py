"""Synthetic cameras that read a turned head short of the truth, as the face mesh does."""

from itertools import pairwise
from math import cos, degrees, radians

import numpy as np
import pytest

from gaze_dynamics.core.geometry import rotation, rotation_angles
from gaze_dynamics.core.mount import STRAIGHT_AHEAD, Mount
from gaze_dynamics.core.records import EyeState, Face, Tracking
from gaze_dynamics.core.stamps import nanoseconds
from gaze_dynamics.vision.selector.stage import PerspectiveSelector, SelectorParameters

MOUNTS = {
    "mirror": Mount(azimuth_deg=-30, elevation_deg=10),
    "pillar": Mount(azimuth_deg=35, elevation_deg=0, roll_deg=20),
}


def selector(mounts=MOUNTS, frame="cabin"):
    return PerspectiveSelector(mounts, SelectorParameters(), frame)


def seen(camera, t, azimuth_deg, gain=1.0, quality_noise=0.0):
    head = MOUNTS[camera].to_cabin().T @ rotation(radians(azimuth_deg), 0)
    azimuth, elevation, roll = rotation_angles(head)
    return Face(
        stamp=nanoseconds(t),
        camera=camera,
        tracking=Tracking.MESH,
        quality=max(0, cos(azimuth)) + quality_noise,
        head_azimuth=gain * azimuth,
        head_elevation=elevation,
        head_roll=roll,
        eyes=EyeState.OPEN,
        gaze_azimuth=gain * azimuth,
        gaze_elevation=elevation,
    )


def play(stage, faces):
    return [chosen for face in faces for chosen in stage.step(face)]


def both(times, azimuth_deg=0):
    return [seen(camera, t, azimuth_deg) for t in times for camera in MOUNTS]


def switches(faces):
    return sum(a.camera != b.camera for a, b in pairwise(faces))


def frames(start, end):
    return np.arange(round(start * 30), round(end * 30)) / 30


@pytest.mark.parametrize("camera", MOUNTS)
def test_each_mount_gives_the_cabin_frame(camera):
    (face,) = selector().step(seen(camera, 1, 12))
    angles = face.head_azimuth, face.head_elevation, face.head_roll, face.gaze_azimuth
    assert np.degrees(angles) == pytest.approx((12, 0, 0, 12), abs=1e-6)
    assert face.frame_id == "cabin"


def test_a_face_off_the_optical_axis_is_corrected():
    face = seen("mirror", 1, -30)
    face.head_elevation, face.sight_azimuth = 0.0, radians(15)
    (placed,) = selector({"mirror": STRAIGHT_AHEAD}).step(face)
    assert degrees(placed.head_azimuth) == pytest.approx(15, abs=1e-6)


@pytest.mark.parametrize("lag_s", [0, 0.012])
def test_a_sweep_hands_over_once_without_a_step(lag_s):
    faces = [
        seen(camera, t + lag, -60 + 30 * (t + lag), gain=0.8)
        for t in frames(0, 4)
        for camera, lag in zip(MOUNTS, (0, lag_s), strict=True)
    ]
    chosen = play(selector(), faces)
    assert (chosen[0].camera, switches(chosen)) == ("mirror", 1)
    assert len(chosen) >= 120
    assert np.abs(np.diff([degrees(face.head_azimuth) for face in chosen])).max() < 2.5


def test_noise_between_two_equal_views_does_not_flicker():
    rng = np.random.default_rng(0)
    faces = [
        seen(camera, t, 2 + rng.normal(0, 1), quality_noise=rng.normal(0, 0.08))
        for t in frames(0, 30)
        for camera in MOUNTS
    ]
    assert switches(play(selector(), faces)) <= 1


def test_a_fast_turn_hands_over_earlier_than_a_slow_one():
    def handover_deg(speed):
        turn = [(t, -60 + speed * max(0, t - 1)) for t in frames(0, 1 + 120 / speed)]
        chosen = play(selector(), [seen(name, *pose) for pose in turn for name in MOUNTS])
        return next(degrees(face.head_azimuth) for face in chosen if face.camera == "pillar")

    assert handover_deg(120) < handover_deg(10)


@pytest.mark.parametrize("order", [1, -1])
def test_a_lost_face_hands_over_in_the_same_frame(order):
    stage = selector()
    play(stage, both(frames(0, 1), -20))
    lost = [Face(stamp=nanoseconds(1), camera="mirror"), seen("pillar", 1, -20)]
    assert [(face.camera, face.tracking) for face in play(stage, lost[::order])] == [
        ("pillar", Tracking.MESH)
    ]


def test_a_dead_camera_is_left_and_taken_back():
    stage = selector()
    chosen = play(stage, both(frames(0, 2), -30))
    chosen += play(stage, [seen("pillar", t, -30) for t in frames(2, 4)])
    assert chosen[-1].camera == "pillar"
    chosen += play(stage, both(frames(4, 6), -30))
    assert (chosen[-1].camera, switches(chosen)) == ("mirror", 2)
    assert max(np.diff([face.stamp for face in chosen])) <= nanoseconds(0.2)


def test_slow_cameras_do_not_pass_for_dead():
    lags = {"mirror": 0, "pillar": 0.2}
    faces = [seen(name, n / 4 + lags[name], -30) for n in range(40) for name in MOUNTS]
    assert switches(play(selector(), faces)[4:]) == 0


@pytest.mark.parametrize("first_back", MOUNTS)
def test_a_looping_bag_resumes(first_back):
    stage = selector()
    play(stage, both(frames(100, 110), -30))
    straggler = next(camera for camera in MOUNTS if camera != first_back)
    faces = [seen(first_back, 100, -30), seen(straggler, 110, -30), *both(frames(100.1, 102), -30)]
    stamps = [face.stamp for face in play(stage, faces)]
    assert sum(later <= earlier for earlier, later in pairwise(stamps)) <= 1
    assert len(stamps) >= 57
    assert stamps[-1] == faces[-1].stamp


def test_a_camera_on_another_clock_waits_until_it_is_the_only_one():
    stage = selector()
    clocks = {"mirror": 0, "pillar": 900}
    faces = [seen(name, t + clocks[name], 30) for t in frames(0, 2) for name in MOUNTS]
    assert {face.camera for face in play(stage, faces)} == {"mirror"}
    stage.tick(nanoseconds(2.3))
    assert play(stage, [seen("pillar", 902.3, 30)])[0].camera == "pillar"


def test_cameras_without_mounts_are_aligned_with_the_first():
    stage = selector(dict.fromkeys(MOUNTS), "toward_mirror")
    play(stage, both(frames(0, 2)))
    last = play(stage, [seen("pillar", t, 40) for t in frames(2.1, 5)])[-1]
    assert (last.camera, last.frame_id) == ("pillar", "toward_mirror")
    assert last.head_azimuth == pytest.approx(seen("mirror", 0, 40).head_azimuth, abs=0.01)


def test_an_unaligned_camera_stands_in_only_while_the_others_see_nobody():
    stage = selector({"mirror": MOUNTS["mirror"], "pillar": None})
    alone = play(stage, [seen("pillar", t, 0) for t in frames(0, 2)])
    assert [(face.frame_id, face.tracking) for face in alone] == [
        ("toward_pillar", Tracking.MESH)
    ] * 60
    together = play(stage, both(frames(2, 4)))
    assert {face.frame_id for face in together} == {"cabin"}
    assert max(abs(face.head_azimuth) for face in together) < 0.01


def test_a_frozen_camera_is_left_however_good_its_picture():
    faces = both(frames(0, 2), -30)
    for face in faces[60::2]:
        face.frozen = True
    chosen = play(selector(), faces)
    assert [face.camera for face in chosen] == ["mirror"] * 30 + ["pillar"] * 30


def test_a_handover_keeps_the_occupant_and_a_sign_of_life_and_a_new_driver_counts_once():
    stage, faces = selector(), []
    for t in np.arange(0, 6, 0.05):
        mirror, pillar = both([t], -30 if t < 2 or 4 < t < 5 else 35)
        mirror.occupant, mirror.since_life = 1 + (t > 4.9), t
        pillar.occupant, pillar.since_life = 3 + (t > 5.8), np.inf
        faces += play(stage, [mirror, pillar])
    assert [faces[k].camera for k in (20, 70, -1)] == ["mirror", "pillar", "pillar"]
    assert {face.occupant for face in faces if face.stamp < nanoseconds(4.9)} == {1}
    assert faces[-1].occupant == 2
    assert faces[70].since_life == pytest.approx(3.5, abs=0.1)
