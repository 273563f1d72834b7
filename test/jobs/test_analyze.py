import json
from collections import Counter

import cv2
import numpy as np
import pytest

from gaze_dynamics.core.errors import InputError
from gaze_dynamics.io.features import read_features
from gaze_dynamics.io.media.video import VideoReader
from gaze_dynamics.jobs.analyze import analyze
from gaze_dynamics.pipeline.config import Config
from gaze_dynamics.vision.face.stage import FaceStage
from support.faces import noisy
from support.recordings import image, read_table, shade, write_bag, write_video, write_zone_log

TOPIC = "/dms/image_raw"


def column(out, table, name):
    return [row[name] for row in read_table(out / f"{table}.csv")]


@pytest.fixture(scope="module")
def clip_results(face_clip, tmp_path_factory):
    out = tmp_path_factory.mktemp("clip")
    return out, analyze(face_clip, out)


@pytest.fixture
def log(tmp_path):
    return write_zone_log(tmp_path / "log.csv", [("front", 6), ("left", 1), ("front", 3)])


def test_a_real_clip_fills_every_table_and_shows_no_face(clip_results):
    out, summary = clip_results
    for table, columns in {
        "faces": "t,camera,source,found,head_azimuth_deg,head_elevation_deg,head_roll_deg,"
        "gaze_azimuth_deg,gaze_elevation_deg,left_iris_x,left_iris_y,right_iris_x,right_iris_y,eyes",
        "zones": "t,zone",
        "glances": "start,end,zone",
        "dynamics": "t,accumulation_unknown,accumulation_front",
        "maneuvers": "t,p_keep,p_left,p_right,fitness_keep,fitness_left,fitness_right,alarm",
    }.items():
        assert (out / f"{table}.csv").read_text().startswith(columns)
    others = {file.name for file in out.iterdir() if file.suffix != ".csv"}
    assert others == {
        "calibration.yaml",
        "features.bin",
        "gaze.bin",
        "report.html",
        "results.mcap",
        "summary.json",
    }
    assert summary == json.loads((out / "summary.json").read_text())
    assert summary["cameras"]["cabin"]["found_share"] > 0.95 and not summary["warnings"]
    assert column(out, "faces", "t") == column(out, "zones", "t")
    assert [face.frame_id for face in read_features(out)] == ["toward_cabin"] * 120


def test_front_is_estimated_first_and_is_provisional(clip_results):
    out, summary = clip_results
    assert summary["front"] == "provisional"
    assert "learning_front" not in column(out, "zones", "reason")
    assert Counter(column(out, "zones", "zone")).most_common(1)[0][0] == "front"


def test_the_written_calibration_reproduces_the_run_and_is_only_read(
    clip_results, face_clip, tmp_path
):
    first, _ = clip_results
    calibration = tmp_path / "calibration.yaml"
    calibration.write_bytes((first / "calibration.yaml").read_bytes())
    analyze(face_clip, tmp_path, config=Config(calibration=calibration))
    for name in ("calibration.yaml", "zones.csv", "glances.csv", "maneuvers.csv"):
        assert (tmp_path / name).read_bytes() == (first / name).read_bytes()


def test_overwrite_spares_the_calibration_that_it_was_given(face_clip, tmp_path):
    analyze(face_clip, tmp_path)
    config = Config(calibration=tmp_path / "calibration.yaml")
    assert analyze(face_clip, tmp_path, config=config, overwrite=True)["complete"]
    assert config.calibration.exists()


def test_each_camera_gets_a_video_and_no_frame_is_tracked_twice(face_clip, tmp_path, monkeypatch):
    steps, step = [], FaceStage.step
    monkeypatch.setattr(FaceStage, "step", lambda *both: steps.append(1) or step(*both))
    blind = write_video(tmp_path / "blind.mp4", [shade(0)] * 10)
    summary = analyze([face_clip, blind], tmp_path, video=True)
    assert len(steps) == 130 and summary["zone_shares"]["unknown"] < 0.05
    for camera, count, bright in ("cabin1", 120, True), ("cabin2", 10, False):
        with VideoReader(tmp_path / f"annotated_{camera}.mp4") as video:
            pictures = [frame.pixels[:400].mean() > 30 for frame in video]
        assert pictures == [bright] * count


def test_an_empty_seat_is_unknown_throughout(tmp_path):
    summary = analyze(write_video(tmp_path / "a.mp4", [shade(90)] * 10), tmp_path)
    assert summary["zone_shares"]["unknown"] == 1 and "estimate Front" in summary["warnings"][0]
    assert set(column(tmp_path, "maneuvers", "p_keep")) == {""}
    assert not (tmp_path / "calibration.yaml").exists()


@pytest.mark.parametrize("order", ["<u2", ">u2"])
def test_a_face_is_found_in_a_ten_bit_infrared_bag(portrait, tmp_path, order):
    grey = (cv2.cvtColor(portrait, cv2.COLOR_BGR2GRAY).astype(np.uint16) * 4).astype(order)
    messages = [(TOPIC, 1 + n, image(grey, "mono16", 1 + n / 10, padding=6)) for n in range(5)]
    summary = analyze(write_bag(tmp_path / "bag", messages), tmp_path / "out")
    assert summary["cameras"]["cabin"]["found_share"] == 1


def test_a_looping_bag_resumes_and_a_slip_splits_no_glance(portrait, tmp_path):
    lap, rng = [100 + n / 10 for n in range(20)], np.random.default_rng(0)
    times = [*lap[:10], lap[9] - 0.04, lap[9], *lap[10:], *lap]
    messages = [
        (f"/{camera}/image_raw", 1 + n / 10, image(noisy(portrait, rng, sigma=2), t=t))
        for n, t in enumerate(times)
        for camera in "ab"
    ]
    config = Config(cameras={"a": {}, "b": {}})
    summary = analyze(write_bag(tmp_path / "bag", messages), tmp_path, config=config)
    assert [(i["dropped_late"], i["jumps_back"]) for i in summary["inputs"]] == [(2, 1)] * 2
    glances = read_table(tmp_path / "glances.csv")
    assert [tuple(row.values()) for row in glances] == [("100.0", "102.0", "front")] * 2


def test_time_advances_through_a_bag_of_zero_stamps(portrait, tmp_path):
    messages = [(TOPIC, 50 + n / 4, image(portrait)) for n in range(20)]
    summary = analyze(write_bag(tmp_path / "bag", messages), tmp_path)
    assert len(summary["warnings"]) == 1 and summary["duration_s"] == 4.75


def test_a_zone_log_enters_after_the_zones(log, tmp_path):
    summary = analyze(log, tmp_path / "out")
    assert set(summary["rows"]) == {
        "zones.csv",
        "glances.csv",
        "dynamics.csv",
        "maneuvers.csv",
        "tasks.csv",
        "state.csv",
    }
    glances = [tuple(row.values()) for row in read_table(tmp_path / "out/glances.csv")]
    assert glances == [("0.0", "6.0", "front"), ("6.0", "7.0", "left"), ("7.0", "10.0", "front")]
    last = read_table(tmp_path / "out/dynamics.csv")[-1]
    descriptors = [last[f"{name}_left"] for name in ("accumulation", "frequency", "duration")]
    assert descriptors == ["0.2", "0.2", "1"]


def test_a_zone_log_with_signals_fills_the_vehicle_table(tmp_path):
    (tmp_path / "log.csv").write_text(
        "t,zone,speed_mps,turn_signal\n1,front,20,left\n1.1,front,,\n"
    )
    analyze(tmp_path / "log.csv", tmp_path)
    assert (tmp_path / "vehicle.csv").read_text().split() == [
        "t,speed_mps,steering_wheel_deg,turn_signal,control_mode,"
        "steering_torque_nm,hands_on,accelerator,brake,belt",
        "1.0,20,,left,,,,,,",
        "1.1,,,,,,,,,",
    ]


def test_a_failed_check_costs_no_earlier_result_and_blocks_no_retry(log, tmp_path):
    bad, out = tmp_path / "bad.csv", tmp_path / "out"
    bad.write_text(log.read_text() + "10,sunroof\n")
    with pytest.raises(InputError, match="sunroof"):
        analyze(bad, out)
    with pytest.raises(InputError, match=r"gone\.yaml: no such calibration"):
        analyze(log, out, config=Config(calibration=tmp_path / "gone.yaml"))
    assert not out.exists()
    summary = analyze(log, out)
    with pytest.raises(InputError, match="sunroof"):
        analyze(bad, out, overwrite=True)
    with pytest.raises(InputError, match="an input would be replaced"):
        analyze(out / "zones.csv", out, overwrite=True)
    assert json.loads((out / "summary.json").read_text()) == summary


def test_nothing_is_printed_off_a_terminal(log, tmp_path, capfd):
    analyze(log, tmp_path / "out")
    assert capfd.readouterr() == ("", "")


def test_real_cabin_road_and_can_recordings_together(shared_data, tmp_path):
    can, road = shared_data / "can", shared_data / "road" / "solidWhiteRight.mp4"
    start = float(read_table(can / "reference_speed.csv")[0]["t"])
    bus = {"dbc": can / "toyota_new_mc_pt_fixed.dbc", "vehicle": "rav4", "time_offset_s": -start}
    inputs = [shared_data / "demo_clips" / "incluit_video3.mp4", road, can / "rav4_powertrain.log"]
    summary = analyze(inputs, tmp_path, config=Config(can=bus, road_camera={"source": str(road)}))
    assert (summary["rows"]["faces.csv"], summary["rows"]["lanes.csv"]) == (101, 221)
    states = read_table(tmp_path / "state.csv")
    missing = {round(float(row["t"])): row["missing_inputs"].split(";") for row in states}
    assert not {"cabin", "lane", "vehicle"} & set(missing[3])
    assert {"cabin", "lane"} <= set(missing[30])


def test_a_stream_is_refused_by_its_public_name(tmp_path):
    with pytest.raises(InputError, match=r"^rtsp://127\.0\.0\.1:9: a stream is not a recording"):
        analyze("rtsp://u:secret@127.0.0.1:9/x", tmp_path / "out")
