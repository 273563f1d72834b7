from itertools import islice

import pandas as pd
import pytest

from gaze_dynamics.core.records import Zone
from gaze_dynamics.evaluation.attention_100car import score_epochs, separation
from gaze_dynamics.evaluation.attention_dreyeve import read_drives, score_drive
from gaze_dynamics.jobs.analyze import analyze
from gaze_dynamics.state.parameters import StateParameters


def test_short_gaps_are_bridged_and_glances_are_injected_only_at_speed(tmp_path):
    zones = ["scene"] * 5 + [None] + ["out_of_frame"] * 35 + [None] * 4 + ["scene"] * 655
    table = pd.DataFrame({"zone": zones, "speed_kmh": [50] * 500 + [10] * 200})
    (tmp_path / "drives").mkdir()
    table.assign(t=table.index / 10).to_csv(tmp_path / "drives" / "01.csv.gz")
    (tmp_path / "drives.csv").write_text("drive,driver\n1,D1\n")
    [(_, drive)] = read_drives(tmp_path)
    assert drive["zone"][[5, 6, 41]].tolist() == [Zone.FRONT, Zone.OTHER, Zone.UNKNOWN]
    counts = score_drive(drive, StateParameters())
    assert (counts["alerts"], counts["glances"], counts["caught"]) == (1, 2, 2)


def test_the_buffer_tells_a_phone_from_mirror_checks_where_the_plain_share_cannot(tmp_path):
    (tmp_path / "events.csv").write_text("id,start_sync,severity\n1,60,Crash\n")
    (tmp_path / "glances.csv").write_text(
        "id,begin_sync,end_sync,zone,kind\n"
        "1,0,49,forward,event\n1,50,90,cell_phone,event\n"
        "2,0,49,forward,baseline\n2,50,59,left_mirror,baseline\n3,0,59,no_video,baseline\n"
    )
    epochs = score_epochs(tmp_path, StateParameters())
    assert epochs["lowest_buffer"].tolist() == [0, pytest.approx(1)]
    areas = separation(epochs, ("Crash",))
    assert (areas["mean_buffer"], areas["off_road_share"]) == (1, 0.5)


def test_real_attentive_driving_is_quiet_and_looks_at_the_lap_alert(shared_data):
    for _, drive in islice(read_drives(shared_data / "dreyeve"), 3):
        counts = score_drive(drive, StateParameters())
        assert counts["alerts"] == 0
        assert counts["alerting"] == counts["glances"] > 10


def states_of(clip, folder):
    analyze(clip, folder / "out", progress=False)
    return pd.read_csv(folder / "out" / "state.csv")


def test_a_real_closure_is_a_microsleep_and_then_sleep(shared_data, tmp_path):
    states = states_of(shared_data / "demo_clips" / "incluit_video2.mp4", tmp_path)
    first = states.groupby("drowsiness")["t"].min()
    assert first["microsleep"] == pytest.approx(4.4 + 1, abs=0.3)
    assert first["asleep"] == pytest.approx(4.4 + 3, abs=0.3)
    assert set(states.query("t < 5")["alert"]) == {0}
    assert "drowsy" not in first


def test_a_real_yawn_with_shut_eyes_raises_no_alert(shared_data, tmp_path):
    states = states_of(shared_data / "yawdd_clips" / "31-FemaleGlasses-Yawning.avi", tmp_path)
    assert set(states["alert"]) == {0}
    assert "distracted" not in set(states["attention"])
