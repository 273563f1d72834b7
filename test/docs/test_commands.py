"""The manual's commands that need no ROS. nodes/test_manual.py has the rest."""

import re
from contextlib import ExitStack
from pathlib import Path

import numpy as np
import pytest
from typer.testing import CliRunner

from gaze_dynamics.cli.main import app
from gaze_dynamics.core.records import GazeSample
from gaze_dynamics.jobs.analyze import analyze
from support.manual import LIVE, NOT_RUN, OFFLINE, ROOT, SCRIPTS, commands, programs


def test_no_command_is_overlooked():
    assert [each.id for each in commands(f"(?!{OFFLINE}|{LIVE}|{SCRIPTS}|{NOT_RUN})")] == []


@pytest.mark.parametrize("words", commands(OFFLINE))
def test_a_command_succeeds_and_writes_its_results(words, provide):
    provide(words)
    arguments = [
        str(each) for word in words[1:] for each in (Path().glob(word) if "*" in word else [word])
    ]
    with ExitStack() as stack:
        if "batch" in words:
            distributed = pytest.importorskip("distributed", reason="needs the batch extra")
        if any("://" in word for word in words):  # one of our own, in place of the manual's address
            own = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
            cluster = stack.enter_context(
                distributed.LocalCluster(n_workers=1, threads_per_worker=1, **own)
            )
            arguments = [re.sub(r"\w+://.*", cluster.scheduler_address, a) for a in arguments]
        result = CliRunner().invoke(app, arguments, catch_exceptions=False)
    assert result.exit_code == 0, result.output
    out = Path(words[words.index("--out") + 1] if "--out" in words else "results/fleet.html")
    assert out.is_file() or any(out.iterdir())


@pytest.mark.parametrize("words", commands(SCRIPTS))
def test_a_script_has_the_options_shown(words):
    """Running them takes data sets, peers and up to hours."""
    path = ROOT / (words[2].replace(".", "/") if words[1] == "-m" else words[1])
    source = (path / "__main__.py" if path.is_dir() else path.with_suffix(".py")).read_text()
    assert [each for each in re.findall(r"--[\w-]+", " ".join(words)) if each not in source] == []


@pytest.mark.parametrize("code", programs(with_nodes=False))
def test_a_program_gives_something(code, provide, capsys):
    provide(["drive.mp4"])
    if "results.mcap" in code:
        analyze("drive.mp4", "results")
    offsets, ones = np.arange(-59, 1) / 60, np.ones(60)
    still = {"azimuth": ones, "elevation": ones, "eye_opening": ones, "confidence": ones}
    names = {"gaze": GazeSample(stamp=10**9, offsets=offsets, **still)}
    exec(code, names)
    assert capsys.readouterr().out or names["events"]
