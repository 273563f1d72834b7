"""From real video to the driver's state, through `analyze`."""

import pandas as pd
import pytest

from gaze_dynamics.jobs.analyze import analyze


def states_of(clip, folder):
    analyze(clip, folder / "out", progress=False)
    zones = pd.read_csv(folder / "out" / "zones.csv")
    # The only real hand at the head in these clips crosses a chin, near 23 s of the night drive.
    assert set(zones.query("0 < t < 22 or t > 24")["hand"]) == {"clear"}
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


def test_three_real_yawns_raise_the_level_but_are_not_drowsy(shared_data, tmp_path):
    states = states_of(shared_data / "night_drives" / "P1042791_720.mp4", tmp_path)
    assert states["yawns"].max() == 3
    assert 0.3 < states["drowsiness_level"].max() < 0.5
    assert "drowsy" not in set(states["drowsiness"])
