import json
from pathlib import Path

import pytest

from gaze_dynamics import msg
from gaze_dynamics.core.errors import InputError
from gaze_dynamics.dynamics.simulated import simulated_drive
from gaze_dynamics.nodes.run.demo import demo
from support.recordings import read_table


def test_the_demo_tracks_forecasts_and_tells_no_other_process(ros, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("out/demo-1").mkdir(parents=True)
    leaked = ros.listen(msg.GazeZone, "/demo/driver/gaze_zone")
    process = ros.python("from gaze_dynamics.nodes.run.demo import demo; demo()")
    ros.wait(lambda: process.poll() is not None)
    assert process.returncode == 0, process.output()
    assert not leaked

    real, simulated = Path("out/demo-2/face_clip"), Path("out/demo-2/simulated_drive")
    assert [row["found"] for row in read_table(real / "faces.csv")] == ["1"] * 120
    alarms = [(float(row["t"]), row["alarm"]) for row in read_table(simulated / "maneuvers.csv")]
    for event in simulated_drive().events:
        assert event.label in {alarm for t, alarm in alarms if event.moment - 5 < t < event.moment}
    for folder, is_simulated in ((real, False), (simulated, True)):
        assert json.loads((folder / "summary.json").read_text())["simulated"] == is_simulated
        assert str(folder / "report.html") in process.output()
    (takeover,) = read_table(simulated / "takeovers.csv")
    assert (takeover["condition"], takeover["completed"]) == ("distracted", "1")
    assert "takeover: in control" in process.output()
    assert "SIMULATED" in process.output()

    with pytest.raises(InputError, match="already holds"):
        demo("out/demo-2")
