import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from support.recordings import read_table

ROOT = Path(__file__).resolve().parents[2]


def test_the_tutorial_ends_with_its_own_model_alarming_in_the_nodes(tmp_path):
    pytest.importorskip("distributed", reason="needs the batch extra")
    commands = re.findall(r"```sh\n(.*?)```", (ROOT / "docs/tutorial.md").read_text(), re.S)
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    done = subprocess.run(
        ["bash", "-ec", "".join(commands)],
        cwd=tmp_path,
        env=os.environ | {"PATH": path},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    folder = tmp_path / "out/tutorial"
    for page in ("first_look/report.html", "results/fleet.html", "scores/report.html"):
        assert (folder / page).is_file()
    forecasts = read_table(folder / "thursday/maneuvers.csv")
    for label in read_table(folder / "labels/thursday.csv"):
        moment = float(forecasts[0]["t"]) + float(label["start"]) + 1.5
        alarms = {row["alarm"] for row in forecasts if moment - 5 <= float(row["t"]) <= moment}
        assert label["maneuver"] in alarms
        assert f"ALARM {label['maneuver']}" in done.stdout
