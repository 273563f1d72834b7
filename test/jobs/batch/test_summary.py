import pytest

from gaze_dynamics.jobs.analyze import analyze
from gaze_dynamics.jobs.batch.summary import Outcome, summarise


def test_alerts_an_hour_leave_out_a_hole_in_the_recording(tmp_path):
    times = [n / 10 for n in (*range(181), *range(480, 661))]
    rows = (f"{t},{'lap' if 5 < t < 10 else 'front'}\n" for t in times)
    (tmp_path / "log.csv").write_text("t,zone\n" + "".join(rows))
    summary = analyze(tmp_path / "log.csv", tmp_path / "out")
    fleet = summarise([Outcome("drive", "", "", "").filled(summary)])["fleet"]
    assert (fleet["duration_s"], fleet["recorded_s"]) == pytest.approx((66, 36))
    assert (fleet["alerts"], fleet["alerts_per_hour"]) == (2, 200)  # the hole itself alerts
