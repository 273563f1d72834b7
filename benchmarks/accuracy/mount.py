"""Print what real clips give under right and wrong mounts. Arguments: DATA"""

import argparse
import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from ruamel.yaml import YAML

from benchmarks.accuracy.cabin import Run
from benchmarks.accuracy.spoiled import fit_mount
from gaze_dynamics.core.records import (
    Attention,
    ControlMode,
    DriverState,
    Face,
    GazeZone,
    Readiness,
    TakeoverReadiness,
    VehicleState,
    Zone,
)
from gaze_dynamics.core.stamps import TICK
from gaze_dynamics.pipeline.config import Config
from gaze_dynamics.pipeline.graph import build_graph, build_stages
from gaze_dynamics.pipeline.offline import run_once
from gaze_dynamics.pipeline.stages.face import face_topic
from gaze_dynamics.pipeline.stages.vehicle import VEHICLE_STATE

ERRORS_DEG = (0, 0), (0, -16), (0, 16), (59, 0), (0, -59)
KINDS = "perspective_selector", "zone_classifier", "driver_state"
SHARES = (
    (GazeZone, "zone", Zone.FRONT),
    (DriverState, "attention", Attention.UNRESPONSIVE),
    (TakeoverReadiness, "readiness", Readiness.READY),
)
LAPS = 4  # the clips are shorter than the manual driving that is needed


def play(faces: Sequence[Face], camera: dict, manual: bool = False) -> tuple[str, list[str]]:
    """The shares in the last lap, and the warnings."""
    config, span = Config(cameras={"cabin": camera}), faces[-1].stamp - faces[0].stamp + TICK
    fed, records = [], []
    for lap in range(LAPS if manual else 1):
        for face in faces:
            stamp = face.stamp + lap * span
            driving = VehicleState(stamp=stamp, speed=25.0, control_mode=ControlMode.MANUAL)
            fed += [(VEHICLE_STATE, driving)] * manual
            fed.append((face_topic("cabin"), replace(face, stamp=stamp)))
    stages = build_stages([spec for spec in build_graph(config) if spec.kind in KINDS], config)
    run_once(fed, stages, lambda _, record: records.append(record))
    last_lap = [record for record in records if record.stamp > stamp - span]
    shares = []
    for kind, name, value in SHARES:
        share = np.mean([getattr(r, name) is value for r in last_lap if type(r) is kind])
        shares.append(f"{value.label} {share:.0%}")
    problems = [problem for stage in stages.values() for problem in stage.problems()]
    return ", ".join(shares) + ", warned" * bool(problems), problems


def score(clip: Path) -> None:
    faces = Run(clip).faces
    right = fit_mount(faces)
    for azimuth, elevation in ERRORS_DEG:
        mount = right.model_dump()
        mount["azimuth_deg"] += azimuth
        mount["elevation_deg"] += elevation
        shares, problems = play(faces, {"mount": mount})
        print(f"{clip.name}, off by {azimuth}, {elevation}: {shares}")
        for setting in re.findall("`(.*)`", "\n".join(problems)):
            print(f"  with the mount offered: {play(faces, YAML().load(setting))[0]}")
        print(
            f"  after manual driving: {play(faces, {'mount': mount}, manual=True)[0]}", flush=True
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, metavar="DATA")
    data = parser.parse_args().data
    for path in sorted([*data.glob("night_drives/*.mp4"), *data.glob("yawdd_clips/*.avi")]):
        score(path)
