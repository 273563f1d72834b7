from dataclasses import replace

import cv2
import numpy as np
import pytest

from gaze_dynamics.core.errors import InputError
from gaze_dynamics.io.messages.camera_info import intrinsics_from, model_on, read_camera_info
from support.recordings import ROS1, ROS2, camera_info

FILE = """\
image_width: 640
image_height: 480
camera_name: cabin
camera_matrix: {rows: 3, cols: 3, data: [500, 0, 321.5, 0, 501, 239, 0, 0, 1]}
distortion_model: plumb_bob
distortion_coefficients: {rows: 1, cols: 5, data: [-0.2, 0.1, 0, 0, 0]}
"""


def test_reads_the_standard_file(tmp_path):
    (tmp_path / "cabin.yaml").write_text(FILE)
    info = read_camera_info(tmp_path / "cabin.yaml")
    lens = info.intrinsics()
    assert (lens.width, lens.fx, lens.fy, lens.cx, lens.cy) == (640, 500, 501, 321.5, 239)
    assert info.d == (-0.2, 0.1, 0, 0, 0)


def test_a_short_matrix_is_named(tmp_path):
    (tmp_path / "cabin.yaml").write_text(FILE.replace(", 0, 0, 1]", "]"))
    with pytest.raises(InputError, match=r"cabin\.yaml: camera_matrix"):
        read_camera_info(tmp_path / "cabin.yaml")


@pytest.mark.parametrize("store", [ROS2, ROS1], ids=["ros2", "ros1"])
def test_reads_the_message(store):
    lens = intrinsics_from(camera_info(50, t=2.5, store=store))
    assert (lens.stamp, lens.width, lens.fx, lens.cx) == (2_500_000_000, 64, 50, 32)


def test_a_region_of_interest_moves_the_centre():
    lens = intrinsics_from(camera_info(50, roi=(10, 4, 20, 30)))
    assert (lens.width, lens.height, lens.cx, lens.cy) == (30, 20, 22, 20)


@pytest.mark.parametrize("focal", [0, float("nan")])
def test_an_uncalibrated_camera_has_no_intrinsics(focal):
    assert intrinsics_from(camera_info(focal)) is None


@pytest.mark.parametrize(
    ("topic", "focal", "distortion"),
    [
        ("/image_rect_cam/image_raw", 500, (-0.2, 0.1, 0, 0, 0)),
        ("/cam/image_rect", 400, ()),
        ("/cam/image_rect_color/compressed", 400, ()),
    ],
)
def test_rectified_images_have_the_projection_and_no_distortion(tmp_path, topic, focal, distortion):
    projection = "projection_matrix: {data: [400, 0, 320, 0, 0, 450, 240, 0, 0, 0, 1, 0]}"
    (tmp_path / "cabin.yaml").write_text(FILE + projection)
    lens = model_on(topic, read_camera_info(tmp_path / "cabin.yaml").intrinsics())
    assert (lens.fx, lens.distortion) == (focal, distortion)


@pytest.mark.parametrize("name", ["equidistant", "fisheye", "Kannala Brandt4"])
@pytest.mark.parametrize("d", [(0.1, 0.2, 0, 0), (0, 0, 0, 0, 0), ()], ids=str)
def test_a_fisheye_is_one_by_any_name_and_with_no_coefficients(tmp_path, name, d):
    text = FILE.partition("distortion_model")[0]
    path = tmp_path / "cabin.yaml"
    path.write_text(f"{text}distortion_model: {name}\ndistortion_coefficients: {list(d)}\n")
    message = replace(camera_info(50), distortion_model=name, d=np.array(d, float))
    expected = d[:4] or (0, 0, 0, 0)
    assert read_camera_info(path).intrinsics().distortion == expected
    assert intrinsics_from(message).distortion == expected


def test_an_unknown_lens_is_never_passed_over(tmp_path):
    (tmp_path / "cabin.yaml").write_text(FILE.replace("plumb_bob", "fov"))
    with pytest.raises(InputError, match="distortion_model 'fov' is none of plumb_bob"):
        read_camera_info(tmp_path / "cabin.yaml")
    message = replace(camera_info(50), distortion_model="fov", d=np.ones(1))
    assert intrinsics_from(message).unknown_lens == "fov"


def test_uneven_binning_makes_pixels_oblong():
    lens = intrinsics_from(replace(camera_info(50), binning_x=2))
    assert (lens.width, lens.height, lens.fx, lens.fy, lens.cx) == (32, 48, 25, 50, 16)


KALIBR = """\
cam{n}:
  camera_model: pinhole
  intrinsics: [{fx}, 301.0, 322.5, 238.5]
  distortion_model: {model}
  distortion_coeffs: [-0.1, 0.02, 0.001, 0.002]
  resolution: [640, 480]
  rostopic: /cam{n}/image_raw
"""


@pytest.mark.parametrize(("model", "count"), [("radtan", 5), ("equidistant", 4)])
def test_reads_a_kalibr_file(tmp_path, model, count):
    (tmp_path / "chain.yaml").write_text(KALIBR.format(n=0, fx=300, model=model))
    lens = read_camera_info(tmp_path / "chain.yaml").intrinsics()
    assert (lens.width, lens.fx, lens.fy, lens.cx, lens.cy) == (640, 300, 301, 322.5, 238.5)
    assert lens.distortion == (-0.1, 0.02, 0.001, 0.002, 0)[:count]


def test_the_topic_picks_one_of_kalibrs_cameras(tmp_path):
    path = tmp_path / "chain.yaml"
    cameras = (KALIBR.format(n=n, fx=300 + n, model="radtan") for n in range(2))
    path.write_text("%YAML:1.0 # as OpenVINS keeps it\n" + "".join(cameras))
    assert read_camera_info(path, "/cam1/image_raw/compressed").intrinsics().fx == 301
    with pytest.raises(InputError, match=r"2 cameras.*/cam0/image_raw, /cam1/image_raw"):
        read_camera_info(path)
    path.write_text(KALIBR.format(n=0, fx=300, model="radtan").replace("pinhole", "omni"))
    with pytest.raises(InputError, match="camera_model 'omni'"):
        read_camera_info(path)


def write_opencv(path, coefficients, **more):
    storage = cv2.FileStorage(str(path), cv2.FILE_STORAGE_WRITE)
    matrix = np.array(((500.0, 0, 321.5), (0, 501, 239), (0, 0, 1)))
    values = {"image_width": 640, "image_height": 480, "camera_matrix": matrix, **more}
    for key, value in (values | {"distortion_coefficients": np.array([coefficients])}).items():
        storage.write(key, value)
    storage.release()
    return path


@pytest.mark.parametrize(("count", "more"), [(5, {}), (8, {}), (4, {"fisheye_model": 1})])
def test_reads_what_opencv_writes(tmp_path, count, more):
    coefficients = tuple(np.linspace(-0.1, 0.1, count))
    path = write_opencv(tmp_path / "lens.yml", coefficients, **more)
    for header in (path.read_text().partition("\n")[0], "%YAML:1.0"):  # this version's, and 4's
        path.write_text(header + "\n" + path.read_text().partition("\n")[2])
        lens = read_camera_info(path).intrinsics()
        assert (lens.height, lens.fy, lens.distortion) == (480, 501, pytest.approx(coefficients))


def test_four_coefficients_from_opencv_do_not_tell_the_lens(tmp_path):
    with pytest.raises(InputError, match="add `distortion_model: equidistant`"):
        read_camera_info(write_opencv(tmp_path / "lens.yml", (0.1, 0.0, 0.0, 0.0)))
