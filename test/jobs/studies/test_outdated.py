"""Results of another release. Those in stored_v1 are of release 0.1, from synthetic faces."""

import json
import shutil
from pathlib import Path

import pytest

from gaze_dynamics.core.errors import InputError
from gaze_dynamics.core.records import GazeMethod, Zone
from gaze_dynamics.io.features import FEATURES_FILE, FeatureWriter, read_features
from gaze_dynamics.io.models.zones import read_zone_model
from gaze_dynamics.io.results.folder import read_summary
from gaze_dynamics.io.study import read_study
from gaze_dynamics.jobs.batch.worker import outcome_so_far, work_on
from gaze_dynamics.jobs.studies import provenance as stamp
from gaze_dynamics.jobs.studies.analysis import ensure_analyzed, outdated, settings_of
from gaze_dynamics.jobs.studies.provenance import release_of
from gaze_dynamics.jobs.train_zones import train_zones
from support.drivers import by_network

OLD_STUDY = Path(__file__).parents[2] / "io" / "stored_v1" / "study"
BIAS = (45, -8)  # the network's look at the road lies where the geometry's look to the left does
CAN = {"dbc": "car.dbc", "vehicle": "car.yaml"}
LOOKS = [Zone.FRONT] * 20 + [Zone.LEFT] * 20


@pytest.fixture
def study(tmp_path):
    return read_study(shutil.copytree(OLD_STUDY, tmp_path / "study") / "study.yaml")


def contents(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir()}


@pytest.mark.parametrize("command", ["batch", "train"])
def test_they_are_made_again_and_a_copy_is_kept(study, command):
    (recording,) = study.recordings
    before = contents(recording.results)
    assert outcome_so_far(recording, False).status == "waiting"
    if command == "batch":
        assert work_on(recording, False).status == "done"
    else:
        ensure_analyzed(study)
    assert not outdated(recording) and "state.csv" in read_summary(recording.results)["rows"]
    assert not (recording.results / FEATURES_FILE).exists()
    (copy,) = recording.results.glob("earlier_*")
    assert contents(copy) == before


def test_overwrite_keeps_no_copy(study):
    (recording,) = study.recordings
    assert work_on(recording, True).status == "done"
    assert not outdated(recording) and not list(recording.results.glob("earlier_*"))


def test_only_the_release_that_made_results_reuses_them(study, monkeypatch):
    (recording,) = study.recordings
    ensure_analyzed(study)
    assert outcome_so_far(recording, False).status == "done"
    monkeypatch.setattr(stamp, "this_release", lambda: "the next commit")
    assert outcome_so_far(recording, False).status == "waiting"


def test_a_new_release_is_no_reason_to_replace_the_results_of_another_input(study):
    (recording,) = study.recordings
    before = contents(recording.results)
    recording.inputs[0].write_text("t,zone\n0,lap\n0.1,lap\n")
    assert "--overwrite" in work_on(recording, False).error
    with pytest.raises(InputError, match="--overwrite"):
        ensure_analyzed(study)
    assert contents(recording.results) == before


def test_a_release_is_its_code_models_and_settings_wherever_they_lie(tmp_path):
    counted = ["package/state/rule.py", "config/cabin.yaml", "resource/models/eyes.safetensors"]
    others = ["package/nodes/run.py", "package/msg/_face.py", "package/state/__pycache__/rule.pyc"]

    def release(place, changed=""):
        for name in counted + others:
            (tmp_path / place / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / place / name).write_text("new" if name == changed else "old")
        return release_of(*(tmp_path / place / part for part in ("package", "config", "resource")))

    assert {release("there", name) for name in others} == {release("here")}
    assert len({release("here", name) for name in ("", *counted)}) == 4


def test_folders_that_are_named_as_input_still_train_on_the_gaze_that_all_have(study, tmp_path):
    old = study.recordings[0].results
    writer = FeatureWriter((new := shutil.copytree(old, tmp_path / "new")) / FEATURES_FILE)
    for face in read_features(old):
        writer.add(by_network(face, BIAS))
    writer.close()
    (labels := tmp_path / "labels.csv").write_text("start,end,zone\n0,2,front\n2,4,left\n")
    pairs, warnings = [(old, labels), (new, labels)], []
    frames = train_zones(pairs, tmp_path / "model", method="paper", warn=warnings.append)
    assert frames == {"front": 40, "left": 40}
    assert "before the eye network" in warnings[0] and "another release" in warnings[1]
    forest, _ = read_zone_model(tmp_path / "model")
    assert forest.gaze_method is GazeMethod.UNKNOWN
    assert forest.coverage[0, 1, 0] < forest.coverage[1, 0, 0]  # the road ends before the left
    for folder in (old, new):
        assert list(map(forest.vote, read_features(folder))) == LOOKS


def test_a_correction_in_the_middle_of_a_long_log_is_noticed(study, monkeypatch):
    monkeypatch.setattr(stamp, "_WHOLE_BYTES", 40)
    monkeypatch.setattr(stamp, "_END_BYTES", 20)
    (recording,) = study.recordings
    work_on(recording, True)
    log = recording.inputs[0]
    log.write_text(log.read_text().replace("1.5,front", "1.5,right"))
    assert outdated(recording) == {"tracking"}


def test_so_is_a_change_in_the_vehicle_file(tmp_path):
    (car := tmp_path / "car.yaml").write_text("one")
    (manifest := tmp_path / "study.yaml").write_text(
        json.dumps({"recordings": [{"inputs": "a.log", "settings": {"can": CAN}}]})
    )
    config = settings_of(read_study(manifest).recordings[0])
    before = stamp.made_from([], config, "cabin")
    car.write_text("two")
    assert stamp.made_from([], config, "cabin")["tracking"] != before["tracking"]
