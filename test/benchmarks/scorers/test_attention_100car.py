import pytest

from benchmarks.scorers.attention_100car import score_epochs, separation
from gaze_dynamics.state.parameters import StateParameters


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
