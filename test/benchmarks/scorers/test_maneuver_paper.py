from dataclasses import replace

from benchmarks.scorers.maneuver_dreyeve import table, windowed
from benchmarks.scorers.maneuver_paper import paper_rows, single_windows
from gaze_dynamics.dynamics.simulated import simulated_drive


def test_scripted_lane_changes_are_recalled():
    drives = windowed(replace(simulated_drive(seed), driver=f"D{seed % 3}") for seed in range(6))
    assert table(paper_rows(drives))["best fit wins"]["recall"] == 1
    assert single_windows(drives, "moment", 1)["recall"] == 1
