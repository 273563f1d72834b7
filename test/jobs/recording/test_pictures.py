"""Pictures that are turned, mirrored, stretched or untimed, through the whole of `analyze`."""

import cv2
import numpy as np
import pytest

from gaze_dynamics.core.errors import InputError
from gaze_dynamics.io.features import read_features
from gaze_dynamics.jobs.analyze import analyze
from gaze_dynamics.pipeline.config import Config
from support.recordings import image, read_table, shade, write_bag, write_lens, write_video

MOUNT = {"azimuth_deg": -20, "elevation_deg": 10}


def camera(**settings):
    return Config(cameras={"cabin": settings})


def heads(folder):
    """In the cabin frame, in degrees."""
    faces = read_features(folder)
    return np.degrees([(f.head_azimuth, f.head_elevation, f.head_roll) for f in faces])


def rolled(pixels, degrees):
    """As a camera sees it whose top leans so far to the driver's right."""
    square = cv2.copyMakeBorder(pixels, 48, 48, 0, 0, cv2.BORDER_REPLICATE)
    return cv2.warpAffine(square, cv2.getRotationMatrix2D((263.5, 263.5), -degrees, 1), (528, 528))


@pytest.mark.parametrize(
    ("roll", "given", "mirrored"),
    [(20, 20, False), (70, 70, False), (-110, -110, True), (180, 0, False)],
)
def test_a_rolled_camera_gives_the_same_head_in_the_cabin(
    portrait, tmp_path, roll, given, mirrored
):
    for name, turn, settings in (
        ("control", 0, {"mount": MOUNT}),
        ("rolled", roll, {"mount": MOUNT | {"roll_deg": given}, "mirrored": mirrored}),
    ):
        pixels = rolled(portrait, turn)[:, :: -1 if settings.get("mirrored") else 1]
        messages = [("/cabin/image_raw", 1 + n / 10, image(pixels, t=1 + n / 10)) for n in range(3)]
        write_bag(tmp_path / f"{name}_bag", messages)
        summary = analyze(tmp_path / f"{name}_bag", tmp_path / name, config=camera(**settings))
    assert heads(tmp_path / "rolled") == pytest.approx(heads(tmp_path / "control"), abs=3)
    assert any("upside down" in text for text in summary["warnings"]) == (roll != given)


def test_a_mounted_camera_with_a_calibration_of_another_aspect_is_refused_at_once(tmp_path):
    video = write_video(tmp_path / "a.mp4", [shade(9)] * 2)
    lens = write_lens(tmp_path / "lens.yaml", 640, 360, 500)
    with pytest.raises(InputError, match=r"lens\.yaml: the calibration is for 640x360.*64x48"):
        analyze(video, tmp_path / "out", config=camera(camera_info=lens, mount=MOUNT))
    assert not (tmp_path / "out").exists()
    road = Config(road_camera={"camera_info": lens})
    summary = analyze(video, tmp_path / "out", config=road, role="road")
    assert any("lens.yaml is not used" in text for text in summary["warnings"])


def test_the_rate_of_raw_streams_comes_from_the_option_or_the_settings(tmp_path):
    raw = {"codec": "mjpeg", "pixels": "yuvj420p"}
    videos = [write_video(tmp_path / f"{name}.mjpeg", [shade(9)] * 3, **raw) for name in "ab"]
    with pytest.raises(InputError, match="states no frame rate"):
        analyze(videos, tmp_path / "none")
    with pytest.raises(InputError, match="--frame-rate: frame_rate_hz"):
        analyze(videos, tmp_path / "none", frame_rate_hz=0)
    analyze(videos, tmp_path / "option", frame_rate_hz=20)
    analyze(videos[0], tmp_path / "settings", config=camera(frame_rate_hz=20))
    for name in ("option", "settings"):
        assert {float(row["t"]) for row in read_table(tmp_path / name / "faces.csv")} == {
            0,
            0.05,
            0.1,
        }


@pytest.mark.parametrize(
    ("case", "faulty", "control"),
    [
        ("upside-down-camera", ("in.mp4", "car.yaml"), ("control.mp4", "control.yaml")),
        ("upside-down-camera", ("in.mp4", None), ("control.mp4", None)),
        ("non-square-pixels", ("in.mp4", "car.yaml"), ("control.mp4", "car.yaml")),
        ("mirror-flag", ("in.mp4", "car.yaml"), ("control.mp4", "car.yaml")),
        ("raw-stream-rate", ("dcamera.hevc", None), ("control.mp4", None)),
        ("fisheye-calibration", ("in.mp4", "car.yaml"), ("in.mp4", "control.yaml")),
    ],
)
@pytest.mark.slow
def test_a_reported_fault_reads_as_its_control(shared_data, tmp_path, case, faulty, control):
    folder, alerts = shared_data / "faults" / case, {}
    if case == "raw-stream-rate":
        with pytest.raises(InputError, match="states no frame rate"):
            analyze(folder / faulty[0], tmp_path / "faulty")
    for name, (video, settings) in (("faulty", faulty), ("control", control)):
        config = settings and folder / settings
        summary = analyze(folder / video, tmp_path / name, config=config, frame_rate_hz=20)
        alerts[name] = [part for a in summary["alerts"] for part in (a["start"], a["level"])]
    assert alerts["faulty"] == pytest.approx(alerts["control"], abs=0.35)
    assert np.abs(heads(tmp_path / "faulty") - heads(tmp_path / "control")).mean() < 1
