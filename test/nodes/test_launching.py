"""The launch files under the real `launch`, which only a standard ROS install has."""

import signal

import pytest

from gaze_dynamics import msg
from gaze_dynamics.core.records import ZoneReason
from support.interfaces import messages_of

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
    finally:
        process.send_signal(signal.SIGINT)  # on SIGTERM, `ros2 launch` leaves its nodes running
    assert process.wait(60) == 0
