import pytest

from benchmarks.scorers.face_stills import score_bioid, score_columbia, score_pointing04
from support.faces import new_stage


def test_iris_position_on_bioid(shared_data):
    assert score_bioid(new_stage(), shared_data / "bioid")["within_0.05"] >= 0.935


@pytest.mark.slow
def test_head_pose_on_pointing04(shared_data):
    scores = score_pointing04(new_stage(), shared_data / "pointing04")
    assert scores["found"] >= 0.99
    assert scores["yaw_error"] <= 5.5
    assert scores["profile_side"] >= 0.95


@pytest.mark.slow
def test_gaze_on_columbia(shared_data):
    for scores in score_columbia(new_stage(), shared_data / "columbia_gaze_eyes").values():
        assert scores["answered"] >= 0.98
        assert scores["horizontal"] <= 4
        assert scores["vertical"] <= 5.5
        assert scores["horizontal_after_gain"] <= 3
        assert scores["vertical_after_gain"] <= 3.5
