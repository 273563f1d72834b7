import numpy as np

from benchmarks.scorers.handover import evaluate_handover


def test_two_views_beat_either_alone_and_hand_over_smoothly(shared_data):
    result = evaluate_handover(shared_data / "pointing04", max_sweeps=8)
    assert result.error["both"] < min(result.error["mirror"], result.error["pillar"])
    assert 1 <= result.per_sweep <= 3
    assert np.mean(result.steps) < np.nanmean(result.single_camera_steps)
