"""The `vehicle` stage: the vehicle's motion, mode and controls, from CAN or Autoware."""

from __future__ import annotations

from collections.abc import Iterator
from math import degrees
from typing import TYPE_CHECKING

from gaze_dynamics.context.vehicle.parameters import LIVE_RATE_HZ, VehicleParameters
from gaze_dynamics.context.vehicle.stage import VehicleStage
from gaze_dynamics.core.records import (
    CanFrame,
    Grip,
    VehicleReport,
    VehicleState,
)
from gaze_dynamics.io.results.tables import (
    TIME,
    Column,
    Table,
    TextColumn,
    choice_cell,
    flag_cell,
    number_cell,
)
from gaze_dynamics.pipeline.declaration import (
    Builder,
    Declaration,
    Loading,
    Wiring,
    built,
)
from gaze_dynamics.pipeline.sensors import Autoware
from gaze_dynamics.pipeline.topics import (
    Topic,
    sensor_topic,
)

if TYPE_CHECKING:
    from gaze_dynamics.pipeline.config import Config

VEHICLE_STATE = Topic("vehicle/state", VehicleState, optional=True)
_AUTOWARE_REPORTS = ("velocity_status", "steering_status", "turn_indicators_status", "control_mode")


def report_topics(autoware: Autoware) -> tuple[Topic, ...]:
    names = (f"{autoware.status_namespace}/{report}" for report in _AUTOWARE_REPORTS)
    return tuple(sensor_topic(name, VehicleReport, autoware) for name in names)


def _wiring(config: Config) -> Iterator[Wiring]:
    if can := config.can:
        frames = sensor_topic(can.topic, CanFrame, can)
        yield Wiring((frames,), (VEHICLE_STATE,))
    elif config.autoware:
        yield Wiring(report_topics(config.autoware), (VEHICLE_STATE,))


def _load(parameters: VehicleParameters, loading: Loading) -> Builder:
    from gaze_dynamics.io.vehicle.vehicle_file import load_can_decoder

    can = loading.config.can
    return built(VehicleStage(parameters, load_can_decoder(can.dbc, can.vehicle) if can else None))


def _when_live(parameters: VehicleParameters) -> VehicleParameters:
    return parameters.model_copy(update={"max_rate_hz": parameters.max_rate_hz or LIVE_RATE_HZ})


_COLUMNS: list[Column[VehicleState]] = [
    TIME,
    Column("speed_mps", lambda state: number_cell(state.speed)),
    Column("steering_wheel_deg", lambda state: number_cell(degrees(state.steering_wheel_angle))),
    TextColumn("turn_signal", lambda state: choice_cell(state.turn_signal)),
    TextColumn("control_mode", lambda state: choice_cell(state.control_mode)),
    Column("steering_torque_nm", lambda state: number_cell(state.steering_torque)),
    Column("hands_on", lambda state: flag_cell(state.grip == Grip.HANDS_ON) if state.grip else ""),
    Column("accelerator", lambda state: number_cell(state.accelerator)),
    Column("brake", lambda state: number_cell(state.brake)),
    TextColumn("belt", lambda state: choice_cell(state.belt)),
]

STAGE = Declaration(
    name="vehicle",
    settings=VehicleParameters,
    docs="context.md#vehicle-signals",
    wiring=_wiring,
    load=_load,
    tables=(Table("vehicle.csv", VehicleState, _COLUMNS),),
    sensors=("can", "autoware"),
    when_live=_when_live,
)
