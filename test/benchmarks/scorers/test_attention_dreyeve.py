from itertools import islice

import pandas as pd

from benchmarks.scorers.attention_dreyeve import read_drives, score_drive
from gaze_dynamics.core.records import Zone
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


def test_real_attentive_driving_is_quiet_and_looks_at_the_lap_alert(shared_data):
    for _, drive in islice(read_drives(shared_data / "dreyeve"), 3):
        counts = score_drive(drive, StateParameters())
        assert counts["alerts"] == 0
        assert counts["alerting"] == counts["glances"] > 10
