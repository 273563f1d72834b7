import pandas as pd

from gaze_dynamics.jobs.analyze import analyze


def test_lowered_eyes_still_alert_from_the_table_and_from_the_bag(tmp_path):
    cells = ["front,eyes,observed"] * 30 + ["lap,head,eyes_lowered"] * 40
    rows = (f"{1 + n / 10:.1f},{row}\n" for n, row in enumerate(cells))
    (tmp_path / "log.csv").write_text("t,zone,basis,reason\n" + "".join(rows))
    for n, source in enumerate(("log.csv", "0/zones.csv", "0/results.mcap")):
        analyze(tmp_path / source, tmp_path / str(n), progress=False)
        last = pd.read_csv(tmp_path / f"{n}/state.csv").iloc[-1]
        assert last.alert == 2 and "eyes_lowered_long" in last.reasons
