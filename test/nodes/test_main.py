import re
import signal
import sys
from pathlib import Path

import pytest
from rcl_interfaces.srv import DescribeParameters, GetParameters, SetParameters
from rclpy.parameter import Parameter, parameter_value_to_python

from gaze_dynamics.io.interrupts import stop_signals
from gaze_dynamics.nodes.main import main
from gaze_dynamics.pipeline.config import Config
from gaze_dynamics.pipeline.stages import STAGES
from support.streams import mjpeg_camera


def values(ros, node, *names):
    response = ros.call(GetParameters, f"{node}/get_parameters", names=names)
    return list(map(parameter_value_to_python, response.values))


def test_every_stage_is_installed_as_an_executable():
    installed = {path.name for path in Path(sys.prefix, "lib/gaze_dynamics").iterdir()}
    assert installed >= {"camera", "overlay", *STAGES}, "run: make install"


def test_parameters_come_from_their_definitions_the_file_and_the_command_line(ros, tmp_path):
    settings = tmp_path / "car.yaml"
    settings.write_text("drive_side: right\nperspective_selector: {margin: 0.4, dwell_s: 3}")
    node = "perspective_selector"
    shared = {"wheel_base": 2.79, "window_s": 5.0}  # as a launch file may give to every node
    process = ros.start(node, parameters={"config": str(settings), "dwell_s": 2} | shared)
    ros.report(node)
    assert "does not take them" in process.output() and "wheel_base" in process.output()
    assert values(ros, node, "drive_side", "margin", "dwell_s") == ["right", 0.4, 2.0]

    response = ros.call(DescribeParameters, f"{node}/describe_parameters", names=["dwell_s"])
    definition = type(Config().perspective_selector).model_json_schema()["properties"]["dwell_s"]
    (limits,) = response.descriptors[0].floating_point_range
    assert response.descriptors[0].description == f"{definition['description']} [s]"
    assert (limits.from_value, limits.to_value) == (definition["minimum"], definition["maximum"])

    change = [Parameter("margin", value=0.5).to_parameter_msg()]
    response = ros.call(SetParameters, f"{node}/set_parameters", parameters=change)
    assert not response.results[0].successful

    process.send_signal(signal.SIGINT)
    process.send_signal(signal.SIGTERM)
    assert process.wait(30) == 0
    assert "Traceback" not in process.output()


def test_a_streams_password_stays_out_of_parameters_and_logs(ros):
    with mjpeg_camera() as camera:
        camera.plugged_in = False
        process = ros.start("camera", parameters={"source": camera.url})
        ros.wait(lambda: "[WARN]" in process.output())
        assert values(ros, "camera", "source") == [f"http://127.0.0.1:{camera.server_port}"]
        process.terminate()
        assert process.wait(30) == 0
    assert any(camera.logins)
    assert not re.search("hunter2|sesame", process.output())


@pytest.mark.parametrize(
    ("kind", "argument", "cause"),
    [
        ("windower", "windw_s:=3", "windw_s: unknown key"),
        ("windower", "config:=gone.yaml", "gone.yaml: No such file"),
        ("zone_classifier", "timeout_s:=-1", "timeout_s: Input should be greater"),
        ("zone_classifier", "drive_side:=middle", "drive_side: Input should be 'left' or 'right'"),
        ("camera", "loop:=true", "no source"),
        ("camera", "source:=gone.mp4", "gone.mp4: cannot be read"),
        ("face", "topic:=no//topic", "Invalid topic name"),
        ("face", "camera:=9lives", "9lives"),
        ("vehicle", "max_rate_hz:=20", "no input: set can or autoware"),
        ("vehicle", "can.dbc:=car.dbc", "can.vehicle: missing"),
        ("surroundings", "lidar.topc:=points", "lidar.topc: unknown key"),
        ("face", "no_value", "ROS cannot start"),
    ],
)
def test_a_start_up_error_is_one_line(monkeypatch, capsys, kind, argument, cause):
    monkeypatch.setattr(sys, "argv", [kind, "--ros-args", "-p", argument])
    handlers = {number: signal.getsignal(number) for number in stop_signals()}
    try:
        assert main(kind) == 1
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)
    (line,) = capsys.readouterr().err.splitlines()
    assert line.startswith(f"{kind}: ") and cause in line
