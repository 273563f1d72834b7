import numpy as np
import pytest

from gaze_dynamics.jobs.analyze import analyze
from gaze_dynamics.pipeline.config import Config
from support.eye_recordings import write_gaze_log, write_reading_log
from support.recordings import read_table, write_zone_log
from support.task_signals import reading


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
