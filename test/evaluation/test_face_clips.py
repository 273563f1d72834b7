import numpy as np
import pytest

from gaze_dynamics.core.records import EyeState
from gaze_dynamics.evaluation.face_clips import score_cabin_clip, score_eye_state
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
    assert np.mean(closed[200:]) > 0.7
    assert not any(closed[70:115])
