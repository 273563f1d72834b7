"""Reading back the tables that `analyze` wrote."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gaze_dynamics.core.records import ControlMode, LaneState, Side, VehicleState, ZoneReason
from gaze_dynamics.core.records.base import Stamp
from gaze_dynamics.core.records.lane import NEVER
from gaze_dynamics.io.tables.reader import read_blocks, read_rows
from gaze_dynamics.io.tables.zone_log import ZONES

ZONE_ROW = np.dtype([("stamp", "<i8"), ("zone", "u1"), ("azimuth", "<f8"), ("elevation", "<f8")])
_MODES = {mode.label: mode for mode in ControlMode} | {"": ControlMode.UNKNOWN}
_SIDES = {side.label: side for side in Side} | {"": Side.UNKNOWN}


def read_zones(path: Path, skip_holes: bool = False) -> NDArray[Any]:
    """Read zones.csv as rows of ZONE_ROW. `skip_holes` drops those for which no frame came."""
    parts = [np.empty(0, ZONE_ROW)]
    for whole in read_blocks(path, ("t", "zone", "azimuth_deg", "elevation_deg"), ("reason",)):
        fed = np.not_equal(whole.keys("reason"), ZoneReason.NO_INPUT.label)
        block = whole.where(fed) if skip_holes else whole
        part = np.empty(len(block.rows), ZONE_ROW)
        part["stamp"] = block.stamps("t")
        part["zone"] = [row.choice("zone", ZONES) for row in block.rows]
        for angle in ("azimuth", "elevation"):
            part[angle] = np.radians(block.numbers(f"{angle}_deg"))
        parts.append(part)
    return np.concatenate(parts)


def read_vehicle(path: Path) -> Iterator[VehicleState]:
    """Read vehicle.csv, except for the turn signal."""
    for block in read_blocks(path, ("t", "speed_mps", "steering_wheel_deg", "control_mode")):
        angles = np.radians(block.numbers("steering_wheel_deg")).tolist()
        columns = block.stamps("t").tolist(), block.numbers("speed_mps").tolist(), angles
        for stamp, speed, angle, row in zip(*columns, block.rows, strict=True):
            mode = row.choice("control_mode", _MODES)
            yield VehicleState(
                stamp=stamp, speed=speed, steering_wheel_angle=angle, control_mode=mode
            )


def read_lanes(path: Path) -> Iterator[LaneState]:
    """Read the columns of lanes.csv that are needed to find lane changes."""
    for row in read_rows(path, ("t", "offset_m", "width_m", "touching"), ("touched_at", "drift")):
        yield LaneState(
            stamp=row.stamp("t"),
            offset=row.number("offset_m"),
            width=row.number("width_m"),
            drift=row.choice("drift", _SIDES),
            touching=row.choice("touching", _SIDES),
            touched_at=Stamp(row.stamp("touched_at")) if row.text("touched_at") else NEVER,
        )
