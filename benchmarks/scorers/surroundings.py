"""Gaps on real LIDAR sweeps against the boxes that KITTI's and nuScenes' annotators drew."""

import csv
import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from math import inf
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from gaze_dynamics.context.surroundings.parameters import SurroundingsParameters
from gaze_dynamics.context.surroundings.stage import SurroundingsStage
from gaze_dynamics.core.geometry import rotation
from gaze_dynamics.core.records import Cloud, Occupancy, Sector, StaticTransforms
from gaze_dynamics.core.records.base import Floats
from gaze_dynamics.core.records.surroundings import Link
from gaze_dynamics.core.stamps import TICK, seconds

WITHIN_M = 40.0
TOLERANCE_M = 1.0
CAR = SurroundingsParameters()
_LANES = {Sector.AHEAD_LEFT: 1, Sector.AHEAD: 0, Sector.AHEAD_RIGHT: -1}
_KITTI_MOUNT = ((1, 0, 0, 0.81), (0, 1, 0, 0), (0, 0, 1, 1.73), (0, 0, 0, 1))
_FILL = np.stack(np.meshgrid(*[np.linspace(-0.5, 0.5, 101)] * 2, [0.0]), -1).reshape(-1, 3)


@dataclass(frozen=True)
class Sweep:
    name: str
    points: Floats  # (n, 3) in the sensor's frame
    mount: Floats
    boxes: list[tuple[str, Floats]]  # each one's class, and places that fill it, in the base frame

    def stage(self) -> SurroundingsStage:
        """With the default settings, and this sweep's mount as a static transform."""
        stage = SurroundingsStage(CAR)
        stage.step(StaticTransforms(stamp=0, links=(Link(CAR.base_frame, "lidar", 0, self.mount),)))
        return stage

    def cloud(self, stamp: int = 0, shift_m: float = 0.0) -> Cloud:
        """The sweep, or a synthetic one with the scene moved `shift_m` forward past the vehicle."""
        points = self.points
        if shift_m:
            x, y, _ = self.in_base_frame()
            own = (x > -CAR.rear_m) & (x < CAR.front_m) & _in_lane(y, 0)
            points = points[~own] + shift_m * self.mount[0, :3]
        return Cloud(stamp=stamp, frame_id="lidar", x=points[:, 0], y=points[:, 1], z=points[:, 2])

    def in_base_frame(self) -> Floats:
        return np.asarray(self.mount[:3, :3] @ self.points.T + self.mount[:3, 3:])


@dataclass(frozen=True)
class LaneResult:
    sector: Sector
    label: str  # the nearest box's class; empty if none is within WITHIN_M
    labelled: float
    measured: float
    view: float
    heights: Floats  # of the raw returns in the lane's first metre from the measured gap

    @property
    def agrees(self) -> bool:
        if abs(self.measured - self.labelled) <= TOLERANCE_M:
            return True
        return self.labelled > WITHIN_M and self.measured > WITHIN_M


def read_sweeps(folder: Path) -> Iterator[Sweep]:
    with (folder / "boxes.csv").open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    for name, entry in json.loads((folder / "manifest.json").read_bytes()).items():
        points = np.fromfile(folder / name, "<f4").reshape(-1, entry["floats_per_point"])[:, :3]
        mount = np.array(entry.get("lidar2ego", _KITTI_MOUNT))
        boxes = [(row["class"], _fill(row, mount)) for row in rows if row["sweep"] == name]
        yield Sweep(name, points, mount, boxes)


def compare_lanes(sweep: Sweep) -> Iterator[LaneResult]:
    (seen,) = sweep.stage().step(sweep.cloud())
    x, y, z = sweep.in_base_frame()
    for sector, lane in _LANES.items():
        gap, label = min(
            ((_gap(fill, lane), kind) for kind, fill in sweep.boxes), default=(inf, "")
        )
        measured, view = float(seen.gaps[sector]), float(seen.views[sector])
        there = (np.abs(x - CAR.front_m - measured - 0.5) < 0.51) & _in_lane(y, lane)
        yield LaneResult(sector, label if gap <= WITHIN_M else "", gap, measured, view, z[there])


def closing_errors(sweep: Sweep, speed: float) -> list[float]:
    """The lead's closing speed less `speed`, in a synthetic half second at 10 Hz.

    The standing scene slides toward the vehicle and ends as the real sweep. The first two sweeps
    cannot give a speed and are left out.
    """
    stage = sweep.stage()
    clouds = (sweep.cloud(i * TICK, speed * seconds((4 - i) * TICK)) for i in range(5))
    return [seen.lead_closing_speed - speed for cloud in clouds for seen in stage.step(cloud)][2:]


def passing(
    sweep: Sweep, label: str, shifts_m: Iterable[float]
) -> Iterator[tuple[bool, Occupancy]]:
    """Slides the sweep's nearest box of a class, in the left lane, past the vehicle.

    Only its returns and the road's are kept, and only its own move. Gives whether the moved
    returns reach into the left blind spot, and the answer.
    """
    fill = min((fill for kind, fill in sweep.boxes if kind == label), key=lambda f: _gap(f, 1))
    x, y, z = sweep.in_base_frame()
    (back, right), (front, left) = fill[:, :2].min(0), fill[:, :2].max(0)
    road = z < CAR.min_height_m / 2
    body = (x > back) & (x < front) & (y > right) & (y < left) & ~road
    upright = x[body & _in_lane(y, 1) & (z > 0.5) & (z < 2)]
    for shift in shifts_m:
        points = np.concatenate(
            (sweep.points[road], sweep.points[body] + shift * sweep.mount[0, :3])
        )
        (seen,) = sweep.stage().step(replace(sweep, points=points).cloud())
        start, end = upright.min() + shift, upright.max() + shift
        yield (
            bool(start < CAR.front_m and end > -CAR.rear_m - CAR.blind_spot_m),
            seen.left_blind_spot,
        )


def _fill(box: dict[str, str], mount: Floats) -> Floats:
    size = [float(box[name]) for name in ("length", "width", "height")]
    places = (_FILL * size) @ rotation(float(box["yaw"]), 0).T + [float(box[a]) for a in "xyz"]
    return np.asarray(places @ mount[:3, :3].T + mount[:3, 3])


def _gap(fill: Floats, lane: int) -> float:
    ahead = fill[:, 0] - CAR.front_m
    return float(ahead[(ahead >= 0) & _in_lane(fill[:, 1], lane)].min(initial=inf))


def _in_lane(y: Floats, lane: int) -> NDArray[np.bool_]:
    return np.abs(y / CAR.lane_width_m - lane) < 0.5
