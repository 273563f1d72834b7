"""The live graph on real DDS and simulated time, as fast as it goes, through fault after fault.

Two cabin cameras send a real face at 10 Hz, in five formats up to 720p, through the face nodes. The
other sensors, and the driver who sleeps or looks down, are synthetic. It fails on a crash, a false
`ready`, a fault that is not recovered from, a frame that goes uncounted, or growing memory.
"""

import argparse
import json
import random
import re
import sys
import time
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

sys.path.append(str(Path(__file__).parents[2] / "test"))
from benchmarks.soak.drive import STEP, Drive
from benchmarks.soak.sensors import CAMERAS, SYNTHETIC, settings
from gaze_dynamics.core.stamps import seconds
from gaze_dynamics.nodes.dds.settings import image_profile
from gaze_dynamics.nodes.launch.live_plan import plan_launch
from gaze_dynamics.pipeline.config import load_config
from gaze_dynamics.pipeline.graph import build_graph
from support.interfaces import add_missing_packages
from support.loopback import keep_dds_on_loopback
from support.ros import Probe, Process, open_probe

FLAT_MB = 8.0  # the most that a process may grow after the first quarter
_LEAST_FOR_MEMORY_MIN = 20
# What `run` does on live topics, but on simulated time and without the third camera's face node.
_ONE_PROCESS = f"""
import sys
from gaze_dynamics.nodes.run.live import start_live
from gaze_dynamics.nodes.runtime.session import one_process, ros_session
from gaze_dynamics.pipeline.config import load_config
from gaze_dynamics.pipeline.graph import build_graph, load_stages

config = load_config(sys.argv[1])
specs = [spec for spec in build_graph(config) if spec.camera != {SYNTHETIC!r}]
with ros_session([*one_process(sys.argv[2]), "-p", "use_sim_time:=true"], {{}}) as session:
    start_live(session, load_stages(specs, config), config, lambda topic, record: None)
    session.spin()
"""


def start_nodes(ros: Probe, file: Path, one_process: bool) -> dict[str, Process]:
    plan = plan_launch({"config": str(file)}, {})
    plan = [node for node in plan if node["parameters"].get("camera") != SYNTHETIC]
    if one_process:
        processes = {"all nodes": ros.python(_ONE_PROCESS, file, ros.namespace)}
    else:
        for node in plan:
            node["parameters"]["use_sim_time"] = True
        processes = {node["name"]: ros.start(**node) for node in plan}
    ros.wait(lambda: len(ros.reports) == len(plan), ros.check_processes)
    return processes


def resident_mb(process: Process) -> float:
    """Without shared libraries and DDS's shared memory, which are mapped in as they are touched."""
    status = Path(f"/proc/{process.pid}/status").read_text()
    return int(re.findall(r"RssAnon:\s*(\d+)", status)[0]) / 1000


def cpu_s(process: Process) -> float:
    tasks = Path(f"/proc/{process.pid}/task").glob("*/schedstat")
    return sum(int(task.read_text().split()[0]) for task in tasks) / 1e9


def count_frames(ros: Probe, drive: Drive) -> None:
    for camera in CAMERAS:
        topic = f"{camera}/image_raw"
        taken, dropped = (
            ros.count(f"{camera}_face", f"{topic} {name}") for name in ("received", "dropped")
        )
        print(f"{topic}: {drive.sent[topic]} sent, {taken} taken, {dropped} counted as dropped")
        if taken + dropped != drive.sent[topic]:
            drive.failures[f"{topic}: frames went uncounted"] += 1


def show_processes(
    processes: dict[str, Process], start_up_s: list[float], memory: list[list[float]]
) -> None:
    print(f"{'':22}CPU s  MB at each quarter")
    for (name, process), before, *sizes in zip(processes.items(), start_up_s, *memory, strict=True):
        print(f"{name:22}{cpu_s(process) - before:5.1f}", *(f"{size:6.1f}" for size in sizes))


def soak(folder: Path, options: argparse.Namespace) -> Counter[str]:
    file = folder / "car.yaml"
    file.write_text(json.dumps(settings(folder, options.autoware)))
    specs = [spec for spec in build_graph(load_config(file)) if spec.camera != SYNTHETIC]
    topics = dict.fromkeys(topic for spec in specs for topic in spec.inputs)
    if not options.process_per_node:  # the nodes hear each other directly: no junk gets between
        topics = [t for t in topics if not any(t in spec.outputs for spec in specs)]
    with open_probe(folder, image_profile()) as ros:
        processes = start_nodes(ros, file, not options.process_per_node)
        drive = Drive(ros, list(topics), options.autoware, options.seed)
        ros.wait(drive.is_connected, ros.check_processes)
        began, order, memory = time.monotonic(), random.Random(options.seed), []
        start_up_s, own_s = list(map(cpu_s, processes.values())), time.process_time()
        drive.episode("start", lambda: None)
        faults, rounds = list(drive.faults().items()), 0
        while not rounds or len(memory) < 4:
            for name, fault in order.sample(faults, len(faults)):
                drive.episode(name, fault)
                ros.check_processes()
                if ros.session.stopping:
                    raise KeyboardInterrupt
            rounds += 1
            minutes = seconds(drive.steps * STEP) / 60
            while len(memory) < 4 and minutes >= options.minutes * (len(memory) + 1) / 4:
                memory.append(list(map(resident_mb, processes.values())))
        took = (time.monotonic() - began) / 60
        print(f"{minutes:.1f} min of driving in {took:.1f} min, with {rounds} of each fault")
        print(", ".join(f"{count} {name}" for name, count in drive.counts.items()))
        count_frames(ros, drive)
        show_processes(processes, start_up_s, memory)
        print(f"{'this script':22}{time.process_time() - own_s:5.1f}")
        for name, first, last in zip(processes, memory[0], memory[-1], strict=True):
            if minutes >= _LEAST_FOR_MEMORY_MIN and last - first > FLAT_MB:
                drive.failures[f"{name}: memory grew"] += 1
    for name, process in processes.items():
        if process.returncode:
            drive.failures[f"{name}: ended with status {process.returncode}"] += 1
        if options.logs:
            (options.logs / f"{name}.log").write_text(process.output())
    return drive.failures


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=float, default=120, help="of driving; at least one round")
    parser.add_argument("--process-per-node", action="store_true", help="as the launch files do")
    parser.add_argument("--autoware", action="store_true", help="not CAN, LIDAR and eye camera")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--logs", type=Path, help="a folder for the nodes' logs")
    options = parser.parse_args()
    keep_dds_on_loopback()
    add_missing_packages()
    with TemporaryDirectory() as folder:
        failures = soak(Path(folder), options)
    for text, count in failures.items():
        print(f"{text} ({count})")
    print("Failed" if failures else "Passed")
    return bool(failures)


if __name__ == "__main__":
    sys.exit(main())
