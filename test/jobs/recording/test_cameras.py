from itertools import pairwise

import numpy as np
import pytest

from gaze_dynamics.core.errors import InputError
from gaze_dynamics.jobs.analyze import analyze
from gaze_dynamics.jobs.recording.road_video import shows_road
from gaze_dynamics.pipeline.config import Config
from support.eye_images import eye_image
from support.eye_recordings import write_eye_video, write_reading_log
from support.recordings import image, read_table, write_bag, write_video
from support.roads import Road, render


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


def test_a_recording_has_one_source_of_gaze(eye_video, tmp_path):
    gaze = write_reading_log(tmp_path / "gaze.csv", 2)
    for inputs in ([gaze, gaze], [gaze, eye_video]):
        with pytest.raises(InputError, match="only one eye tracker's file or eye camera"):
            analyze(inputs, tmp_path / "out", config=Config(eye_camera={}))
    assert not (tmp_path / "out").exists()


def test_a_road_video_is_no_cabin_camera(face_clip, tmp_path):
    road = write_video(tmp_path / "b.mp4", [render(offset=0, travelled=n) for n in range(5)])
    summary = analyze([road, face_clip], tmp_path / "out")
    assert list(summary["cameras"]) == ["cabin"] and summary["rows"]["lanes.csv"] == 5


def test_a_road_video_needs_a_lane_only_now_and_then(face_clip, tmp_path):
    roads = [Road() if 30 <= n < 45 else Road(lines=()) for n in range(90)]
    pictures = [render(road, travelled=n) for n, road in enumerate(roads)]
    assert shows_road(write_video(tmp_path / "b.mp4", pictures), Config())
    assert not shows_road(write_video(tmp_path / "c.mp4", pictures[:30]), Config())
    assert not shows_road(face_clip, Config())


def test_a_cabin_camera_without_a_face_points_to_the_road_camera(tmp_path):
    frames = [("/front/image_raw", t, image(render(offset=0), t=t)) for t in (1, 1.1)]
    summary = analyze(write_bag(tmp_path / "bag", frames), tmp_path / "out")
    assert any("`road_camera`" in warning for warning in summary["warnings"])
