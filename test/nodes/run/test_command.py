import json
import signal
from itertools import count
from math import inf

import numpy as np
import pytest
from sensor_msgs.msg import Image

from gaze_dynamics import msg
from gaze_dynamics.core.errors import InputError
from gaze_dynamics.core.records import Zone
from gaze_dynamics.core.stamps import SECOND, seconds
from gaze_dynamics.io.media.video import VideoReader
from gaze_dynamics.io.messages.convert import stamp_of
from gaze_dynamics.jobs.analyze import analyze
from gaze_dynamics.nodes.launch.live_plan import plan_launch
from gaze_dynamics.nodes.run.command import run
from gaze_dynamics.pipeline.config import Config
from gaze_dynamics.pipeline.sensors import Camera
from gaze_dynamics.srv import CanTakeOver
from support.recordings import read_table
from support.ros import image
from support.sensors import SPEED_ID, can_settings, speed_bytes, speed_frame
from support.streams import mjpeg_camera

TABLES = ("zones.csv", "glances.csv", "dynamics.csv", "maneuvers.csv", "tasks.csv", "state.csv")


def summary(folder):
    return json.loads((folder / "summary.json").read_text())


def tables(folder):
    return {name: read_table(folder / name) for name in TABLES}


@pytest.fixture
def zone_log(tmp_path):
    """With a gap, and a clock that starts again."""
    times = [*range(80), *range(120, 200), *range(30)]
    lines = [f"{t / 10},{'left' if t % 20 > 12 else 'front'},20" for t in times]
    path = tmp_path / "zones.txt"
    path.write_text("\n".join(["t,zone,speed_mps", *lines]))
    return path


def test_processes_run_and_analyze_give_the_same_answers(ros, face_clip, tmp_path):
    analyze(face_clip, tmp_path / "first")
    settings = tmp_path / "car.yaml"
    settings.write_text("calibration: first/calibration.yaml\nzone_classifier: {adapt: false}")
    analyze(face_clip, tmp_path / "analyze", config=settings)
    run(face_clip, config=settings, record=tmp_path / "run", speed=inf, namespace="elsewhere")
    expected = tables(tmp_path / "analyze")
    assert tables(tmp_path / "run") == expected
    assert read_table(tmp_path / "run" / "faces.csv") == read_table(
        tmp_path / "analyze" / "faces.csv"
    )

    # Simulated time that never starts gives no ticks, so a slow machine changes nothing.
    for node in plan_launch({"config": str(settings)}, {}):
        ros.start(node["executable"], node["name"], node["parameters"] | {"use_sim_time": True})
    zones = ros.listen(msg.GazeZone, "driver/gaze_zone")
    forecasts = ros.listen(msg.Maneuver, "driver/maneuver")
    camera = ros.publisher(Image, "cabin/image_raw")
    # Black frames show when the nodes have found each other; the clip's stamps then reset them.
    black, later = np.zeros((144, 176), np.uint8), count(100 * SECOND, SECOND // 10)
    ros.wait(lambda: zones and forecasts, lambda: camera.publish(image(black, next(later))))
    with VideoReader(face_clip) as frames:
        for frame in frames:
            camera.publish(image(frame.pixels, frame.stamp))
            ros.wait(lambda frame=frame: stamp_of(zones[-1]) == frame.stamp)
    last = expected["maneuvers.csv"][-1]
    ros.wait(lambda: abs(seconds(stamp_of(forecasts[-1])) - float(last["t"])) < 1e-3)
    assert forecasts[-1].probabilities[0] == pytest.approx(float(last["p_keep"]), abs=1e-3)
    zones = [zone for zone in zones if stamp_of(zone) < 100 * SECOND]
    assert [Zone(zone.zone).label for zone in zones] == [r["zone"] for r in expected["zones.csv"]]
    assert Zone.FRONT in {zone.zone for zone in zones}
    assert [seconds(stamp_of(zone)) for zone in zones] == pytest.approx(
        [float(row["t"]) for row in expected["zones.csv"]], abs=1e-3
    )


def test_a_zone_log_gives_what_analyze_gives(ros, zone_log, tmp_path, capsys):
    analyze(zone_log, tmp_path / "analyze")
    run(zone_log, record=tmp_path / "run", speed=inf, namespace=ros.namespace)
    assert tables(tmp_path / "run") == tables(tmp_path / "analyze")
    printed = capsys.readouterr()
    assert "1.3 s  left" in printed.out
    assert printed.out.endswith(f"Report: {tmp_path / 'run' / 'report.html'}\n")
    assert "time jumped back" in printed.err


def test_a_can_log_joins_a_zone_log_as_in_analyze(ros, tmp_path):
    zones, frames = tmp_path / "zones.csv", tmp_path / "can.log"
    looks = [f"{t / 10},{'lap' if 30 <= t < 70 or t >= 110 else 'front'}" for t in range(160)]
    zones.write_text("\n".join(["t,zone", *looks]))
    speeds = {t / 50: speed_bytes(0 if t < 400 else 25).hex() for t in range(1, 800)}
    frames.write_text("".join(f"({t:.6f}) can0 {SPEED_ID:03X}#{d}\n" for t, d in speeds.items()))
    can = can_settings(tmp_path)
    analyze([zones, frames], tmp_path / "analyze", **can)
    run([zones, frames], record=tmp_path / "run", speed=inf, namespace=ros.namespace, **can)
    assert tables(tmp_path / "run") == tables(tmp_path / "analyze")
    assert read_table(tmp_path / "run" / "vehicle.csv") == read_table(
        tmp_path / "analyze" / "vehicle.csv"
    )
    alerts = [
        float(row["t"]) for row in read_table(tmp_path / "run" / "state.csv") if row["alert"] != "0"
    ]
    assert alerts and min(alerts) > 11  # not while the car stood


def test_live_sensors_and_the_planners_service(ros, face_clip, tmp_path):
    clip = {"source": str(face_clip), "loop": True}
    cabin = clip | {"mount": {"azimuth_deg": 0, "elevation_deg": 0}}
    settings = tmp_path / "car.yaml"
    can = can_settings(tmp_path)
    settings.write_text(
        json.dumps(
            {"cameras": {"cabin": cabin}, "road_camera": clip, "eye_camera": clip, "can": can}
        )
    )
    frame = speed_frame(0, 20)
    states = ros.listen(msg.VehicleState, "vehicle/state")
    lanes, eyes = ros.listen(msg.LaneState, "vehicle/lane"), ros.listen(Image, "eye/image_raw")
    code = "import sys; from gaze_dynamics.nodes.run.command import run\n"
    ros.python(code + "run(config=sys.argv[1], namespace=sys.argv[2])", settings, ros.namespace)
    bus = ros.publisher(type(frame), "from_can_bus")
    ros.wait(
        lambda: lanes and eyes and states and states[-1].speed == 20, lambda: bus.publish(frame)
    )
    ros.wait(lambda: ros.call(CanTakeOver, "driver/can_take_over", budget=60.0).can_take_over)
    assert not ros.call(CanTakeOver, "driver/can_take_over", budget=0.1).can_take_over


def test_a_recording_that_is_stopped_says_so(ros, zone_log, tmp_path):
    run(zone_log, record=tmp_path / "run", duration_s=0.35, namespace=ros.namespace)
    assert 1 <= len(read_table(tmp_path / "run" / "zones.csv")) <= 4
    assert "stopped before the end of the recording" in summary(tmp_path / "run")["warnings"]


def test_a_recording_is_not_mixed_with_another_monitors_zones(ros, zone_log):
    theirs = ros.node.create_publisher(msg.GazeZone, "driver/gaze_zone", 10)
    code = "import sys; from gaze_dynamics.nodes.run.command import run\n"
    process = ros.python(code + "run(sys.argv[1], namespace=sys.argv[2])", zone_log, ros.namespace)
    ros.wait(lambda: process.poll() is not None, lambda: theirs.publish(msg.GazeZone()))
    assert "driver/gaze_zone: another process publishes it too" in process.output()


def test_earlier_results_outlive_a_refusal_and_a_failed_start(ros, zone_log, tmp_path):
    out = tmp_path / "run"
    analyze(zone_log, out)
    before = tables(out)
    with pytest.raises(InputError, match="already holds"):
        run(zone_log, record=out, namespace=ros.namespace)
    broken = Config(cameras={"cabin": Camera(source="0", camera_info=tmp_path / "gone.yaml")})
    with pytest.raises(InputError, match=r"gone\.yaml"):
        run(config=broken, record=out, overwrite=True, namespace=ros.namespace)
    assert tables(out) == before


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGHUP])
def test_a_live_stream_until_ctrl_c_or_a_hangup(ros, tmp_path, number):
    faces = ros.listen(msg.Face, "cabin/face")
    code = "import sys; from gaze_dynamics.nodes.run.command import run\n"
    code += "run(sys.argv[1], record=sys.argv[2], namespace=sys.argv[3])"
    with mjpeg_camera() as camera:
        process = ros.python(code, camera.url, tmp_path / "run", ros.namespace)
        ros.wait(lambda: len(faces) >= 10)
        assert not ros.node.count_subscribers("cabin/image_raw")  # handed over, not serialised
        images = ros.listen(Image, "cabin/image_raw")
        ros.wait(lambda: images)
        process.send_signal(number)
        assert process.wait(30) == 0
    assert stamp_of(faces[0]) > 1_000_000_000 * SECOND
    assert len(read_table(tmp_path / "run" / "faces.csv")) >= 10
    assert summary(tmp_path / "run")["complete"]
    written = b"".join(path.read_bytes() for path in (tmp_path / "run").iterdir())
    assert b"hunter2" not in written + process.output().encode()


@pytest.mark.parametrize(
    ("inputs", "cause"),
    [
        (["/dev/video0", "drive.mp4"], "drive.mp4: a file cannot be played beside"),
        (["/dev/video0", "/dev/video1"], "/dev/video1: no camera is left"),
        (["/dev/v4l/by-id/no-such-camera"], "no-such-camera: cannot be read"),
        (["gone.mp4"], "gone.mp4: No such file"),
    ],
)
def test_inputs_that_cannot_run_are_refused(inputs, cause):
    with pytest.raises(InputError, match=cause):
        run(inputs, config=Config(cameras={"only": Camera()}))
