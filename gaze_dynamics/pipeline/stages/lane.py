"""The `lane` stage: where the car is in its lane, from the road camera."""

from __future__ import annotations

from collections.abc import Iterator
from math import degrees, isfinite
from typing import TYPE_CHECKING

from gaze_dynamics.context.lane.parameters import LaneParameters
from gaze_dynamics.core.records import (
    LaneState,
)
from gaze_dynamics.io.results.tables import (
    SOURCE,
    TIME,
    Column,
    Table,
    TextColumn,
    choice_cell,
    flag_cell,
    number_cell,
    time_cell,
    unbounded_cell,
)
from gaze_dynamics.pipeline.declaration import (
    Builder,
    Declaration,
    Loading,
    Wiring,
    built,
    still_of_frame,
)
from gaze_dynamics.pipeline.sensors import ROAD
from gaze_dynamics.pipeline.stages.vehicle import VEHICLE_STATE
from gaze_dynamics.pipeline.topics import (
    Topic,
    camera_topics,
)

if TYPE_CHECKING:
    from gaze_dynamics.pipeline.config import Config

LANE = Topic("vehicle/lane", LaneState, optional=True)


def _wiring(config: Config) -> Iterator[Wiring]:
    if config.road_camera:
        yield Wiring((*camera_topics(config, ROAD), VEHICLE_STATE), (LANE,), ROAD)


def _load(parameters: LaneParameters, _: Loading) -> Builder:
    from gaze_dynamics.context.lane.stage import LaneStage

    return built(LaneStage(parameters))


_COLUMNS: list[Column[LaneState]] = [
    TIME,
    SOURCE,
    Column("found", lambda lane: flag_cell(isfinite(lane.offset))),
    Column("offset_m", lambda lane: number_cell(lane.offset)),
    Column("heading_deg", lambda lane: number_cell(degrees(lane.heading))),
    Column("lateral_speed_mps", lambda lane: number_cell(lane.lateral_speed)),
    Column("width_m", lambda lane: number_cell(lane.width)),
    TextColumn("left_marking", lambda lane: choice_cell(lane.left_marking)),
    TextColumn("right_marking", lambda lane: choice_cell(lane.right_marking)),
    Column("time_to_crossing_s", lambda lane: unbounded_cell(lane.time_to_crossing)),
    TextColumn("drift", lambda lane: choice_cell(lane.drift)),
    TextColumn("touching", lambda lane: choice_cell(lane.touching)),
    Column("touched_at", lambda lane: time_cell(lane.touched_at) if lane.touched_at else ""),
]

STAGE = Declaration(
    name="lane",
    settings=LaneParameters,
    docs="context.md#the-lane",
    wiring=_wiring,
    load=_load,
    tables=(Table("lanes.csv", LaneState, _COLUMNS),),
    camera=ROAD,
    camera_keys=("topic", "camera_info", "time_offset_s"),
    still=still_of_frame,
    reports_problems=True,
)
