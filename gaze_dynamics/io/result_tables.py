"""Records as rows of the CSV tables, streamed to disk. A missing value is an empty cell."""

import csv
from collections.abc import Callable, Iterable, Sequence
from math import degrees, inf, isfinite, nan
from pathlib import Path
from typing import Any, NamedTuple

from gaze_dynamics.core.records import (
    DriverState,
    EyeEvent,
    Face,
    GazeDynamics,
    GazeUnit,
    GazeZone,
    Glance,
    LaneState,
    Maneuver,
    Pupil,
    Record,
    SecondaryTask,
    Surroundings,
    TakeoverReadiness,
    Tracking,
    VehicleState,
    Zone,
)
from gaze_dynamics.core.records.base import Choice
from gaze_dynamics.core.stamps import SECOND, nanoseconds

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
_DESCRIPTORS = ("accumulation", "frequency", "duration")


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
        self._write(table.columns(first))
        self.rows = 0

    def add(self, record: Record, context: object) -> None:
        self._write(self._row(record, context))
        self.rows += 1

    def close(self) -> None:
        self._file.close()


def time_cell(stamp: int) -> str:
    """Every digit: a float would round a bag's stamps to a quarter of a microsecond."""
    whole, fraction = divmod(abs(stamp), SECOND)
    return f"{'-' * (stamp < 0)}{whole}.{f'{fraction:09d}'.rstrip('0') or 0}"


def _numbers(values: Iterable[float]) -> list[str]:
    return [(f"{value:.6g}" if isfinite(value) else "") if value else "0" for value in values]


def _unbounded(value: float) -> str:
    """For a gap or a time in which infinity is an answer."""
    return "inf" if value == inf else _numbers((value,))[0]


def _degrees(*angles: float) -> list[str]:
    return [f"{degrees(angle):.3f}" if isfinite(angle) else "" for angle in angles]


def text_cell(text: str) -> str:
    """A leading apostrophe keeps a spreadsheet from running it."""
    return f"'{text}" if text.startswith(_FORMULA_STARTS) else text


def _known(choice: Choice) -> str:
    return choice.label if choice else ""


def _list(words: Sequence[str]) -> str:
    return text_cell(";".join(words))


def _fixed(columns: str) -> Callable[[Any], Sequence[str]]:
    return lambda _: columns.split()


def _face(face: Face, source: str) -> Sequence[str]:
    return (
        time_cell(face.stamp),
        text_cell(face.camera),
        text_cell(source),
        "0" if face.tracking == Tracking.UNKNOWN else "1",
        *_degrees(face.head_azimuth, face.head_elevation, face.head_roll),
        *_degrees(face.gaze_azimuth, face.gaze_elevation),
        *_numbers(face.left_iris.tolist() + face.right_iris.tolist()),
        face.eyes.label,
        face.tracking.label,
        *_numbers((face.quality, face.eye_visibility, face.eye_opening, *face.box.tolist())),
    )


def _zone(zone: GazeZone, source: str) -> Sequence[str]:
    return (
        time_cell(zone.stamp),
        zone.zone.label,
        *_numbers((float(zone.probabilities[zone.zone]),)),
        *_degrees(zone.azimuth, zone.elevation),
        zone.basis.label,
        zone.reason.label,
        zone.front.label,
        text_cell(source),
    )


def _glance(glance: Glance, _: str) -> Sequence[str]:
    start = glance.stamp - nanoseconds(glance.duration)
    return time_cell(start), time_cell(glance.stamp), glance.zone.label


def _dynamics_columns(_: GazeDynamics) -> Sequence[str]:
    return "t", *(f"{name}_{zone.label}" for name in _DESCRIPTORS for zone in Zone)


def _dynamics(dynamics: GazeDynamics, _: str) -> Sequence[str]:
    values = [value for name in _DESCRIPTORS for value in getattr(dynamics, name).tolist()]
    return time_cell(dynamics.stamp), *_numbers(values)


def _maneuver_columns(first: Maneuver) -> Sequence[str]:
    scores = (f"{score}_{label}" for score in ("p", "fitness") for label in first.labels)
    from_gaze = (f"gaze_p_{label}" for label in first.labels)
    return "t", *scores, "alarm", *from_gaze, "gaze_alarm", "unchecked_side", "cues"


def _maneuver(maneuver: Maneuver, _: str) -> Sequence[str]:
    scores = _numbers(maneuver.probabilities.tolist() + maneuver.fitness.tolist())
    return (
        time_cell(maneuver.stamp),
        *scores,
        text_cell(maneuver.alarm),
        *_numbers(maneuver.gaze_probabilities.tolist()),
        text_cell(maneuver.gaze_alarm),
        _known(maneuver.unchecked_side),
        _list(maneuver.cues),
    )


def _pupil(pupil: Pupil, source: str) -> Sequence[str]:
    return (
        time_cell(pupil.stamp),
        text_cell(source),
        "1" if pupil.found else "0",
        *_numbers((pupil.x, pupil.y, pupil.confidence, pupil.major_axis, pupil.minor_axis)),
        *_degrees(pupil.angle),
        pupil.eye.label,
    )


def _eye_event(event: EyeEvent, _: str) -> Sequence[str]:
    in_degrees = event.unit is GazeUnit.RADIAN
    change = -event.azimuth_change, event.elevation_change
    return (
        time_cell(event.start),
        time_cell(event.stamp),
        event.event.label,
        *_numbers(map(degrees, change) if in_degrees else change),
        "deg" if in_degrees else "",
    )


def _task(task: SecondaryTask, _: str) -> Sequence[str]:
    chances = dict(zip(task.labels, task.probabilities.tolist(), strict=True))
    return (
        time_cell(task.stamp),
        text_cell(task.task),
        _known(task.basis),
        *_numbers((chances.get(task.task, nan), task.control_glances, task.since_control_glance)),
    )


def _vehicle(state: VehicleState, _: str) -> Sequence[str]:
    return (
        time_cell(state.stamp),
        *_numbers((state.speed, degrees(state.steering_wheel_angle))),
        _known(state.turn_signal),
        _known(state.control_mode),
    )


def _lane(lane: LaneState, source: str) -> Sequence[str]:
    return (
        time_cell(lane.stamp),
        text_cell(source),
        "1" if isfinite(lane.offset) else "0",
        *_numbers((lane.offset, degrees(lane.heading), lane.lateral_speed, lane.width)),
        _known(lane.left_marking),
        _known(lane.right_marking),
        _unbounded(lane.time_to_crossing),
        _known(lane.drift),
        _known(lane.touching),
        time_cell(lane.touched_at) if lane.touched_at else "",
    )


def _surroundings(around: Surroundings, _: str) -> Sequence[str]:
    lanes = around.left_lane, around.right_lane, around.left_blind_spot, around.right_blind_spot
    gap = _unbounded(around.lead_gap)
    return (
        time_cell(around.stamp),
        gap,
        *_numbers((around.lead_closing_speed,)),
        *map(_known, lanes),
    )


def _state(readiness: TakeoverReadiness, state: DriverState) -> Sequence[str]:
    return (
        time_cell(readiness.stamp),
        state.attention.label,
        state.drowsiness.label,
        str(state.alert),
        readiness.readiness.label,
        *_numbers((readiness.takeover_time, readiness.takeover_time_p95)),
        _list(list(dict.fromkeys(state.reasons + readiness.reasons))),
        _known(readiness.time_source),
        _known(readiness.availability),
        _known(readiness.look_next),
        *_numbers((state.attention_buffer, state.perclos, state.blink_duration, state.yawns)),
        _list(state.missing_inputs),
    )


TABLES: dict[type[Record], Table] = {
    Face: Table(
        "faces.csv",
        _fixed(
            "t camera source found head_azimuth_deg head_elevation_deg head_roll_deg "
            "gaze_azimuth_deg gaze_elevation_deg left_iris_x left_iris_y right_iris_x "
            "right_iris_y eyes tracking quality eye_visibility eye_opening "
            "box_left box_top box_width box_height"
        ),
        _face,
    ),
    GazeZone: Table(
        "zones.csv",
        _fixed("t zone probability azimuth_deg elevation_deg basis reason front source"),
        _zone,
    ),
    Glance: Table("glances.csv", _fixed("start end zone"), _glance),
    GazeDynamics: Table("dynamics.csv", _dynamics_columns, _dynamics),
    Maneuver: Table("maneuvers.csv", _maneuver_columns, _maneuver),
    Pupil: Table(
        "pupils.csv",
        _fixed("t source found x y confidence major_axis minor_axis angle_deg eye"),
        _pupil,
    ),
    EyeEvent: Table("eye_events.csv", _fixed("start end event dx dy unit"), _eye_event),
    SecondaryTask: Table(
        "tasks.csv",
        _fixed("t task basis probability control_glances since_control_glance_s"),
        _task,
    ),
    VehicleState: Table(
        "vehicle.csv", _fixed("t speed_mps steering_wheel_deg turn_signal control_mode"), _vehicle
    ),
    LaneState: Table(
        "lanes.csv",
        _fixed(
            "t source found offset_m heading_deg lateral_speed_mps width_m left_marking "
            "right_marking time_to_crossing_s drift touching touched_at"
        ),
        _lane,
    ),
    Surroundings: Table(
        "surroundings.csv",
        _fixed(
            "t lead_gap_m lead_closing_speed_mps left_lane right_lane left_blind_spot "
            "right_blind_spot"
        ),
        _surroundings,
    ),
    TakeoverReadiness: Table(
        "state.csv",
        _fixed(
            "t attention drowsiness alert readiness takeover_s takeover_p95_s reasons "
            "time_source availability look_next attention_buffer_s perclos blink_duration_s "
            "yawns missing_inputs"
        ),
        _state,
    ),
}
