import time
from itertools import pairwise

import cv2
import numpy as np
import pytest
from diagnostic_msgs.msg import DiagnosticStatus
from sensor_msgs.msg import CameraInfo, Image

from gaze_dynamics.core.errors import InputError
from gaze_dynamics.core.stamps import SECOND
from gaze_dynamics.io.messages.convert import stamp_of
from gaze_dynamics.nodes.camera.node import CameraNode
from gaze_dynamics.pipeline.config import Config
from gaze_dynamics.pipeline.sensors import Camera
from support.streams import mjpeg_camera

CALIBRATION = """
image_width: 64
image_height: 48
camera_name: cabin
camera_matrix: {rows: 3, cols: 3, data: [70, 0, 32, 0, 71, 24, 0, 0, 1]}
distortion_model: plumb_bob
distortion_coefficients: {rows: 1, cols: 5, data: [-0.1, 0.01, 0, 0, 0]}
rectification_matrix: {rows: 3, cols: 3, data: [1, 0, 0, 0, 1, 0, 0, 0, 1]}
projection_matrix: {rows: 3, cols: 4, data: [70, 0, 32, 0, 0, 71, 24, 0, 0, 0, 1, 0]}
"""


@pytest.fixture
def video(tmp_path):
    """Five frames in half a second, each brighter by 50."""
    path = str(tmp_path / "ramp.avi")
    writer = cv2.VideoWriter(path, cv2.VideoWriter_fourcc(*"MJPG"), 10, (64, 48))
    for level in range(0, 250, 50):
        writer.write(np.full((48, 64, 3), level, np.uint8))
    writer.release()
    return path


def start(ros, **settings):
    images = ros.listen(Image, "cabin/image_raw")
    config = Config(cameras={"cabin": Camera(**settings)})
    ros.session.on_close(CameraNode(ros.session.create_node("camera"), config, "cabin").stop)
    return images


def places(images):
    return [round(image.data[0] / 50) for image in images]


def test_a_file_plays_once_in_real_time_with_its_calibration(ros, video, tmp_path):
    (tmp_path / "camera.yaml").write_text(CALIBRATION)
    infos = ros.listen(CameraInfo, "cabin/camera_info")
    began = time.time_ns()
    images = start(ros, source=video, camera_info=tmp_path / "camera.yaml")
    ros.report("camera", lambda status: status.message.endswith("ended"))
    assert places(images) == sorted(set(places(images)))
    assert places(images)[-1] == 4
    assert began + 0.39 * SECOND <= stamp_of(images[-1]) <= time.time_ns()
    assert (images[-1].encoding, images[-1].header.frame_id) == ("bgr8", "cabin")
    assert infos[-1].header == images[-1].header
    assert (infos[-1].k[4], infos[-1].d[0], infos[-1].p[10]) == (71, -0.1, 1)


def test_a_looping_file_never_goes_back_in_time(ros, video):
    infos = ros.listen(CameraInfo, "cabin/camera_info")
    images = start(ros, source=video, loop=True)
    ros.wait(lambda: len(images) > 7)
    assert all(stamp_of(a) < stamp_of(b) for a, b in pairwise(images))
    assert (infos[0].width, infos[0].k.any()) == (64, False)


def test_a_missing_file_is_refused_at_once(ros, tmp_path):
    with pytest.raises(InputError, match=r"gone\.mp4"):
        start(ros, source=str(tmp_path / "gone.mp4"))


def test_a_missing_device_is_waited_for(ros):
    start(ros, source="/dev/v4l/by-id/no-such-camera")
    report = ros.report("camera", lambda status: "No such file" in status.message)
    assert report.level == DiagnosticStatus.ERROR
    assert report.message.startswith("/dev/v4l/by-id/no-such-camera: ")


def test_a_stream_that_drops_is_opened_again_and_no_frame_is_repeated(ros):
    with mjpeg_camera() as camera:
        images = start(ros, source=camera.url)
        ros.wait(lambda: len(images) >= 5)
        camera.plugged_in = False
        report = ros.report("camera", lambda status: status.level == DiagnosticStatus.ERROR)
        assert report.message.startswith(f"http://127.0.0.1:{camera.server_port}: ")
        assert "hunter2" not in str(report) and "sesame" not in str(report)
        before, replugged = len(images), time.time_ns()
        camera.plugged_in = True
        ros.wait(lambda: len(images) >= before + 5)
    assert stamp_of(images[before]) > replugged
    assert all(a.data[0] != b.data[0] for a, b in pairwise(images))
    assert ros.count("camera", "openings") >= 2


def test_a_frame_that_was_stuck_on_its_way_is_not_passed_off_as_new(ros):
    with mjpeg_camera() as camera:
        images = start(ros, source=camera.url)
        ros.wait(lambda: images)
        camera.stall_s, stalled = 1.5, time.time_ns()
        ros.wait(lambda: stamp_of(images[-1]) > stalled + 1.6 * SECOND)
    assert all(image.data[0] == image.data[2] for image in images)  # grey, not HELD_BACK
