import av
import cv2
import numpy as np
import pytest

from gaze_dynamics.core.freeze import FreezeDetector
from gaze_dynamics.core.stamps import nanoseconds
from gaze_dynamics.vision.face.parameters import FaceParameters
from support.faces import clip_frames, new_stage, noisy, play


def frozen(pictures, rate=30):
    detector = FreezeDetector(FaceParameters().frozen_after_s)
    return [detector.is_frozen(p, nanoseconds(index / rate)) for index, p in enumerate(pictures)]


def encoded(pictures, path, codec, options):
    with av.open(str(path), "w") as video:
        stream = video.add_stream(codec, rate=30, options=options)
        stream.height, stream.width = pictures[0].shape[:2]
        for picture in pictures:
            video.mux(stream.encode(av.VideoFrame.from_ndarray(picture, format="bgr24")))
        video.mux(stream.encode())
    return clip_frames(path, zoom=1)


@pytest.mark.parametrize("rate", [10, 30, 60])
def test_one_picture_is_frozen_after_half_a_second_and_until_it_changes(portrait, rate):
    flags = frozen([portrait] * 15 * rate + [np.roll(portrait, 3, axis=1)], rate)
    assert flags == [False] * (rate // 2) + [True] * (15 * rate - rate // 2) + [False]


@pytest.mark.parametrize("repeats", [1, 3, 5])
@pytest.mark.parametrize("rate", [5, 30])
def test_noise_or_motion_is_live_even_if_frames_are_repeated(face_clip, repeats, rate):
    moving, rng = clip_frames(face_clip, zoom=1), np.random.default_rng(0)
    motionless = [noisy(moving[0], rng, sigma=0.5) for _ in moving]
    for pictures in (moving, motionless):
        assert not any(frozen([p for p in pictures for _ in range(repeats)], rate))


@pytest.mark.parametrize(
    ("codec", "options"), [("mpeg4", {"qmin": "3", "qmax": "3"}), ("libx264", {"crf": "23"})]
)
def test_a_freeze_is_seen_through_a_lossy_codec(face_clip, tmp_path, codec, options):
    live = clip_frames(face_clip, zoom=2)[:90]
    flags = frozen(encoded(live + live[-1:] * 120, tmp_path / "clip.mp4", codec, options))
    assert not any(flags[:100])
    assert all(flags[180:])


def test_a_running_clock_hides_no_freeze_and_makes_none(face_clip):
    def clocked(pictures):
        for index, picture in enumerate(pictures):
            text = f"12:00:{index * 0.137:06.3f}"
            yield cv2.putText(picture.copy(), text, (5, 25), 0, 0.9, (255, 255, 255), 2)

    live = clip_frames(face_clip)[::3]
    flags = [face.frozen for face in play(new_stage(), clocked(live + live[-1:] * 40))]
    assert not any(flags[: len(live)])
    assert all(flags[-15:])


def test_a_black_picture_is_an_unseen_driver_and_no_freeze():
    faces = play(new_stage(), [np.zeros((120, 160, 3), np.uint8)] * 12)
    assert not any(face.frozen for face in faces)
