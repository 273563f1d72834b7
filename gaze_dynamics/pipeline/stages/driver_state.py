"""The `driver_state` stage: attention, drowsiness, the alert and takeover readiness."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pydantic import TypeAdapter, ValidationError

from gaze_dynamics.core.cache_folder import cache_folder
from gaze_dynamics.core.errors import InputError
from gaze_dynamics.core.records import (
    Action,
    DriverState,
    Progress,
    TakeoverReadiness,
    TakeoverResponse,
)
from gaze_dynamics.io.models.takeover import load_takeover_model
from gaze_dynamics.io.results.tables import (
    TIME,
    Column,
    Table,
    TextColumn,
    choice_cell,
    flag_cell,
    list_cell,
    number_cell,
    text_cell,
    time_cell,
)
from gaze_dynamics.pipeline.declaration import (
    Builder,
    Declaration,
    Loading,
    Reply,
    Store,
    Wiring,
    built,
)
from gaze_dynamics.pipeline.sensors import EYE
from gaze_dynamics.pipeline.stages.eye_events import gaze_topic
from gaze_dynamics.pipeline.stages.face import face_topic
from gaze_dynamics.pipeline.stages.lane import LANE
from gaze_dynamics.pipeline.stages.maneuver_predictor import MANEUVER
from gaze_dynamics.pipeline.stages.perspective_selector import DRIVER_FACE
from gaze_dynamics.pipeline.stages.surroundings import SURROUNDINGS
from gaze_dynamics.pipeline.stages.task_classifier import SECONDARY_TASK
from gaze_dynamics.pipeline.stages.vehicle import VEHICLE_STATE
from gaze_dynamics.pipeline.stages.windower import GAZE_DYNAMICS
from gaze_dynamics.pipeline.stages.zone_classifier import GAZE_ZONE
from gaze_dynamics.pipeline.topics import (
    COMMAND,
    TAKEOVER_REQUEST,
    Topic,
)
from gaze_dynamics.state.parameters import StateParameters
from gaze_dynamics.state.stage import DriverMonitor, Memory

if TYPE_CHECKING:
    from gaze_dynamics.pipeline.config import Config

DRIVER_STATE = Topic("driver/state", DriverState, outlet="alert_diagnostics")
TAKEOVER_READINESS = Topic(
    "driver/takeover_readiness", TakeoverReadiness, latched=True, outlet="takeover_service"
)
TAKEOVER_RESPONSE = Topic("driver/takeover_response", TakeoverResponse)
_SAVE_MEMORY_EVERY_S = 0.25


def _wiring(config: Config) -> Iterator[Wiring]:
    watched = [DRIVER_FACE, GAZE_DYNAMICS, MANEUVER, SECONDARY_TASK]
    if len(config.cameras) > 1:  # so that it can name a camera that dies
        watched += map(face_topic, config.cameras)
    if config.eye_sensor:
        watched.append(gaze_topic(config))
    optional = (replace(topic, optional=True) for topic in watched)
    yield Wiring(
        (GAZE_ZONE, *optional, VEHICLE_STATE, SURROUNDINGS, LANE, TAKEOVER_REQUEST, COMMAND),
        (DRIVER_STATE, TAKEOVER_READINESS, TAKEOVER_RESPONSE),
        EYE if config.eye_camera else "",
    )


def _load(parameters: StateParameters, loading: Loading) -> Builder:
    config = loading.config
    times = load_takeover_model(config.takeover_model) if config.takeover_model else None
    return built(
        DriverMonitor(
            parameters,
            list(config.cameras),
            config.drive_side,
            times,
            config.eye_sensor,
            config.eye_events.shut_below,
        )
    )


def memory_file(node_id: str) -> Path | None:
    """Return where a node keeps its state across a restart, or None without a cache folder."""
    folder = cache_folder()
    return folder and folder / f"memory-{node_id}.json"


def _memory_store(monitor: DriverMonitor, _: Config, node_id: str) -> Store:
    """Keeps an alert and drowsiness for a node that restarts. Without either, there is no file."""
    path, as_json = memory_file(node_id), TypeAdapter(Memory)
    if path:
        with suppress(OSError, ValidationError):  # there is none, or a power cut damaged it
            monitor.recall(as_json.validate_json(path.read_bytes()))

    def write(memory: Memory | None) -> None:
        try:
            if path and memory:
                draft = path.with_suffix(".part")
                draft.write_bytes(as_json.dump_json(memory))
                draft.replace(path)
            elif path:
                path.unlink(missing_ok=True)
            elif memory:
                raise OSError("no folder is writable")
        except OSError as error:
            raise InputError(f"a restart would forget the driver's state: {error}") from None

    return Store(_SAVE_MEMORY_EVERY_S, monitor.memory, write)


def _new_driver(monitor: DriverMonitor) -> Reply:
    alert = "; the alert stays until the driver watches the road" * bool(monitor.alerts.causes)
    return Reply(True, f"starting afresh with a new driver{alert}")


def _acknowledge(monitor: DriverMonitor) -> Reply:
    alerts = monitor.alerts
    other = "; the alert ends only when the driver watches the road" * bool(alerts.causes)
    if alerts.warns_of_drowsiness:
        return Reply(True, f"the drowsiness warning is acknowledged{other}")
    return Reply(False, f"there is no drowsiness warning to acknowledge{other}")


# A row is written for each readiness, which follows the state that has the same stamp.
_COLUMNS: list[Column[Any]] = [
    TIME,
    TextColumn("attention", lambda state: state.attention.label, DriverState),
    TextColumn("drowsiness", lambda state: state.drowsiness.label, DriverState),
    Column("alert", lambda state: str(state.alert), DriverState),
    TextColumn("readiness", lambda answer: answer.readiness.label),
    Column("takeover_s", lambda answer: number_cell(answer.takeover_time)),
    Column("takeover_p95_s", lambda answer: number_cell(answer.takeover_time_p95)),
    TextColumn("reasons", lambda answer: list_cell(answer.reasons)),
    TextColumn("time_source", lambda answer: choice_cell(answer.time_source)),
    TextColumn("availability", lambda answer: choice_cell(answer.availability)),
    TextColumn("look_next", lambda answer: choice_cell(answer.look_next)),
    Column("attention_buffer_s", lambda state: number_cell(state.attention_buffer), DriverState),
    Column("perclos", lambda state: number_cell(state.perclos), DriverState),
    Column("blink_duration_s", lambda state: number_cell(state.blink_duration), DriverState),
    Column("yawns", lambda state: number_cell(state.yawns), DriverState),
    TextColumn("missing_inputs", lambda state: list_cell(state.missing_inputs), DriverState),
    Column("drowsiness_level", lambda state: number_cell(state.drowsiness_level), DriverState),
    TextColumn("basis", lambda answer: choice_cell(answer.basis)),
]
_TAKEOVER_COLUMNS: list[Column[TakeoverResponse]] = [
    Column("t", lambda takeover: time_cell(takeover.requested)),
    TextColumn("condition", lambda takeover: text_cell(takeover.condition)),
    Column("first_road_glance_s", lambda takeover: number_cell(takeover.first_road_glance)),
    Column("first_mirror_glance_s", lambda takeover: number_cell(takeover.first_mirror_glance)),
    Column("hands_on_s", lambda takeover: number_cell(takeover.hands_on)),
    Column("takeover_s", lambda takeover: number_cell(takeover.elapsed)),
    Column("completed", lambda takeover: flag_cell(takeover.progress == Progress.IN_CONTROL)),
    Column("time_budget_s", lambda takeover: number_cell(takeover.time_budget)),
]

STAGE = Declaration(
    name="driver_state",
    settings=StateParameters,
    docs="driver_state.md",
    wiring=_wiring,
    load=_load,
    tables=(
        Table("state.csv", TakeoverReadiness, _COLUMNS),
        Table("takeovers.csv", TakeoverResponse, _TAKEOVER_COLUMNS, lambda t: t.ended),
    ),
    optional_camera=EYE,
    sensors=("eye_tracker",),
    store=_memory_store,
    tunable=True,
    services={Action.NEW_DRIVER: _new_driver, Action.ACKNOWLEDGE: _acknowledge},
)
