"""The CSV tables of a recording's results: their files and columns, streamed to disk."""

import csv
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from gaze_dynamics.core.records import (
    EyeEvent,
    Face,
    GazeDynamics,
    GazeZone,
    Glance,
    LaneState,
    Maneuver,
    Pupil,
    Record,
    SecondaryTask,
    Surroundings,
    TakeoverReadiness,
    VehicleState,
)
from gaze_dynamics.io import result_rows
from gaze_dynamics.io.result_cells import text_cell


class Table(NamedTuple):
    """`columns` sees the first record. `row` sees each, with a context.

    That is the name of its still or, for a readiness, the `DriverState` that goes with it.
    """

    file: str
    columns: Callable[[Any], Sequence[str]]
    row: Callable[[Any, Any], Sequence[str]]


class TableWriter:
    def __init__(self, path: Path, table: Table, first: Record) -> None:
        self._file = path.open("w", newline="", encoding="utf-8", errors="backslashreplace")
        self._write = csv.writer(self._file).writerow
        self._row = table.row
        self._write(map(text_cell, table.columns(first)))
        self.rows = 0

    def add(self, record: Record, context: object) -> None:
        self._write(self._row(record, context))
        self.rows += 1

    def close(self) -> None:
        self._file.close()


def _fixed(columns: str) -> Callable[[Any], Sequence[str]]:
    return lambda _: columns.split()


TABLES: dict[type[Record], Table] = {
    Face: Table(
        "faces.csv",
        _fixed(
            "t camera source found head_azimuth_deg head_elevation_deg head_roll_deg "
            "gaze_azimuth_deg gaze_elevation_deg left_iris_x left_iris_y right_iris_x "
            "right_iris_y eyes tracking quality eye_visibility eye_opening "
            "box_left box_top box_width box_height frozen since_life_s"
        ),
        result_rows.face_row,
    ),
    GazeZone: Table(
        "zones.csv",
        _fixed(
            "t zone probability azimuth_deg elevation_deg basis reason front source "
            "eye_opening mouth_opening since_life_s occupant"
        ),
        result_rows.zone_row,
    ),
    Glance: Table("glances.csv", _fixed("start end zone"), result_rows.glance_row),
    GazeDynamics: Table("dynamics.csv", result_rows.dynamics_columns, result_rows.dynamics_row),
    Maneuver: Table("maneuvers.csv", result_rows.maneuver_columns, result_rows.maneuver_row),
    Pupil: Table(
        "pupils.csv",
        _fixed("t source found x y confidence major_axis minor_axis angle_deg eye"),
        result_rows.pupil_row,
    ),
    EyeEvent: Table(
        "eye_events.csv", _fixed("start end event dx dy unit"), result_rows.eye_event_row
    ),
    SecondaryTask: Table(
        "tasks.csv",
        _fixed("t task basis probability control_glances since_control_glance_s"),
        result_rows.task_row,
    ),
    VehicleState: Table(
        "vehicle.csv",
        _fixed("t speed_mps steering_wheel_deg turn_signal control_mode"),
        result_rows.vehicle_row,
    ),
    LaneState: Table(
        "lanes.csv",
        _fixed(
            "t source found offset_m heading_deg lateral_speed_mps width_m left_marking "
            "right_marking time_to_crossing_s drift touching touched_at"
        ),
        result_rows.lane_row,
    ),
    Surroundings: Table(
        "surroundings.csv",
        _fixed(
            "t lead_gap_m lead_closing_speed_mps left_lane right_lane left_blind_spot "
            "right_blind_spot"
        ),
        result_rows.surroundings_row,
    ),
    TakeoverReadiness: Table(
        "state.csv",
        _fixed(
            "t attention drowsiness alert readiness takeover_s takeover_p95_s reasons "
            "time_source availability look_next attention_buffer_s perclos blink_duration_s "
            "yawns missing_inputs drowsiness_level"
        ),
        result_rows.state_row,
    ),
}
