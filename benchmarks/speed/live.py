"""The live nodes on two 720p cameras at 30 Hz: CPU, lost frames and the delay to `DriverState`.

The parts run one after another: `run` and two MediaPipe trackers in turns, a process for each
cabin node, and a process for each optional sensor's node. CPU time is that of whole processes,
less their threads that decode video.

A `DriverState` is stamped with the capture time of its newest frame, plus any time since that
frame's zone reached the node. So its arrival here, less its stamp, is the delay of that frame.
"""

import argparse
import json
import sys
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from fractions import Fraction
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import av
import numpy as np
from diagnostic_msgs.msg import DiagnosticArray
from rclpy.serialization import serialize_message
from sensor_msgs.msg import PointCloud2

from benchmarks.scorers.surroundings import read_sweeps
from gaze_dynamics.io.messages.convert import stamp_of
from gaze_dynamics.io.vehicle.can_log import read_can_log
from gaze_dynamics.msg import DriverState
from gaze_dynamics.nodes.dds.settings import image_profile
from gaze_dynamics.nodes.launch.live_plan import plan_launch
from gaze_dynamics.nodes.topics.types import installed_class

sys.path.append(str(Path(__file__).parents[2] / "test"))
from support.interfaces import add_missing_packages
from support.loopback import keep_dds_on_loopback
from support.ros import Probe, Process, open_probe
from support.sensors import points_message

RATE_HZ = 30
SETTLE_S = 3.0
TURNS = 2
PEER_VERSION = "0.10.21"
ROOT = str(Path(__file__).resolve().parents[2])
METER = f"import sys; sys.path.append({ROOT!r}); import benchmarks.speed.live_meter"
CLIPS = {"mirror": "night_drives/P1042791_720.mp4", "pillar": "night_drives/P1043123_720.mp4"}
SENSOR_NODES = "road_camera", "lane", "eye_camera", "pupil", "vehicle", "surroundings"


class Window(NamedTuple):
    """What was seen while measuring."""

    start: float
    end: float
    delays_ms: list[float]
    reports: dict[str, list[dict[str, str]]]  # each node's heartbeats

    def cores(self, process: Process) -> tuple[float, float]:
        """The share of a core that it used besides decoding, and for decoding."""
        lines = [line.split()[1:] for line in process.output().splitlines() if line[:4] == "cpu "]
        samples = np.array(lines, float)
        samples = samples[(samples[:, 0] >= self.start) & (samples[:, 0] <= self.end)]
        elapsed, total, decoding = samples[-1] - samples[0]
        return (total - decoding) / elapsed, decoding / elapsed

    def growth(self, value: str, node: str = "") -> int:
        """Of the counters with that name, in one node or in all."""
        return sum(
            int(last[key]) - int(first.get(key, 0))
            for name, (first, *_, last) in self.reports.items()
            for key in last
            if key.split()[-1] == value and node in ("", name)
        )

    def rate_hz(self, node: str) -> float:
        """Of all its inputs."""
        beats = self.reports[node]
        rates = [float(beat[key]) for beat in beats for key in beat if key.endswith("rate_hz")]
        return sum(rates) / len(beats)


def at_30_hz(clip: Path, folder: Path) -> str:
    """The same compressed pictures under other times."""
    path = folder / clip.name
    with av.open(clip) as source, av.open(path, "w") as copy:
        stream = source.streams.video[0]
        unit = Fraction(stream.time_base * stream.guessed_rate / RATE_HZ)
        output = copy.add_stream_from_template(stream)
        for packet in source.demux(stream):
            if packet.size:
                packet.stream, packet.time_base = output, unit
                copy.mux(packet)
    return str(path)


def measure(ros: Probe, nodes: list[str], seconds: float) -> Window:
    for name in nodes:
        ros.report(name, lambda status: status.level != status.ERROR, ros.check_processes)
    delays: list[float] = []
    reports = defaultdict(list)

    def on_state(state: Any) -> None:
        delays.append((time.time_ns() - stamp_of(state)) / 1e6)

    def on_report(report: Any) -> None:
        for status in report.status:
            reports[status.name.split("/")[-1]].append({v.key: v.value for v in status.values})

    ros.node.create_subscription(DriverState, "driver/state", on_state, 100)
    ros.node.create_subscription(DiagnosticArray, "/diagnostics", on_report, 100)
    ros.session.spin(SETTLE_S)
    delays.clear(), reports.clear()
    start = time.monotonic()
    ros.session.spin(seconds)
    if ros.session.stopping:
        raise KeyboardInterrupt
    return Window(start, time.monotonic(), delays, reports)


def show_delivery(title: str, windows: list[Window]) -> None:
    delays = [delay for window in windows for delay in window.delays_ms]
    sent = sum(window.growth("published") for window in windows)
    lost = sum(window.growth("dropped") + window.growth("late") for window in windows)
    rates = [window.rate_hz(f"{name}_face") for window in windows for name in CLIPS]
    median, tail = np.percentile(delays, (50, 99))
    print(
        f"{title}: {lost} of {sent} frames lost, {np.mean(rates):.1f} Hz a camera; delay "
        f"{median:.1f} ms, 99th percentile {tail:.1f} ms, in {len(delays)} states"
    )


def one_process(settings: Path, clips: list[str], peer: Path, seconds: float) -> None:
    windows, ours, theirs = [], [], []
    for _ in range(TURNS):
        with open_probe(settings.parent) as ros:
            code = f"{METER}; from gaze_dynamics.cli.main import main; main()"
            process = ros.python(code, "run", "--config", settings, "--namespace", ros.namespace)
            windows.append(measure(ros, [f"{name}_face" for name in CLIPS], seconds / TURNS))
            ours.append(windows[-1].cores(process))
        with open_probe(settings.parent) as ros:
            code = f"{METER}; from benchmarks.speed.live_mediapipe import main; main()"
            process = ros.python(code, *clips, python=peer)
            ros.wait(lambda p=process: "MediaPipe " in p.output() or p.poll() is not None)
            if f"MediaPipe {PEER_VERSION}" not in process.output():
                raise SystemExit(f"{peer}: needs mediapipe=={PEER_VERSION}")
            theirs.append(measure(ros, [], seconds / TURNS).cores(process))
    show_delivery("One process", windows)
    for name, turns in (("run", ours), ("MediaPipe", theirs)):
        work, decoding = np.mean(turns, axis=0)
        each = ", ".join(f"{turn:.1%}" for turn, _ in turns)
        print(f"  {name:10} {work:.1%} of a core ({each}), and {decoding:.1%} to decode")
    print(f"  run takes {np.mean(ours, axis=0)[0] / np.mean(theirs, axis=0)[0]:.2f} of MediaPipe's")


@contextmanager
def processes(settings: Path, only: tuple[str, ...] = ()) -> Iterator[tuple[Probe, dict]]:
    plan = [n for n in plan_launch({"config": str(settings)}, {}) if n["name"] in only or not only]
    with open_probe(settings.parent, image_profile()) as ros:
        yield ros, {node["name"]: ros.start(**node, prelude=METER) for node in plan}


def show_nodes(window: Window, started: dict[str, Process]) -> None:
    for name, process in started.items():
        work, rate = window.cores(process)[0], window.rate_hz(name)
        each, lost = 1e3 * work / rate, window.growth("dropped", name)
        print(f"  {name:21}{rate:5.0f} messages/s {each:6.2f} ms each {work:6.1%} {lost:4} lost")
    print(f"  {sum(window.cores(process)[0] for process in started.values()):.1%} of a core in all")


def process_per_node(settings: Path, seconds: float) -> None:
    with processes(settings) as (ros, started):
        window = measure(ros, list(started), seconds)
        show_delivery("A process per node", [window])
        show_nodes(window, started)


def optional_sensors(data: Path, folder: Path, seconds: float) -> None:
    """A real CAN log at its own rate and a real sweep at 10 Hz, stamped by their arrival."""
    sweeps = read_sweeps(data / "lidar")
    sweep = next(s for s in sweeps if "kitti" in s.name and len(s.points) > 100_000)
    settings = {
        "road_camera": {"source": str(data / "road/solidWhiteRight.mp4"), "loop": True},
        "eye_camera": {"source": str(data / "ibdt/eye_video/s1_r4.avi"), "loop": True},
        "can": {"dbc": str(data / "can/toyota_new_mc_pt_fixed.dbc"), "vehicle": "rav4"},
        "lidar": {},
        "surroundings": {"mount_x_m": sweep.mount[0, 3], "mount_z_m": sweep.mount[2, 3]},
    }
    (folder / "sensors.yaml").write_text(json.dumps(settings))
    can_frame = installed_class("can_msgs/msg/Frame")
    log = list(read_can_log(data / "can/rav4_powertrain.log", print))
    frames = [
        serialize_message(can_frame(id=f.identifier, dlc=len(f.data), data=[*f.data.ljust(8)]))
        for f in log
    ]
    rate_hz = len(log) * 1e9 / (log[-1].stamp - log[0].stamp)
    cloud = serialize_message(points_message(0, sweep.points))
    with processes(folder / "sensors.yaml", SENSOR_NODES) as (ros, started):
        bus = ros.publisher(can_frame, "from_can_bus", 1000)
        lidar = ros.publisher(PointCloud2, "points")
        sent = int(time.monotonic() * rate_hz)

        def send_frames() -> None:
            nonlocal sent
            while sent < time.monotonic() * rate_hz:
                bus.publish(frames[sent % len(frames)])
                sent += 1

        ros.node.create_timer(0.01, send_frames)
        ros.node.create_timer(0.1, lambda: lidar.publish(cloud))
        window = measure(ros, list(started), seconds)
        print("Optional sensors")
        show_nodes(window, started)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("peer", type=Path, help="a Python with MediaPipe")
    parser.add_argument("data", type=Path, help="the folder of public data sets")
    parser.add_argument("--seconds", type=float, default=60, help="measured in each part")
    parser.add_argument("--only", choices=["run", "nodes", "sensors"])
    options = parser.parse_args()
    keep_dds_on_loopback()
    add_missing_packages()
    data = options.data.resolve()
    with TemporaryDirectory() as name:
        folder = Path(name)
        clips = {camera: at_30_hz(data / clip, folder) for camera, clip in CLIPS.items()}
        mount = {"azimuth_deg": 0, "elevation_deg": 0}
        cameras = {c: {"source": clip, "loop": True, "mount": mount} for c, clip in clips.items()}
        settings = folder / "cabin.yaml"
        settings.write_text(json.dumps({"cameras": cameras}))
        if options.only in (None, "run"):
            one_process(settings, list(clips.values()), options.peer, options.seconds)
        if options.only in (None, "nodes"):
            process_per_node(settings, options.seconds)
        if options.only in (None, "sensors"):
            optional_sensors(data, folder, options.seconds / 3)


if __name__ == "__main__":
    main()
