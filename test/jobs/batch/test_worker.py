import pytest

from gaze_dynamics.io.study import study_of
from gaze_dynamics.jobs.batch.worker import outcome_so_far, work_on
from gaze_dynamics.jobs.studies import provenance as stamp
from support.recordings import write_zone_log


@pytest.fixture
def digests(monkeypatch):
    read, content_of = [], stamp._content_of
    monkeypatch.setattr(stamp, "_content_of", lambda path: read.append(path) or content_of(path))
    return read


def test_an_input_is_digested_only_to_compare_it_and_to_stamp_its_results(tmp_path, digests):
    log = write_zone_log(tmp_path / "drive.csv", [("front", 1)])
    (recording,) = study_of([log], tmp_path / "out", None).recordings
    assert outcome_so_far(recording, False).status == "waiting"
    assert (work_on(recording, False).status, len(digests)) == ("done", 1)

    write_zone_log(log, [("front", 2)])
    assert (outcome_so_far(recording, False).status, len(digests)) == ("failed", 2)
    assert outcome_so_far(recording, True).status == "waiting"
    assert (work_on(recording, True).status, len(digests)) == ("done", 4)


def test_a_worker_never_replaces_complete_results_unasked(tmp_path):
    log = write_zone_log(tmp_path / "drive.csv", [("front", 1)])
    (recording,) = study_of([log], tmp_path / "out", None).recordings
    work_on(recording, False)
    write_zone_log(log, [("front", 2)])
    assert "--overwrite" in work_on(recording, False).error
