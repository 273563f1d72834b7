"""Files of each format version, which every later release must open. Never regenerate them."""

from pathlib import Path

import numpy as np
import pytest
from hypothesis import given

from gaze_dynamics.core.records import Zone
from gaze_dynamics.io.models.takeover import load_takeover_model
from gaze_dynamics.io.models.zones import read_zone_model
from gaze_dynamics.pipeline.config import Config
from gaze_dynamics.pipeline.stages.zone_classifier import build_zone_classifier
from support.damage import EDITS, damaged, read_or_refused
from support.drivers import Drive

HERE = Path(__file__).parent


def test_a_zone_forest_that_splits_at_17_degrees_to_the_right():
    story = Drive(build_zone_classifier(Config(zone_model=HERE / "zones_v1.safetensors")))
    cues = {"eye_azimuth": 0.0, "eye_elevation": 0.0, "eye_descriptor": np.zeros(72, np.float32)}
    assert story.look(5, **cues).zone == Zone.FRONT
    assert story.look(1, -33, **cues).zone == Zone.CENTER_STACK


@given(EDITS)
def test_a_damaged_forest_is_refused_or_still_answers(tmp_path_factory, edits):
    in_place = [(share, len(noise), noise) for share, _, noise in edits]
    content = damaged((HERE / "zones_v1.safetensors").read_bytes(), in_place)
    if found := read_or_refused(read_zone_model, tmp_path_factory.getbasetemp() / "zones", content):
        trees = found[0].trees
        assert trees.probabilities(np.zeros(trees.features_needed)).sum() == pytest.approx(1)


def test_takeover_times_fitted_to_2_to_4_seconds():
    (attentive,) = load_takeover_model(HERE / "takeover_v1.safetensors").fitted.values()
    assert (attentive.expected_s, attentive.bound_s) == pytest.approx((3, 4.3), abs=0.1)


def test_takeover_times_with_a_least_bound_of_25_seconds():
    model = load_takeover_model(HERE / "takeover_v2.safetensors")
    assert model.fitted["attentive"][:2] == pytest.approx((3, 4.3), abs=0.1)
    assert model.least_bounds_s == {"drowsy": 25}
