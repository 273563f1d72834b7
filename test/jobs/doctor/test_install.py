import shutil

from gaze_dynamics.io.models.downloads import FOLDER_VARIABLE, MEDIAPIPE, fetch
from gaze_dynamics.jobs.doctor.install import check_weights
from support.findings import assert_troubles


def test_weights_that_are_missing_then_right_then_damaged(tmp_path, monkeypatch):
    weights = fetch(MEDIAPIPE)
    monkeypatch.setenv(FOLDER_VARIABLE, str(tmp_path))
    assert_troubles([check_weights()], "fault weights: *not found*gaze-dynamics download*")
    for path in weights[:2]:  # all that release 0.1 fetched
        shutil.copy(path, tmp_path)
    assert_troubles([check_weights()], "fault weights: *palm*earlier release*filled again*")
    for path in weights:
        shutil.copy(path, tmp_path)
    assert_troubles([check_weights()])
    (tmp_path / weights[1].name).write_bytes(b"cut short")
    assert_troubles([check_weights()], f"fault weights: *{weights[1].name}: differs*")
