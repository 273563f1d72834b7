"""No command removes or replaces what it did not write, with or without --overwrite."""

import json

import pytest

from gaze_dynamics.core.errors import InputError
from gaze_dynamics.io.study import study_of
from gaze_dynamics.jobs.analyze import analyze
from gaze_dynamics.jobs.batch.worker import work_on
from gaze_dynamics.jobs.evaluate import evaluate
from gaze_dynamics.jobs.mine import mine
from gaze_dynamics.jobs.results.writer import Results
from gaze_dynamics.jobs.train_takeover import train_takeover
from support.recordings import write_zone_log

LISTED = ["report.html", "summary.json", "thesis.tex"]
SUMMARIES = {
    "a list of files": {"files": ["thesis.tex"]},
    "complete": {"complete": True, "files": LISTED},
    "unfinished": {"complete": False, "files": LISTED},
    "only names like ours": {"complete": True, "tool": "theirs", "files": LISTED[:2]},
    "calibrate's": {"complete": True, "mounts": {}, "zones": {}, "confused": [], "files": LISTED},
    "no object": [1, 2],
}


@pytest.fixture
def log(tmp_path):
    return write_zone_log(tmp_path / "drive.csv", [("front", 1)])


def contents(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir()}


@pytest.mark.parametrize("summary", SUMMARIES.values(), ids=SUMMARIES)
def test_a_folder_with_another_summary_is_left_as_it_is(log, tmp_path, summary):
    (out := tmp_path / "results" / "drive").mkdir(parents=True)
    for name in LISTED:
        (out / name).write_text(json.dumps(summary))
    before = contents(out)
    with pytest.raises(InputError, match=r"summary\.json: .* did not write it"):
        analyze(log, out, overwrite=True)
    (recording,) = study_of([log], out.parent, None).recordings
    assert all("did not write it" in work_on(recording, flag).error for flag in (False, True))
    assert contents(out) == before


def test_a_file_that_only_has_one_of_our_names_is_kept(log, tmp_path):
    analyze(log, out := tmp_path / "out")
    (out / "vehicle.csv").write_text("mine")
    before = contents(out)
    with pytest.raises(InputError, match=r"vehicle\.csv: .* did not write it"):
        analyze(log, out, overwrite=True)
    assert contents(out) == before


def test_our_own_summary_cannot_list_other_files_away(log, tmp_path):
    summary = analyze(log, out := tmp_path / "out")
    (out / "notes.txt").write_text("mine")
    summary["files"] += ["notes.txt", "../drive.csv", 7]
    (out / "summary.json").write_text(json.dumps(summary))
    analyze(log, out, overwrite=True)
    assert (out / "notes.txt").exists() and log.exists()


def test_evaluate_spares_the_results_of_analyze(log, manifest, tmp_path):
    analyze(log, out := tmp_path / "out")
    with pytest.raises(InputError, match="did not write it"):
        evaluate("maneuver", manifest, out, overwrite=True)


@pytest.mark.parametrize("overwrite", [False, True])
def test_a_folder_takes_one_run_at_a_time(log, tmp_path, overwrite):
    second = Results(out := tmp_path / "out", overwrite=overwrite)
    with Results(out, title="first"):
        with pytest.raises(InputError, match="another run is writing"), second:
            pass
        with pytest.raises(InputError, match=r"another run is writing|--overwrite"):
            analyze(log, out, overwrite=overwrite)
    assert json.loads((out / "summary.json").read_text())["title"] == "first"
    assert sorted(contents(out)) == ["report.html", "summary.json"]


def test_a_run_that_was_overtaken_since_its_start_replaces_nothing(log, tmp_path):
    slow = Results(out := tmp_path / "out")
    analyze(log, out)
    before = contents(out)
    with pytest.raises(InputError, match="--overwrite"), slow:
        pass
    assert contents(out) == before


def test_a_model_replaces_only_a_model(tmp_path):
    (table := tmp_path / "a.csv").write_text("takeover_s,condition\n" + "2,attentive\n" * 30)
    (notes := tmp_path / "car.yaml").write_text("mine")
    with pytest.raises(InputError, match="did not write it"):
        train_takeover(table, notes, overwrite=True)
    assert notes.read_text() == "mine"


def test_mining_replaces_no_labels_that_were_made_by_hand(log, tmp_path):
    (manifest := tmp_path / "study.yaml").write_text("recordings: [{inputs: drive.csv}]")
    (labels := tmp_path / "labels").mkdir()
    (labels / "drive.csv").write_text("start,end,zone\n0,1,front\n")
    for source, out in ((manifest, labels), (tmp_path / "lanes.csv", labels / "drive.csv")):
        with pytest.raises(InputError, match="did not write it"):
            mine(source, out, overwrite=True)
