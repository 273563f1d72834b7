from math import nan, pi, radians

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gaze_dynamics.core.geometry import rotation
from gaze_dynamics.core.records import Face
from gaze_dynamics.vision.face.frames import head_frames, quaternion

RIGHT, DOWN, AWAY = np.eye(3)  # the optical frame
angles = st.floats(-pi, pi)


def face(position=(0, 0, 0.6), head=(0, 0, 0), gaze=(0, 0), **fields):
    names = "head_azimuth", "head_elevation", "head_roll", "gaze_azimuth", "gaze_elevation"
    turns = dict(zip(names, map(radians, (*head, *gaze)), strict=True))
    return Face(stamp=0, position=np.array(position, float), **turns, **fields)


def test_a_person_who_faces_the_camera():
    frames = head_frames(face())
    np.testing.assert_allclose(frames["face"].T, (-AWAY, RIGHT, -DOWN), atol=1e-9)
    np.testing.assert_allclose(frames["gaze"].T, (-RIGHT, DOWN, -AWAY), atol=1e-9)


def test_the_persons_left_is_the_pictures_right_and_up_is_up():
    frames = head_frames(face(head=(90, 0, 0), gaze=(0, 90)))
    np.testing.assert_allclose(frames["face"][:, 0], RIGHT, atol=1e-9)
    np.testing.assert_allclose(frames["gaze"][:, 2], -DOWN, atol=1e-9)


def test_zero_angles_point_at_the_camera_from_anywhere_in_the_picture():
    position = np.array((0.3, -0.2, 0.6))
    frames = head_frames(face(position))
    for forward in (frames["face"][:, 0], frames["gaze"][:, 2]):
        np.testing.assert_allclose(forward, -position / 0.7)


def test_only_what_is_known_gets_a_frame():
    assert list(head_frames(face(gaze=(nan, nan)))) == ["face"]
    assert not head_frames(face(position=(nan, nan, nan)))
    assert not head_frames(face(frozen=True))


@given(angles, angles, angles)
def test_a_quaternion_is_its_rotation(azimuth, elevation, roll):
    matrix = rotation(azimuth, elevation, roll)
    *axis, w = quaternion(matrix)
    sine = np.linalg.norm(axis)
    vector = np.array(axis) / (sine or 1) * 2 * np.arctan2(sine, w)
    assert np.hypot(sine, w) == pytest.approx(1)
    np.testing.assert_allclose(cv2.Rodrigues(vector)[0], matrix, atol=1e-6)
