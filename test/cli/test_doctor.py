import os
import subprocess
import sys
from importlib.util import find_spec

import pytest

from gaze_dynamics.core.cache_folder import cache_folder
from gaze_dynamics.io.models.downloads import FOLDER_VARIABLE

WITHOUT_ROS = "import sys; sys.modules['rclpy'] = None;"


def doctor(*arguments, prelude="", **variables):
    code = f"{prelude} from gaze_dynamics.cli.main import main; main()".strip()
    line = [sys.executable, "-c", code, "doctor", *map(str, arguments)]
    environment = os.environ | variables
    return subprocess.run(line, env=environment, capture_output=True, text=True, timeout=300)


@pytest.mark.skipif(not find_spec("rclpy"), reason="needs the `ros` extra")
def test_a_sound_car_passes(face_clip, tmp_path):
    patient = "{timeout_s: 10}"  # so that a loaded machine does not fail it
    (tmp_path / "car.yaml").write_text(f"driver_state: {patient}\nzone_classifier: {patient}")
    result = doctor(face_clip, "--config", tmp_path / "car.yaml", "--duration", 1)
    assert result.returncode == 0, result.stdout + result.stderr
    for words in ("ROS: rclpy", "camera cabin: a driver's face", "DDS profile", "weights"):
        assert f"ok      {words}" in result.stdout


def test_without_ros_or_weights_it_says_what_it_skipped_and_downloads_nothing(tmp_path):
    kernels = str(cache_folder().parent)  # or they would be compiled again
    variables = {"XDG_CACHE_HOME": str(tmp_path), FOLDER_VARIABLE: "", "NUMBA_CACHE_DIR": kernels}
    result = doctor("/dev/v4l/by-id/none", prelude=WITHOUT_ROS, **variables)
    assert (result.returncode, result.stderr) == (1, "")
    for words in ("fault   weights", "skipped topics", "skipped cabin_face", "fault   camera"):
        assert words in result.stdout
    assert not list(tmp_path.rglob("*.tflite"))


def test_bad_settings_are_a_fault(tmp_path):
    (tmp_path / "car.yaml").write_text("camera: {}")
    result = doctor("--config", tmp_path / "car.yaml", prelude=WITHOUT_ROS)
    assert result.returncode == 1
    assert "fault   settings" in result.stdout
    assert "camera: unknown key" in result.stdout
