"""The manual's commands that start nodes. A stream on loopback stands in for each device."""

import os
import re
import shutil
import signal
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest
from diagnostic_msgs.msg import DiagnosticArray

from support.manual import LIVE, commands, programs, tutorial
from support.ros import PATIENCE_S
from support.streams import mjpeg_camera

ENDS_BY_ITSELF = r"doctor|run drive|replay"


def start(ros, words):
    """In a process group of its own, to all of which a terminal would send Ctrl-C."""
    group = "import os, sys; os.setpgrp();"
    if words[0] == "gaze-dynamics":
        return ros.python(group + "from gaze_dynamics.cli.main import main; main()", *words[1:])
    if not shutil.which("ros2"):
        pytest.skip("the ros2 command is not among the ROS wheels")
    if not find_spec("cv_bridge"):
        words = [word for word in words if word != "overlay:=true"]
    return ros.python(group + "os.execvp('ros2', sys.argv[1:])", *words)


def has_begun(words, process, reports):
    if "calibrate" in words:
        return "Waiting" in process.output()
    if "--record" in words:  # nothing is recorded until every node has started
        return Path(words[words.index("--record") + 1], "state.csv").exists()
    return bool(reports)


@pytest.mark.parametrize("words", commands(LIVE))
def test_a_command_starts_its_nodes_and_ends_cleanly(words, provide, ros):
    provide(words)
    reports = ros.listen(DiagnosticArray, "/diagnostics")
    with mjpeg_camera() as camera:
        process = start(ros, [re.sub(r"/dev/v.*|\w+://.*", camera.url, word) for word in words])
        if not re.search(ENDS_BY_ITSELF, " ".join(words)):
            ros.wait(lambda: has_begun(words, process, reports) or process.poll() is not None)
            assert process.poll() is None, process.output()
            os.killpg(process.pid, signal.SIGINT)
        process.wait(PATIENCE_S)
    said = process.output()
    assert "Traceback" not in said
    if "calibrate" in words:  # nobody is there to follow the prompts
        assert "stopped; nothing was written" in said
    elif "doctor" in words:  # and some cameras show no face
        assert re.search(r"ok +weights", said) and re.search("camera (cabin|dash)", said)
    else:
        assert process.returncode == 0, said
    if "--record" in words:
        assert Path(words[words.index("--record") + 1], "report.html").is_file()


@pytest.mark.parametrize("code", programs(with_nodes=True))
def test_a_program_prints_something(code, provide, ros):
    provide(["car.yaml"])
    process = ros.python(code)
    assert process.wait(PATIENCE_S) == 0 and process.output()


def test_the_tutorial_ends_with_a_planner_that_reads_the_answer(ros, tmp_path, monkeypatch):
    script, later = tutorial()
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    done = subprocess.run(
        ["bash", "-ec", script],
        cwd=tmp_path,
        env=os.environ | {"PATH": path},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    monkeypatch.chdir(tmp_path / "out/tutorial")
    for name in ("report.html", "annotated_cabin.mp4"):
        assert Path("first_look", name).is_file()

    monitor = start(ros, [*later[0].split(), "--namespace", ros.namespace])
    ros.wait(lambda: re.search(r", ready\b", monitor.output()), ros.check_processes)
    planner = ros.start_planner(*later[-1].partition("--ros-args")[2].split())
    ros.wait(
        lambda: re.search("offer_control|request_takeover", planner.output()), ros.check_processes
    )
    os.killpg(monitor.pid, signal.SIGINT)
    ros.wait(lambda: "minimum_risk_stop" in planner.output())
