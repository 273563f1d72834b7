"""A study that release 0.1 analyzed, from synthetic faces, and a recording added since."""

import shutil
from pathlib import Path

import pytest

from gaze_dynamics.core.errors import InputError
from gaze_dynamics.core.records import GazeMethod, Zone
from gaze_dynamics.io.features import FEATURES_FILE, FeatureWriter, read_features
from gaze_dynamics.io.study import read_study
from gaze_dynamics.io.zone_model import read_zone_model
from gaze_dynamics.jobs.evaluate import evaluate
from gaze_dynamics.jobs.fleet.folder import FleetFolder
from gaze_dynamics.jobs.fleet.work import outcome_so_far
from gaze_dynamics.jobs.scoring.request import with_settings
from gaze_dynamics.jobs.studies.analysis import is_analyzed
from gaze_dynamics.jobs.studies.zones import estimated_zones
from gaze_dynamics.jobs.train_zones import train_zones
from support.drivers import by_network

OLD_STUDY = Path(__file__).parents[2] / "io" / "stored_v1" / "study"
BIAS = (45, -8)  # the network's look at the road lies where the geometry's look to the left does
LOOKS = [Zone.FRONT] * 20 + [Zone.LEFT] * 20


@pytest.fixture
def study(tmp_path):
    folder = shutil.copytree(OLD_STUDY, tmp_path / "study")
    (folder / "later").mkdir()
    shutil.copy(folder / "drive.csv", folder / "later")
    with (folder / "study.yaml").open("a") as manifest:
        manifest.write("  - {name: new, inputs: later/drive.csv, driver: second}\n")
    study = read_study(folder / "study.yaml")
    old, new = study.recordings
    writer = FeatureWriter(shutil.copytree(old.results, new.results) / FEATURES_FILE)
    for face in read_features(old.results):
        writer.add(by_network(face, BIAS))
    writer.close()
    return study


def test_its_results_are_kept_and_named_until_they_are_overwritten(study):
    assert all(map(is_analyzed, study.recordings))
    kept = [outcome_so_far(recording, False) for recording in study.recordings]
    assert [outcome.status for outcome in kept] == ["done", "done"]
    assert FleetFolder(study, False).write(kept, 2)["outdated"] == ["drive"]
    assert "before the eye network" in (study.results / "fleet.html").read_text()
    assert [outcome_so_far(r, True).status for r in study.recordings] == ["waiting", "done"]


def test_a_model_of_both_learns_the_gaze_that_both_have(study, tmp_path):
    warnings = []
    assert train_zones(study.path, tmp_path / "model", method="paper", warn=warnings.append) == {
        "front": 40,
        "left": 40,
    }
    (warning,) = warnings
    assert "drive: analyzed before the eye network" in warning and "--overwrite" in warning
    forest, _ = read_zone_model(tmp_path / "model")
    assert forest.gaze_method is GazeMethod.UNKNOWN
    assert forest.coverage[0, 1, 0] < forest.coverage[1, 0, 0]  # the road ends before the left
    for recording in study.recordings:
        assert list(map(forest.vote, read_features(recording.results))) == LOOKS


def test_a_new_model_is_refused_for_old_faces(study, tmp_path):
    old, new = study.recordings
    (tmp_path / "labels.csv").write_text("start,end,zone\n0,2,front\n2,4,left\n")
    pairs = [(new.results, tmp_path / "labels.csv")]
    train_zones(pairs, tmp_path / "model", method="paper", warn=pytest.fail)
    with_model = {"zone_model": tmp_path / "model"}
    assert estimated_zones(with_settings(new, **with_model))["zone"][-1] == Zone.LEFT
    with pytest.raises(InputError, match=r"before the eye network.*model needs.*--overwrite"):
        estimated_zones(with_settings(old, **with_model))


def test_the_old_driver_is_scored_by_a_model_of_the_new_one(study, tmp_path):
    summary = evaluate("zones", study.path, tmp_path / "out", protocol="paper")
    recalls = {zone: each["recall"]["value"] for zone, each in summary["scores"]["labels"].items()}
    assert (recalls["front"], recalls["left"]) == (1, 1)
