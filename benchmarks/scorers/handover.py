"""Perspective selection on synthetic two-camera sweeps, made of Pointing'04 photographs.

A head turned by h, seen by a camera mounted at m, is the photograph of a head turned by h - m.
"""

import csv
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import degrees
from pathlib import Path

import cv2
import numpy as np

from gaze_dynamics.core.mount import CABIN_FRAME, Mount
from gaze_dynamics.core.records import Face, Frame
from gaze_dynamics.core.records.base import Floats
from gaze_dynamics.core.stamps import SECOND
from gaze_dynamics.pipeline.config import Config
from gaze_dynamics.pipeline.graph import build_graph, build_stage
from gaze_dynamics.pipeline.sensors import Camera
from gaze_dynamics.vision.face.seat import SeatRegion
from gaze_dynamics.vision.selector.stage import PerspectiveSelector

MOUNTS_DEG = {"mirror": -30, "pillar": 30}
# Out and back at 75 degrees a second: each photograph stands for six frames at 30 Hz.
SWEEP_DEG = np.repeat([*range(-60, 60, 15), *range(60, -61, -15)], 6)
_FRAME = SECOND // 30
_CONFIG = Config(
    cameras={
        # Without a seat region, a sweep that starts turned to the right is taken for a passenger.
        name: Camera(mount=Mount(azimuth_deg=azimuth, elevation_deg=0), seat_region=SeatRegion())
        for name, azimuth in MOUNTS_DEG.items()
    }
)


@dataclass(frozen=True)
class Handovers:
    """Degrees of head azimuth. A step is the change between two frames, less the true turn."""

    error: dict[str, float]  # mean absolute, for each camera alone and for `both`
    per_sweep: float
    steps: Floats  # at each handover
    disagreements: Floats  # between the cameras at each handover: the step of a plain switch
    single_camera_steps: Floats  # wherever the photograph changes


def evaluate_handover(folder: Path, max_sweeps: int | None = None) -> Handovers:
    errors = defaultdict(list)
    steps, disagreements, single_steps = [], [], []
    for photographs in _sweeps(folder)[:max_sweeps]:
        faces = {name: list(_track(name, photographs)) for name in MOUNTS_DEG}
        residuals = {name: _select([faces[name]])[0] for name in MOUNTS_DEG}
        both, cameras = _select(list(faces.values()))
        switches = np.flatnonzero(cameras[1:] != cameras[:-1])
        steps += list(np.diff(both)[switches])
        disagreements += list(np.subtract(*residuals.values())[switches])
        for name, residual in residuals.items():
            single_steps += list(np.diff(residual)[np.diff(SWEEP_DEG) != 0])
            errors[name].append(np.nanmean(abs(residual)))
        errors["both"].append(np.nanmean(abs(both)))
    return Handovers(
        {name: float(np.mean(values)) for name, values in errors.items()},
        len(steps) / len(errors["both"]),
        *map(np.abs, (steps, disagreements, single_steps)),
    )


def _sweeps(folder: Path) -> list[dict[int, Path]]:
    """For each series, the level photographs by the head's azimuth."""
    sweeps: dict[tuple[str, str], dict[int, Path]] = defaultdict(dict)
    with (folder / "labels.csv").open() as file:
        for row in csv.DictReader(file):
            if float(row["tilt_deg"]) == 0:
                sweeps[row["person"], row["series"]][-int(row["pan_deg"])] = folder / row["file"]
    return list(sweeps.values())


def _track(camera: str, photographs: dict[int, Path]) -> Iterator[Face]:
    spec = next(spec for spec in build_graph(_CONFIG) if spec.camera == camera)
    stage = build_stage(spec, _CONFIG)
    pictures = {
        azimuth: np.asarray(cv2.imread(path), np.uint8) for azimuth, path in photographs.items()
    }
    for n, azimuth in enumerate(SWEEP_DEG - MOUNTS_DEG[camera]):
        (face,) = stage.step(Frame(stamp=n * _FRAME, pixels=pictures[azimuth]))
        assert isinstance(face, Face)
        yield face


def _select(streams: Sequence[Sequence[Face]]) -> tuple[Floats, Floats]:
    """Each frame's error (NaN without a pose), and the mount of the camera chosen."""
    selector = PerspectiveSelector(_CONFIG.mounts, _CONFIG.perspective_selector, CABIN_FRAME)
    azimuths, mounts = np.full((2, len(SWEEP_DEG)), np.nan)
    for simultaneous in zip(*streams, strict=True):
        for face in (chosen for seen in simultaneous for chosen in selector.step(seen)):
            azimuths[face.stamp // _FRAME] = degrees(face.head_azimuth)
            mounts[face.stamp // _FRAME] = MOUNTS_DEG[face.camera]
    return azimuths - SWEEP_DEG, mounts
