import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gaze_dynamics.vision.face.head_pose import HeadPose, fit_pose, unsaturated
from support.faces import rigid_landmarks

MAX_ERROR = 0.012


@given(st.floats(-85, 85), st.floats(-60, 60), st.floats(-80, 80), st.floats(100, 5000))
def test_recovers_any_pose_that_faces_the_camera(azimuth, elevation, roll, scale):
    pose = fit_pose(rigid_landmarks(azimuth, elevation, roll, scale), MAX_ERROR)
    assert np.degrees(pose[:3]) == pytest.approx([azimuth, elevation, roll], abs=0.01)


def test_a_noisy_sweep_stays_continuous_and_upright():
    rng, sweep = np.random.default_rng(0), np.arange(-80, 81)
    noise = rng.normal(0, 1, (len(sweep), 478, 3)).astype(np.float32)
    poses = [fit_pose(rigid_landmarks(a) + n, MAX_ERROR) for a, n in zip(sweep, noise, strict=True)]
    azimuth, elevation, roll = np.degrees([pose[:3] for pose in poses]).T
    assert abs(azimuth - sweep).max() < 2
    assert max(abs(elevation).max(), abs(roll).max()) < 2


def test_only_a_wide_turn_is_stretched_and_it_stays_in_order():
    read = np.arange(-89.0, 90)
    given = np.degrees([unsaturated(HeadPose(a, 0.0, 0.0, 1.0)).azimuth for a in np.radians(read)])
    assert given[abs(read) <= 40] == pytest.approx(read[abs(read) <= 40])
    assert abs(given[abs(read) >= 60]).min() > 65
    assert np.all((np.diff(given) > -1e-9) & (np.diff(given) < 4))


def test_quality_falls_with_turn_size_and_misfit():
    def quality(landmarks):
        return fit_pose(landmarks, MAX_ERROR).quality

    assert np.all(np.diff([quality(rigid_landmarks(turn)) for turn in range(0, 90, 5)]) < 0)
    best, noise = rigid_landmarks(), np.random.default_rng(0).normal(0, 5, (478, 3))
    assert quality(rigid_landmarks(pixels_per_metre=300)) < quality(best) - 0.2
    assert quality(best + noise.astype(np.float32)) < quality(best) - 0.1


@pytest.mark.parametrize(
    "landmarks",
    [
        rigid_landmarks(azimuth=120),
        rigid_landmarks(roll=170),
        rigid_landmarks() * np.float32([-1, 1, 1]),
        rigid_landmarks() * 0,
        rigid_landmarks() * np.nan,
    ],
    ids=["facing away", "upside down", "inside out", "one point", "NaN"],
)
def test_impossible_faces_have_no_pose(landmarks):
    assert fit_pose(landmarks, MAX_ERROR) is None
