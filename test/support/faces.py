"""Synthetic scenes made from one real portrait, and synthetic landmarks."""

from functools import cache

import cv2
import numpy as np

from gaze_dynamics.core.geometry import rotation
from gaze_dynamics.core.records import Frame
from gaze_dynamics.core.stamps import nanoseconds
from gaze_dynamics.io.models.face import load_face_weights
from gaze_dynamics.vision.face.eyes.descriptor import CORNERS
from gaze_dynamics.vision.face.head_pose import RIGID_FACE, RIGID_LANDMARKS
from gaze_dynamics.vision.face.parameters import FaceParameters
from gaze_dynamics.vision.face.stage import FaceStage

weights = cache(load_face_weights)


def new_stage(**options):
    return FaceStage(weights(), FaceParameters(), **options)


def play(stage, pictures, start=0.0, rate=10):
    frames = (
        Frame(stamp=nanoseconds(start + index / rate), pixels=pixels)
        for index, pixels in enumerate(pictures)
    )
    return [face for frame in frames for face in stage.step(frame)]


def still(stage, pixels):
    return stage.still(Frame(stamp=0, pixels=pixels))


def clip_frames(path, zoom=3):
    capture, frames = cv2.VideoCapture(str(path)), []
    while (frame := capture.read()[1]) is not None:
        frames.append(cv2.resize(frame, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_CUBIC))
    return frames


def cabin(portrait, *people, size=(1280, 720)):
    """Each person is (the face's centre as a share of the width, its width in pixels)."""
    scene = np.full((size[1], size[0], 3), 70, np.uint8)
    head = portrait[50:350, 155:375]  # the face is about 145 pixels wide, and in the middle
    for share, face_width in people:
        zoom = face_width / 145
        scaled = cv2.resize(head, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA)
        height, width = scaled.shape[:2]
        left, top = round(share * size[0] - width / 2), (size[1] - height) // 2
        scene[top : top + height, left : left + width] = scaled
    return scene


def centre(face, width=1280):
    """The face's centre as a share of the width; NaN if there is none."""
    return (face.box[0] + face.box[2] / 2) / width


def cover_eyes(pixels, landmarks, colour, height=0.75, eyes=(0, 1)):
    """Ovals over the eyes, reaching `height` eye widths above and below them."""
    covered = pixels.copy()
    for eye in eyes:
        a, b = landmarks[list(CORNERS[eye]), :2]
        width, angle = np.linalg.norm(b - a), np.degrees(np.arctan2(*(b - a)[::-1]))
        oval = (((a + b) / 2).tolist(), (1.9 * float(width), 2 * height * float(width)), angle)
        cv2.ellipse(covered, oval, colour, cv2.FILLED)
    return covered


def noisy(pixels, rng, gain=1.0, sigma=0.0):
    return np.clip(pixels * gain + rng.normal(0, sigma, pixels.shape), 0, 255).astype(np.uint8)


def texture(seed):
    """Grey blotches, 320 by 240, with detail of about the size of a face's features."""
    coarse = np.random.default_rng(seed).integers(30, 226, (24, 32), np.uint8)
    return cv2.resize(coarse, (320, 240), interpolation=cv2.INTER_CUBIC)


def shifted(pixels, x, y):
    move = np.float32([[1, 0, x], [0, 1, y]])
    return cv2.warpAffine(pixels, move, pixels.shape[1::-1], borderMode=cv2.BORDER_REPLICATE)


def rigid_landmarks(azimuth=0.0, elevation=0.0, roll=0.0, pixels_per_metre=1000.0):
    """The rigid points of a face in this pose, given in degrees; the other rows are zero."""
    turned = RIGID_FACE @ rotation(*np.radians((azimuth, elevation, roll))).T * pixels_per_metre
    forward, left, up = turned.T
    landmarks = np.zeros((478, 3), np.float32)
    landmarks[RIGID_LANDMARKS] = np.column_stack((320 + left, 240 - up, -forward))
    return landmarks
