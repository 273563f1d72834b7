"""The launch files under the real `launch`, which only a standard ROS install has."""

import signal

import pytest

from gaze_dynamics import msg
from gaze_dynamics.core.records import ZoneReason
from gaze_dynamics.jobs.analyze import analyze
from support.interfaces import messages_of
from support.recordings import read_table, write_zone_log

pytest.importorskip("launch_ros", reason="launch_ros is not among the ROS wheels")


@pytest.mark.parametrize(
    ("file", "prefixes"),
    [("one_camera", [""]), ("testbed", ["mirror_", "a_pillar_"]), ("autoware", [""])],
)
def test_a_launch_file_gets_from_a_video_to_zones(ros, face_clip, file, prefixes):
    if file == "autoware":
        messages_of("autoware_vehicle_msgs"), messages_of("autoware_perception_msgs")
    zones = ros.listen(msg.GazeZone, "driver/gaze_zone")
    arguments = [f"namespace:={ros.namespace}"]
    for prefix in prefixes:
        arguments += [f"{prefix}source:={face_clip}", f"{prefix}loop:=true"]
    code = "from ros2cli.cli import main; exit(main())"
    process = ros.python(code, "launch", "gaze_dynamics", f"{file}.launch.py", *arguments)
    try:
        ros.wait(lambda: any(zone.reason == ZoneReason.OBSERVED for zone in zones))
        # Launch restarts a node that crashes and still exits with 0, so each node must report.
        ros.wait(lambda: len(ros.reports) == process.output().count("process started"))
    finally:
        process.send_signal(signal.SIGINT)  # on SIGTERM, `ros2 launch` leaves its nodes running
    assert process.wait(60) == 0


def test_replay_plays_a_bag_to_its_end_and_records(ros, tmp_path):
    analyze(write_zone_log(tmp_path / "zones.csv", [("front", 3)]), tmp_path / "first")
    arguments = f"bag:={tmp_path}/first/results.mcap", f"record:={tmp_path}/out"
    code = "from ros2cli.cli import main; exit(main())"
    process = ros.python(
        code,
        "launch",
        "gaze_dynamics",
        "replay.launch.py",
        f"namespace:={ros.namespace}",
        *arguments,
    )
    assert process.wait(120) == 0
    assert len(read_table(tmp_path / "out/zones.csv")) == 60
    assert read_table(tmp_path / "out/state.csv")[-1]["attention"] == "attentive"


def test_a_launch_file_refuses_a_minimum_risk_node_that_it_would_not_start(ros):
    code = "from ros2cli.cli import main; exit(main())"
    process = ros.python(
        code, "launch", "gaze_dynamics", "one_camera.launch.py", "minimum_risk:=true"
    )
    assert process.wait(60) != 0 and "minimum_risk: this launch file" in process.output()
