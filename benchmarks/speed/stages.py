"""DR(eye)VE as one long drive through every stage after the zones, on one core.

Zones, gaze azimuth, speed and steering come at 60 Hz. Reading them is not timed, except for
`analyze`, which takes zones and speed as a zone log and also writes all its results.
"""

import argparse
import time
from collections import deque
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from benchmarks.speed.cost import PROGRAM, apart, cost_of, own_peak_mib

_BATCH = 1000  # records made between two timed spans


def fed(dreyeve: Path, drives: int, gaze: bool) -> Iterator[tuple[Any, Any]]:
    """With `gaze`, the eye tracker's samples come too, in a block for each tick."""
    import numpy as np
    import pandas as pd

    from benchmarks.speed.recordings import drives_end_to_end
    from gaze_dynamics.core.records import GazeSample, GazeSource, VehicleState
    from gaze_dynamics.io.tables.zone_log import logged_zone
    from gaze_dynamics.jobs.recording.gaze_source import between_ticks
    from gaze_dynamics.pipeline.stages.vehicle import VEHICLE_STATE
    from gaze_dynamics.pipeline.stages.zone_classifier import GAZE_SAMPLE, GAZE_ZONE

    files = sorted(dreyeve.glob("drives/*.csv.gz"))
    for drive, file in zip(drives_end_to_end(dreyeve, drives), files, strict=False):
        blocks = {}
        if gaze:
            x, y = -pd.read_csv(file, usecols=["x", "y"]).to_numpy(float).T
            whole = GazeSample(
                stamp=int(drive.stamps[-1]),
                source=GazeSource.TRACKER,
                offsets=(drive.stamps - drive.stamps[-1]) / 1e9,
                azimuth=x,
                elevation=y,
                eye_opening=np.ones(len(x)),
                confidence=np.ones(len(x)),
            )
            blocks = {block.stamp: block for block in between_ticks(whole)}
        motion = zip(drive.samples(), drive.speeds.tolist(), drive.steering.tolist(), strict=True)
        for sample, speed, steering in motion:
            stamp, zone = sample.stamp, logged_zone(sample.stamp, sample.zone)
            zone.azimuth = sample.azimuth
            if stamp in blocks:
                yield GAZE_SAMPLE, blocks[stamp]
            moving = VehicleState(stamp=stamp, speed=speed, steering_wheel_angle=steering)
            yield VEHICLE_STATE, moving
            yield GAZE_ZONE, zone


def through_stages(dreyeve: Path, drives: int, gaze: bool) -> tuple[float, float, float]:
    """Seconds of driving, CPU seconds, and the peak memory with the data's reader."""
    from gaze_dynamics.pipeline.config import Config
    from gaze_dynamics.pipeline.graph import build_graph, build_stages, downstream
    from gaze_dynamics.pipeline.offline import OfflineRunner
    from gaze_dynamics.pipeline.stages.vehicle import VEHICLE_STATE
    from gaze_dynamics.pipeline.stages.zone_classifier import GAZE_SAMPLE, GAZE_ZONE

    config, last = Config(), deque[Any](maxlen=1)
    topics = [GAZE_ZONE, VEHICLE_STATE] + [GAZE_SAMPLE] * gaze
    stages = build_stages(downstream(build_graph(config), topics), config)
    runner = OfflineRunner(stages, lambda _, record: last.append(record))
    records, cpu_s = fed(dreyeve, drives, gaze), 0.0
    while batch := list(islice(records, _BATCH)):
        started = time.process_time()
        for topic, record in batch:
            runner.push(topic, record)
        cpu_s += time.process_time() - started
    return last[0].stamp / 1e9, cpu_s, own_peak_mib()


def log_of(dreyeve: Path, folder: Path, length_s: float) -> Path:
    from benchmarks.speed.recordings import zone_log

    return zone_log(dreyeve, folder, length_s)


def show(name: str, driven_s: float, cpu_s: float, peak_mib: float) -> None:
    print(
        f"{name:26}{driven_s / 3600:5.2f} h {cpu_s:6.1f} s CPU {driven_s / cpu_s:5.0f}x real time "
        f"{peak_mib:5.0f} MiB",
        flush=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dreyeve", type=Path, help="the data set's folder")
    parser.add_argument("--drives", type=int, help="of five minutes each; all if unset")
    arguments = parser.parse_args()
    dreyeve = arguments.dreyeve
    most = arguments.drives or len(list(dreyeve.glob("drives/*.csv.gz")))
    for drives in (most // 10 or 1, most):
        driven_s, *cost = apart(through_stages, dreyeve, drives, False)
        show("stages", driven_s, *cost)
        show("stages, with eye events", *apart(through_stages, dreyeve, drives, True))
        with TemporaryDirectory() as scratch:
            log = apart(log_of, dreyeve, Path(scratch), driven_s)
            whole = cost_of(PROGRAM, "analyze", log, "--out", Path(scratch, "results"))
        show("analyze, start to exit", driven_s, whole.cpu_s, whole.peak_mib)


if __name__ == "__main__":
    main()
