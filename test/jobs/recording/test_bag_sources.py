import pytest

from gaze_dynamics.jobs.recording.open import open_recording
from gaze_dynamics.pipeline.config import Config
from support.recordings import camera_info, image, shade, write_bag


@pytest.mark.parametrize(("name", "focal"), [("image_raw", 50), ("image_rect", 40)])
def test_a_rectified_topic_gets_the_rectified_model(tmp_path, name, focal):
    info = camera_info(50, t=1)
    info.p[:] = 40, 0, 32, 0, 0, 40, 24, 0, 0, 0, 1, 0
    messages = [("/dms/camera_info", 1, info), (f"/dms/{name}", 2, image(shade(0), t=2))]
    with open_recording([write_bag(tmp_path / "bag", messages)], Config()) as recording:
        (_, intrinsics), _ = recording
    assert intrinsics.fx == focal
