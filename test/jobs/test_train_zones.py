"""Synthetic samples from a car whose screen sits where the shipped layout has the windshield."""

import json

import numpy as np
import pytest

from gaze_dynamics.core.errors import InputError
from gaze_dynamics.core.mount import STRAIGHT_AHEAD
from gaze_dynamics.core.records import EyeState, Zone
from gaze_dynamics.core.records.face import EYE_DESCRIPTOR_SIZE
from gaze_dynamics.io.features import FEATURES_FILE, FeatureWriter
from gaze_dynamics.jobs.train_zones import train_zones
from gaze_dynamics.pipeline.config import Config
from gaze_dynamics.pipeline.sensors import Camera
from gaze_dynamics.pipeline.stages.zone_classifier import build_zone_classifier
from support.drivers import looking

SCREEN = (-33, -5)
MOUNTED = Config(cameras={"cabin": Camera(mount=STRAIGHT_AHEAD)})
LABELS = "start,end,zone\n0,5,front\n5,10,Center Stack\n"


def sample(t, angles, rng, eyes=EyeState.OPEN):
    descriptor = rng.random(EYE_DESCRIPTOR_SIZE, np.float32)
    cues = {"eye_azimuth": 0.0, "eye_elevation": 0.0, "eye_descriptor": descriptor}
    return looking(t, *rng.normal(angles, 2), eyes=eyes, **cues)


@pytest.fixture
def train(tmp_path):
    rng = np.random.default_rng(0)
    writer = FeatureWriter(tmp_path / FEATURES_FILE)
    for n in range(100):
        writer.add(sample(n / 10, SCREEN if n >= 50 else (0, 0), rng))
    writer.close()
    mounts = {"cabin": STRAIGHT_AHEAD.model_dump()}
    (tmp_path / "summary.json").write_text(json.dumps({"mounts": mounts}))

    def train(labels=LABELS):
        (tmp_path / "labels.csv").write_text(labels)
        return train_zones([(tmp_path, tmp_path / "labels.csv")], tmp_path / "zones.safetensors")

    return train


def test_the_forest_replaces_the_layout_only_where_it_has_samples(train, tmp_path):
    assert train() == {"front": 50, "center_stack": 50}
    rng = np.random.default_rng(1)
    untrained = build_zone_classifier(MOUNTED)
    trained = build_zone_classifier(MOUNTED.changed(zone_model=tmp_path / "zones.safetensors"))
    assert untrained.classify(sample(0, SCREEN, rng)).zone == Zone.RIGHT_WINDSHIELD
    assert trained.classify(sample(0, SCREEN, rng)).zone == Zone.CENTER_STACK
    assert trained.classify(sample(0, (0, 0), rng)).zone == Zone.FRONT
    assert trained.classify(sample(0, (0, -14), rng)).zone != Zone.FRONT
    assert trained.classify(sample(0, (0, -55), rng)).zone == Zone.LAP
    assert trained.classify(sample(0, (50, 0), rng, EyeState.UNKNOWN)).zone == Zone.LEFT


def test_a_forest_is_refused_under_other_mounts(train, tmp_path):
    train()
    with pytest.raises(InputError, match="other camera mounts"):
        build_zone_classifier(Config(zone_model=tmp_path / "zones.safetensors"))


def test_a_model_is_not_overwritten_unasked(train):
    train()
    with pytest.raises(InputError, match="already exists"):
        train()


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ("0,5,front\n4,10,lap", "line 3: overlaps the label on line 2"),
        ("5,0,front", "line 2: end is before start"),
        ("0,5,frnt", "line 2: zone is 'frnt'"),
        ("5000,6000,front", "no label covers a frame"),
        ("0,10,front", "at least one other zone"),
        ("0,5,front\n5,5.3,lap", "`lap` has 3 labelled frames"),
    ],
)
def test_bad_labels_name_their_fault(train, rows, cause):
    with pytest.raises(InputError, match=cause):
        train(f"start,end,zone\n{rows}\n")
