import numpy as np
import pytest
from pytest import approx

from benchmarks.datasets.brain4cars import Clips, read_brain4cars
from benchmarks.scorers.brain4cars import paper_scores, tree_scores
from gaze_dynamics.core.errors import InputError


def test_only_the_frames_before_the_lead_are_scored():
    truth = np.tile([0, 1, 2], 30)
    poses = np.random.default_rng(0).normal(0, 0.02, (90, 150, 3))
    poses[:, 95:115, 1] += np.array([0, -0.6, 0.6])[truth, None]
    clips = Clips(truth, np.repeat([1, 2], 45), poses, np.ones((90, 3)))
    assert tree_scores(clips, 1, lane_context=False)["F1"] == 1
    assert tree_scores(clips, 2, lane_context=False)["F1"] < 0.5


def test_the_papers_model_on_the_real_clips(shared_data):
    clips = read_brain4cars(shared_data / "brain4cars")
    assert np.bincount(clips.truth).tolist() == [226, 110, 102]
    assert paper_scores(clips, 1)["F1"] == approx(0.67, abs=0.01)


def test_another_folder_is_named(tmp_path):
    with pytest.raises(InputError, match="not the Brain4Cars tables"):
        read_brain4cars(tmp_path)
