"""DR(eye)VE gaze with SCOUT's zone and maneuver labels, as drives in our zones.

docs/models.md describes the folder and credits the data.
"""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from benchmarks.datasets.table import read_table
from gaze_dynamics.core.errors import InputError
from gaze_dynamics.core.records import Zone
from gaze_dynamics.core.records.base import Floats
from gaze_dynamics.core.stamps import SECOND
from gaze_dynamics.dynamics.forecast.drives import Drive, Event, latest_at
from gaze_dynamics.dynamics.trends import MAX_TURN, STEERING_LENGTH_M

CREDIT = (
    "DR(eye)VE: Alletto et al., CVPR Workshops 2016 (recordings). Zone and maneuver labels: "
    "Kotseruba and Tsotsos, IV 2024, arXiv:2310.09275, github.com/ykotseruba/SCOUT (MIT). "
    "The original DR(eye)VE download has terms of its own."
)
SHORTEST_DRIVE_S = 10.0
LONGEST_SACCADE_S = 0.3
LONGEST_BLINK_S = 0.5  # the tracker also calls lost tracking a blink
_LABELS = {"lane_change_left": "left", "lane_change_right": "right"}
IN_CABIN = {
    "left_mirror": Zone.LEFT,
    "right_mirror": Zone.RIGHT,
    "rearview_mirror": Zone.REARVIEW,
    "speedometer": Zone.SPEEDOMETER,
    "dashboard": Zone.CENTER_STACK,
    "other_in_vehicle": Zone.OTHER,
}
_SCENE_WIDTH = 1920
_SCENE_DEG = 90.0  # nominal; the road camera is not calibrated
# Speed and course are interpolated between GPS fixes 1 s apart, so only this late are they causal.
GPS_DELAY_S = 1.0
_COURSE_STEP_S = 0.2
_SLOWEST_TURN = 1.0  # m/s; below it the course is noise
_NUMBERS = dict.fromkeys(("t", "scene_x", "speed_kmh", "course_deg"), float)


def drive_files(folder: Path) -> list[tuple[int, str, Path]]:
    """Each drive's number, its driver, and its table of samples."""
    drives = read_table(folder / "drives.csv", drive=int, driver=str).to_numpy()
    return [(n, driver, folder / "drives" / f"{n:02}.csv.gz") for n, driver in drives]


def read_dreyeve(folder: Path, side_windows: bool = False, fill: bool = True) -> Iterator[Drive]:
    """Looks beyond the road camera's view, made mostly at junctions, have no angle in this data.

    They go to the windshield zone of their side, which leaves `left` and `right` to the mirrors;
    with `side_windows` they go to `left` and `right`.

    Without `fill`, saccades and blinks stay unknown, as the data labels them.
    """
    drives = drive_files(folder)
    maneuvers = read_table(
        folder / "maneuvers.csv", drive=int, maneuver=str, start_s=float, mid_s=float, end_s=float
    )
    for number, driver, path in drives:
        samples = read_table(path, event=str, zone=str, **_NUMBERS)
        times = samples["t"].to_numpy()
        if len(times) < 2 or not (np.diff(times) > 0).all() or times[-1] < SHORTEST_DRIVE_S:
            raise InputError(f"{path}: t must rise from row to row, past {SHORTEST_DRIVE_S:g} s")
        events = tuple(
            Event(_LABELS.get(row.maneuver, row.maneuver), row.start_s, row.mid_s, row.end_s)
            for row in maneuvers[maneuvers["drive"] == number].itertuples()
        )
        blink = samples["event"].eq("blink").to_numpy()
        zones = _fixated_zones(samples, side_windows)
        zones = _fill_holes(times, zones, blink) if fill else zones
        stamps = np.round(times * SECOND).astype(np.int64)
        speeds = samples["speed_kmh"].to_numpy()[latest_at(times, times - GPS_DELAY_S)] / 3.6
        steering = _steering(times, samples["course_deg"].ffill().to_numpy(), speeds)
        yield Drive(driver, stamps, zones, events, speeds, _azimuths(samples), steering)


def _azimuths(samples: Any) -> Floats:
    """On the road only: elsewhere `scene_x` was set from the hand label."""
    x = samples["scene_x"].where(samples["zone"].eq("scene")).to_numpy() / _SCENE_WIDTH
    azimuths: Floats = np.radians((0.5 - x) * _SCENE_DEG)
    return azimuths


def _steering(times: Floats, course_deg: Floats, speeds: Floats) -> Floats:
    """A stand-in, since the data has no steering: the angle that gives the course's turn."""
    later = times - GPS_DELAY_S
    step = (
        course_deg[latest_at(times, later - _COURSE_STEP_S)] - course_deg[latest_at(times, later)]
    )
    turn = np.radians((step + 180) % 360 - 180) / _COURSE_STEP_S
    # Passing north, the interpolated course sweeps the long way round.
    plausible = (abs(turn) <= MAX_TURN) & (speeds > _SLOWEST_TURN)
    return np.where(plausible, turn * STEERING_LENGTH_M / np.fmax(speeds, _SLOWEST_TURN), 0.0)


def _fixated_zones(samples: Any, side_windows: bool) -> NDArray[np.uint8]:
    """Unknown between fixations."""
    label, x = samples["zone"], samples["scene_x"] / _SCENE_WIDTH
    outside = label.eq("out_of_frame")
    road = label.eq("scene") | outside
    left, right = road & (x < 1 / 3), road & (x >= 2 / 3)
    rules = [  # the first that holds wins
        *((label.eq(name), zone) for name, zone in IN_CABIN.items()),
        (outside & left & side_windows, Zone.LEFT),
        (outside & right & side_windows, Zone.RIGHT),
        (left, Zone.LEFT_WINDSHIELD),
        (right, Zone.RIGHT_WINDSHIELD),
        (road, Zone.FRONT),
    ]
    conditions, zones = zip(*rules, strict=True)
    return np.asarray(np.select(conditions, zones, Zone.UNKNOWN), np.uint8)


def _fill_holes(
    times: Floats, zones: NDArray[np.uint8], blink: NDArray[np.bool_]
) -> NDArray[np.uint8]:
    """A camera sees no saccades: give each to the zone where it lands."""
    zones = np.where(blink, Zone.EYES_CLOSED, zones).astype(np.uint8)
    starts = np.flatnonzero(np.r_[True, zones[1:] != zones[:-1]])
    lengths = np.diff(times[starts], append=times[-1])
    runs = zones[starts]
    runs[(runs == Zone.EYES_CLOSED) & (lengths > LONGEST_BLINK_S)] = Zone.UNKNOWN
    saccade = (runs == Zone.UNKNOWN) & (lengths <= LONGEST_SACCADE_S)
    runs = np.where(saccade, np.r_[runs[1:], runs[-1]], runs)
    return np.repeat(runs, np.diff(starts, append=len(zones)))
