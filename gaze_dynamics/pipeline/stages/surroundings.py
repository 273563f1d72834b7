"""The `surroundings` stage: gaps and free lanes, from a LIDAR or Autoware's objects."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

from gaze_dynamics.context.surroundings.parameters import SurroundingsParameters
from gaze_dynamics.core.records import (
    Cloud,
    Objects,
    Surroundings,
)
from gaze_dynamics.io.results.tables import (
    TIME,
    Column,
    Table,
    TextColumn,
    choice_cell,
    number_cell,
    unbounded_cell,
)
from gaze_dynamics.pipeline.declaration import (
    Builder,
    Declaration,
    Loading,
    Wiring,
)
from gaze_dynamics.pipeline.topics import (
    STATIC_TRANSFORMS,
    TRANSFORMS,
    Topic,
    sensor_topic,
)

if TYPE_CHECKING:
    from gaze_dynamics.pipeline.config import Config

SURROUNDINGS = Topic("vehicle/surroundings", Surroundings, optional=True)


def _wiring(config: Config) -> Iterator[Wiring]:
    if lidar := config.lidar:
        sweeps = sensor_topic(lidar.topic, Cloud, lidar)
        yield Wiring((sweeps, STATIC_TRANSFORMS), (SURROUNDINGS,))
    elif autoware := config.autoware:
        objects = sensor_topic(autoware.objects_topic, Objects, autoware)
        yield Wiring((objects, STATIC_TRANSFORMS, TRANSFORMS), (SURROUNDINGS,))


def _load(parameters: SurroundingsParameters, _: Loading) -> Builder:
    from gaze_dynamics.context.surroundings.stage import SurroundingsStage

    return partial(SurroundingsStage, parameters)


_COLUMNS: list[Column[Surroundings]] = [
    TIME,
    Column("lead_gap_m", lambda around: unbounded_cell(around.lead_gap)),
    Column("lead_closing_speed_mps", lambda around: number_cell(around.lead_closing_speed)),
    TextColumn("left_lane", lambda around: choice_cell(around.left_lane)),
    TextColumn("right_lane", lambda around: choice_cell(around.right_lane)),
    TextColumn("left_blind_spot", lambda around: choice_cell(around.left_blind_spot)),
    TextColumn("right_blind_spot", lambda around: choice_cell(around.right_blind_spot)),
]

STAGE = Declaration(
    name="surroundings",
    settings=SurroundingsParameters,
    docs="context.md#surroundings",
    wiring=_wiring,
    load=_load,
    tables=(Table("surroundings.csv", Surroundings, _COLUMNS),),
    sensors=("lidar", "autoware"),
    reports_problems=True,
)
