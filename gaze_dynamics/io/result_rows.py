"""Each record as a row of its table. `source` is the name of its still, if it came from one."""

from collections.abc import Sequence
from math import degrees, isfinite, nan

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
    SecondaryTask,
    Surroundings,
    TakeoverReadiness,
    Tracking,
    VehicleState,
    Zone,
)
from gaze_dynamics.core.stamps import nanoseconds
from gaze_dynamics.io.result_cells import (
    choice_cell,
    degree_cell,
    list_cell,
    number_cell,
    number_cells,
    text_cell,
    time_cell,
    unbounded_cell,
)

_DESCRIPTORS = ("accumulation", "frequency", "duration")


def face_row(face: Face, source: str) -> Sequence[str]:
    return (
        time_cell(face.stamp),
        text_cell(face.camera),
        text_cell(source),
        "0" if face.tracking == Tracking.UNKNOWN else "1",
        *map(degree_cell, (face.head_azimuth, face.head_elevation, face.head_roll)),
        degree_cell(face.gaze_azimuth),
        degree_cell(face.gaze_elevation),
        *number_cells(face.left_iris.tolist() + face.right_iris.tolist()),
        face.eyes.label,
        face.tracking.label,
        *number_cells((face.quality, face.eye_visibility, face.eye_opening, *face.box.tolist())),
        "1" if face.frozen else "0",
        unbounded_cell(face.since_life),
    )


def zone_row(zone: GazeZone, source: str) -> Sequence[str]:
    return (
        time_cell(zone.stamp),
        zone.zone.label,
        number_cell(zone.probabilities.item(zone.zone)),
        degree_cell(zone.azimuth),
        degree_cell(zone.elevation),
        zone.basis.label,
        zone.reason.label,
        zone.front.label,
        text_cell(source),
        *number_cells((zone.eye_opening, zone.mouth_opening)),
        unbounded_cell(zone.since_life),
        str(zone.occupant or ""),
    )


def glance_row(glance: Glance, _: str) -> Sequence[str]:
    start = glance.stamp - nanoseconds(glance.duration)
    return time_cell(start), time_cell(glance.stamp), glance.zone.label


def dynamics_columns(_: GazeDynamics) -> Sequence[str]:
    return "t", *(f"{name}_{zone.label}" for name in _DESCRIPTORS for zone in Zone)


def dynamics_row(dynamics: GazeDynamics, _: str) -> Sequence[str]:
    values = [value for name in _DESCRIPTORS for value in getattr(dynamics, name).tolist()]
    return time_cell(dynamics.stamp), *number_cells(values)


def maneuver_columns(first: Maneuver) -> Sequence[str]:
    scores = (f"{score}_{label}" for score in ("p", "fitness") for label in first.labels)
    from_gaze = (f"gaze_p_{label}" for label in first.labels)
    return "t", *scores, "alarm", *from_gaze, "gaze_alarm", "unchecked_side", "cues"


def maneuver_row(maneuver: Maneuver, _: str) -> Sequence[str]:
    scores = number_cells(maneuver.probabilities.tolist() + maneuver.fitness.tolist())
    return (
        time_cell(maneuver.stamp),
        *scores,
        text_cell(maneuver.alarm),
        *number_cells(maneuver.gaze_probabilities.tolist()),
        text_cell(maneuver.gaze_alarm),
        choice_cell(maneuver.unchecked_side),
        list_cell(maneuver.cues),
    )


def pupil_row(pupil: Pupil, source: str) -> Sequence[str]:
    return (
        time_cell(pupil.stamp),
        text_cell(source),
        "1" if pupil.found else "0",
        *number_cells((pupil.x, pupil.y, pupil.confidence, pupil.major_axis, pupil.minor_axis)),
        degree_cell(pupil.angle),
        pupil.eye.label,
    )


def eye_event_row(event: EyeEvent, _: str) -> Sequence[str]:
    in_degrees = event.unit is GazeUnit.RADIAN
    change = -event.azimuth_change, event.elevation_change
    return (
        time_cell(event.start),
        time_cell(event.stamp),
        event.event.label,
        *number_cells(map(degrees, change) if in_degrees else change),
        "deg" if in_degrees else "",
    )


def task_row(task: SecondaryTask, _: str) -> Sequence[str]:
    chances = dict(zip(task.labels, task.probabilities.tolist(), strict=True))
    return (
        time_cell(task.stamp),
        text_cell(task.task),
        choice_cell(task.basis),
        *number_cells(
            (chances.get(task.task, nan), task.control_glances, task.since_control_glance)
        ),
    )


def vehicle_row(state: VehicleState, _: str) -> Sequence[str]:
    return (
        time_cell(state.stamp),
        number_cell(state.speed),
        number_cell(degrees(state.steering_wheel_angle)),
        choice_cell(state.turn_signal),
        choice_cell(state.control_mode),
    )


def lane_row(lane: LaneState, source: str) -> Sequence[str]:
    return (
        time_cell(lane.stamp),
        text_cell(source),
        "1" if isfinite(lane.offset) else "0",
        *number_cells((lane.offset, degrees(lane.heading), lane.lateral_speed, lane.width)),
        choice_cell(lane.left_marking),
        choice_cell(lane.right_marking),
        unbounded_cell(lane.time_to_crossing),
        choice_cell(lane.drift),
        choice_cell(lane.touching),
        time_cell(lane.touched_at) if lane.touched_at else "",
    )


def surroundings_row(around: Surroundings, _: str) -> Sequence[str]:
    lanes = around.left_lane, around.right_lane, around.left_blind_spot, around.right_blind_spot
    gap = unbounded_cell(around.lead_gap)
    return (
        time_cell(around.stamp),
        gap,
        number_cell(around.lead_closing_speed),
        *map(choice_cell, lanes),
    )


def state_row(readiness: TakeoverReadiness, state: DriverState) -> Sequence[str]:
    return (
        time_cell(readiness.stamp),
        state.attention.label,
        state.drowsiness.label,
        str(state.alert),
        readiness.readiness.label,
        *number_cells((readiness.takeover_time, readiness.takeover_time_p95)),
        list_cell(dict.fromkeys(state.reasons + readiness.reasons)),
        choice_cell(readiness.time_source),
        choice_cell(readiness.availability),
        choice_cell(readiness.look_next),
        *number_cells((state.attention_buffer, state.perclos, state.blink_duration, state.yawns)),
        list_cell(state.missing_inputs),
        number_cell(state.drowsiness_level),
    )
