"""A real face with covers drawn on it, or dimmed."""

import cv2
import numpy as np
import pytest

from gaze_dynamics.core.records import EyeState, Face, Tracking
from gaze_dynamics.vision.face.eyes.network import EyeNetwork
from gaze_dynamics.vision.face.eyes.reader import EyeReader
from gaze_dynamics.vision.face.parameters import FaceParameters
from support.faces import clip_frames, cover_eyes, new_stage, noisy, play, weights

CHEEK = 205


@pytest.fixture(scope="module")
def clip(face_clip):
    frames = clip_frames(face_clip)[:40]  # his eyes are open in these
    return list(zip(frames, (face.landmarks for face in play(new_stage(), frames)), strict=True))


def skin(pixels, landmarks):
    x, y = landmarks[CHEEK, :2].astype(int)
    return pixels[y, x].tolist()


@pytest.mark.parametrize(
    ("colour", "height"),
    [(lambda *_: (15, 15, 15), 0.75), (lambda *_: (15, 15, 15), 0.45), (skin, 0.75)],
    ids=["sunglasses", "narrow sunglasses", "skin-coloured patches"],
)
def test_covered_eyes_are_unknown_and_the_head_remains(clip, colour, height):
    rng = np.random.default_rng(0)
    covered = [noisy(cover_eyes(*seen, colour(*seen), height), rng, sigma=3) for seen in clip]
    for face in play(new_stage(), [clip[0][0], *covered])[1:]:
        assert (face.tracking, face.eyes) == (Tracking.MESH, EyeState.UNKNOWN)
        assert np.isnan([face.gaze_azimuth, face.eye_opening, *face.eye_descriptor]).all()
        assert np.isfinite([face.head_azimuth, *face.left_iris]).all()


def read(clip, spoil):
    """The eyes' states in spoiled pictures, with the clean pictures' landmarks."""
    reader, states = EyeReader(EyeNetwork(weights().eyes), FaceParameters()), set()
    for index, (pixels, landmarks) in enumerate(clip):
        face = Face(stamp=index * 10**8, landmarks=landmarks)
        face.head_azimuth = face.head_elevation = face.head_roll = 0.0
        reader.read(spoil(pixels, landmarks), face)
        states.add(face.eyes)
    return states


def test_eyes_lost_in_noise_are_neither_open_nor_shut(clip):
    rng = np.random.default_rng(0)
    assert read(clip, lambda pixels, _: noisy(pixels, rng, 0.02, sigma=8)) == {EyeState.UNKNOWN}


def test_a_spoke_before_the_eyes_is_not_a_line_of_lashes(clip):
    def spoke(pixels, landmarks):
        right, left = landmarks[[33, 263], :2]
        ends = np.array((2 * right - left, 2 * left - right))
        return cv2.line(pixels.copy(), *ends.astype(int).tolist(), (25, 25, 25), 26)

    assert read(clip, spoke) == {EyeState.UNKNOWN}


@pytest.mark.parametrize("gain", [0.2, 0.5, 1.3])
def test_exposure_alone_hides_nothing(clip, gain):
    rng = np.random.default_rng(0)
    faces = play(new_stage(), [noisy(pixels, rng, gain) for pixels, _ in clip])
    assert {face.eyes for face in faces} == {EyeState.OPEN}


def test_one_eye_is_enough(clip):
    faces = play(new_stage(), [cover_eyes(*seen, skin(*seen), eyes=[1]) for seen in clip])
    assert np.mean([face.eyes is EyeState.OPEN for face in faces]) > 0.9
