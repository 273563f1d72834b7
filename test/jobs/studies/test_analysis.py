import pytest

from gaze_dynamics.core.errors import InputError
from gaze_dynamics.io.results.folder import read_summary
from gaze_dynamics.io.study import read_study
from gaze_dynamics.jobs.analyze import analyze
from gaze_dynamics.jobs.studies.analysis import (
    ensure_analyzed,
    outdated,
)


def test_a_moved_study_is_analyzed_until_an_input_changes(manifest):
    study = read_study(manifest)
    assert not any(map(outdated, study.recordings))
    log = study.recordings[1].inputs[0]
    log.write_text("\n".join(log.read_text().splitlines()[:200]))
    assert [not outdated(r) for r in study.recordings] == [True, False, True, True]
    with pytest.raises(InputError, match=r"gaze0.*--overwrite"):
        ensure_analyzed(study)
    assert read_summary(study.recordings[1].results)["complete"]


def test_a_folder_from_analyze_is_reused_and_never_replaced(tmp_path):
    (tmp_path / "log.csv").write_text("t,zone\n0,front\n0.1,lap\n")
    analyze(tmp_path / "log.csv", tmp_path / "mine")
    (tmp_path / "study.yaml").write_text("recordings: [{inputs: log.csv, results: mine}]")
    study = read_study(tmp_path / "study.yaml")
    assert not outdated(study.recordings[0])
    (tmp_path / "log.csv").write_text("t,zone\n0,front\n")
    with pytest.raises(InputError, match="not made from the present inputs and settings of log"):
        ensure_analyzed(study)
