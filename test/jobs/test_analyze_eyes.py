from itertools import pairwise

import cv2
import numpy as np
import pytest

from gaze_dynamics.core.errors import InputError
from gaze_dynamics.jobs.analyze import analyze
from gaze_dynamics.pipeline.config import Config
from support.eye_images import eye_image, pupil_centre
from support.eye_recordings import write_eye_video, write_gaze_log, write_reading_log
from support.recordings import image, read_table, write_bag, write_zone_log
from support.task_signals import reading


@pytest.fixture(scope="module")
def eye_video(tmp_path_factory):
    return write_eye_video(tmp_path_factory.mktemp("eye") / "left_eye.mp4")


def starts(folder, event):
    rows = read_table(folder / "eye_events.csv")
    return [float(row["start"]) for row in rows if row["event"] == event]


def test_an_eye_video_gives_pupils_and_events(eye_video, tmp_path):
    summary = analyze(eye_video, tmp_path, role="eye")
    assert set(summary["rows"]) == {"pupils.csv", "eye_events.csv", "tasks.csv"}
    found = [row["found"] for row in read_table(tmp_path / "pupils.csv")]
    assert found == ["1"] * 60 + ["0"] * 5 + ["1"] * 35
    assert starts(tmp_path, "saccade") == pytest.approx([1, 2, 3], abs=0.05)
    assert starts(tmp_path, "blink") == pytest.approx([2.4], abs=0.05)
    events = read_table(tmp_path / "eye_events.csv")
    assert all(one["end"] == other["start"] for one, other in pairwise(events))


def test_eye_stills_give_pupils_only(tmp_path):
    (tmp_path / "eyes").mkdir()
    cv2.imwrite(str(tmp_path / "eyes/a.png"), eye_image(30, -10))
    cv2.imwrite(str(tmp_path / "eyes/b.png"), eye_image(opening=0))
    cv2.imwrite(str(tmp_path / "eyes/0.png"), eye_image()[:20, :20])
    (warning,) = analyze(tmp_path / "eyes", tmp_path / "out", role="eye")["warnings"]
    assert warning.startswith("0.png: a 20x20 picture")
    _, seen, shut = read_table(tmp_path / "out/pupils.csv")
    assert (float(seen["x"]), float(seen["y"])) == pytest.approx(pupil_centre(30, -10), abs=1.5)
    assert (seen["source"], shut["source"], shut["found"], shut["x"]) == ("a.png", "b.png", "0", "")


def test_a_bag_feeds_the_eye_camera(tmp_path):
    frames = [
        ("/glasses/image_raw", t, image(eye_image(seed=n), "mono8", t))
        for n, t in enumerate(np.arange(1, 1.4, 0.04))
    ]
    write_bag(tmp_path / "bag", frames)
    summary = analyze(tmp_path / "bag", tmp_path / "out", role="eye")
    assert summary["pupils"]["found_share"] == 1


def test_the_eye_camera_joins_the_cabin_camera(face_clip, eye_video, tmp_path):
    summary = analyze([eye_video, face_clip], tmp_path, config=Config(eye_camera={}))
    assert {"faces.csv", "zones.csv", "pupils.csv", "state.csv"} <= set(summary["rows"])
    assert starts(tmp_path, "saccade") == pytest.approx([1, 2, 3], abs=0.05)


def test_without_its_video_the_eye_camera_gives_way_to_the_cabin(face_clip, tmp_path):
    summary = analyze(face_clip, tmp_path, config=Config(eye_camera={}))
    assert summary["eye_events"]["source"] == "cabin"
    assert "no input was read for eye_camera" in summary["warnings"]
    assert {row["task"] for row in read_table(tmp_path / "tasks.csv")} <= {"unknown", "none"}


def test_a_gaze_log_in_degrees_keeps_its_directions(tmp_path):
    t = np.arange(120) / 60
    noise = np.random.default_rng(0).normal(0, 0.03, (2, 120))
    log = write_gaze_log(
        tmp_path / "g.csv", t, *(noise + np.outer([8, -3], t > 1)), "t,x_deg,y_deg"
    )
    analyze(log, tmp_path / "out")
    (row,) = (r for r in read_table(tmp_path / "out/eye_events.csv") if r["event"] == "saccade")
    assert (float(row["dx"]), float(row["dy"])) == pytest.approx((8, -3), abs=0.3)
    assert row["unit"] == "deg"


def test_reading_ends_readiness_until_the_driver_is_back(tmp_path):
    gaze = write_reading_log(tmp_path / "gaze.csv", 35, start_s=1005)
    write_zone_log(tmp_path / "zones.csv", [("front", 5), ("center_stack", 35), ("front", 10)])
    settings = Config(eye_tracker={"time_offset_s": -1000})
    analyze([gaze, tmp_path / "zones.csv"], tmp_path / "out", config=settings)
    tasks = {row["t"]: row["task"] for row in read_table(tmp_path / "out/tasks.csv")}
    assert [tasks[t] for t in ("4.0", "12.0", "39.0", "43.0")] == [
        "none",
        "visual_task",
        "reading",
        "none",
    ]
    states = {row["t"]: row for row in read_table(tmp_path / "out/state.csv")}
    assert "task:reading" in states["43.0"]["reasons"].split(";")
    assert [states[t]["readiness"] for t in ("4.0", "43.0", "45.0")] == [
        "ready",
        "not_ready",
        "ready",
    ]


def test_gaze_gives_the_same_events_alone_and_in_company(tmp_path):
    gaze = write_reading_log(tmp_path / "gaze.csv", 8)
    write_zone_log(tmp_path / "zones.csv", [("front", 8)])
    analyze(gaze, tmp_path / "alone")
    analyze([gaze, tmp_path / "zones.csv"], tmp_path / "both")
    alone, both = (read_table(tmp_path / name / "eye_events.csv") for name in ("alone", "both"))
    assert alone == both


def test_one_table_may_hold_gaze_and_zones(tmp_path):
    header, *rows = write_reading_log(tmp_path / "both.csv", 15).read_text().splitlines()
    (tmp_path / "both.csv").write_text("\n".join([f"{header},zone", *(f"{r},front" for r in rows)]))
    analyze(tmp_path / "both.csv", tmp_path / "out")
    assert "task:reading" in read_table(tmp_path / "out/state.csv")[-1]["reasons"]


@pytest.mark.parametrize(("scale", "centre", "largest"), [(0.02, 0.5, 0.4), (0.1, 0, 3)])
def test_normalised_gaze_makes_no_leap_beyond_its_field(tmp_path, scale, centre, largest):
    t = np.arange(1200) / 60
    points = reading(t)
    x, y = (points - np.median(points, axis=1, keepdims=True)) * scale + centre
    summary = analyze(write_gaze_log(tmp_path / "g.csv", t, x + 3 * (t > 18), y), tmp_path / "out")
    assert summary["inputs"][0]["normalised"] == bool(centre)
    moves = [abs(float(row["dx"] or 0)) for row in read_table(tmp_path / "out/eye_events.csv")]
    assert max(moves) == pytest.approx(largest, rel=0.15)


def test_days_between_recordings_keep_the_tasks_in_order(tmp_path):
    t = np.arange(360) / 60
    log = write_gaze_log(tmp_path / "g.csv", np.r_[t, t + 1e5], *np.tile(reading(t), 2))
    analyze(log, tmp_path / "out")
    assert (np.diff([float(row["t"]) for row in read_table(tmp_path / "out/tasks.csv")]) > 0).all()


def test_a_recording_has_one_source_of_gaze(eye_video, tmp_path):
    gaze = write_reading_log(tmp_path / "gaze.csv", 2)
    for inputs in ([gaze, gaze], [gaze, eye_video]):
        with pytest.raises(InputError, match="only one eye tracker's file or eye camera"):
            analyze(inputs, tmp_path / "out", config=Config(eye_camera={}))
    assert not (tmp_path / "out").exists()
