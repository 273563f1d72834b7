from itertools import groupby

import numpy as np
import pytest

from benchmarks.scorers.face_clips import score_cabin_clip, score_eye_state
from gaze_dynamics.core.records import EyeState
from gaze_dynamics.io.media.video import VideoReader
from support.faces import clip_frames, new_stage, play


@pytest.mark.parametrize(
    ("clip", "least_known", "most_known"),
    [
        ("night_drives/P1042791_720.mp4", 0.8, 1),
        ("night_drives/P1043123_720.mp4", 0.8, 1),
        ("yawdd_clips/11-FemaleGlasses.avi.avi", 0, 0.1),
        ("yawdd_clips/31-FemaleGlasses-Yawning.avi", 0.9, 1),
        ("yawdd_clips/46-MaleGlasses-Yawning.avi", 0, 1),
    ],
)
@pytest.mark.slow
def test_real_cabins(shared_data, clip, least_known, most_known):
    scores = score_cabin_clip(new_stage(), shared_data / clip)
    assert scores["driver"] >= 0.98
    assert scores["passenger"] == 0
    assert least_known <= scores["eyes_known"] <= most_known


def test_blinks_and_a_long_closure(shared_data):
    folder = shared_data / "demo_clips"
    clip, labels = folder / "incluit_video2.mp4", folder / "incluit_video2_eyes.csv"
    assert score_eye_state(new_stage(), clip, labels)["agreement"] >= 0.95


def test_a_yawn_behind_dark_lashes_reads_as_closed(shared_data):
    frames = clip_frames(shared_data / "yawdd_clips/31-FemaleGlasses-Yawning.avi", zoom=1)[:280]
    closed = [face.eyes is EyeState.CLOSED for face in play(new_stage(), frames, rate=30)]
    assert np.mean(closed[200:]) > 0.95
    assert not any(closed[70:115])


def test_a_long_closure_has_no_break(shared_data):
    frames = clip_frames(shared_data / "demo_clips/incluit_video2.mp4", zoom=1)
    faces = play(new_stage(), frames, rate=20)
    assert {face.eyes for face in faces[88:177]} == {EyeState.CLOSED}


def test_yawns_outlast_talking_and_a_real_camera_is_never_frozen(shared_data):
    stage = new_stage()
    with VideoReader(str(shared_data / "yawdd_clips/11-FemaleGlasses.avi.avi"), print) as frames:
        faces = [face for frame in frames for face in stage.step(frame)]
    runs = groupby(faces, lambda face: face.mouth_opening > 0.3)
    *talking, first, second, third = sorted(len(list(run)) / 30 for wide, run in runs if wide)
    assert max(talking) < 0.5 < 1.5 < first <= second <= third
    assert not any(face.frozen for face in faces)
