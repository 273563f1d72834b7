"""The `windower` stage: glances, and how the gaze has moved in the last few seconds."""

from __future__ import annotations

from typing import TYPE_CHECKING

from gaze_dynamics.core.records import (
    GazeDynamics,
    Glance,
    Zone,
)
from gaze_dynamics.core.stamps import nanoseconds
from gaze_dynamics.dynamics.windower.stage import Windower, WindowerParameters
from gaze_dynamics.io.results.tables import (
    TIME,
    ArrayColumns,
    Column,
    Columns,
    Table,
    TextColumn,
    time_cell,
)
from gaze_dynamics.pipeline.declaration import (
    Declaration,
    Wiring,
    built,
)
from gaze_dynamics.pipeline.stages.zone_classifier import GAZE_ZONE
from gaze_dynamics.pipeline.topics import (
    Topic,
)

if TYPE_CHECKING:
    pass

GLANCE = Topic("driver/glance", Glance)
GAZE_DYNAMICS = Topic("driver/gaze_dynamics", GazeDynamics)

_GLANCE_COLUMNS: list[Column[Glance]] = [
    Column("start", lambda glance: time_cell(glance.stamp - nanoseconds(glance.duration))),
    Column("end", lambda glance: time_cell(glance.stamp)),
    TextColumn("zone", lambda glance: glance.zone.label),
]
_DYNAMICS_COLUMNS: Columns = [
    TIME,
    ArrayColumns([f"accumulation_{zone.label}" for zone in Zone], "accumulation"),
    ArrayColumns([f"frequency_{zone.label}" for zone in Zone], "frequency"),
    ArrayColumns([f"duration_{zone.label}" for zone in Zone], "duration"),
]

STAGE = Declaration(
    name="windower",
    settings=WindowerParameters,
    docs="forecast.md",
    wiring=lambda _: [Wiring((GAZE_ZONE,), (GLANCE, GAZE_DYNAMICS))],
    load=lambda parameters, _: built(Windower(parameters)),
    tables=(
        Table("glances.csv", Glance, _GLANCE_COLUMNS),
        Table("dynamics.csv", GazeDynamics, _DYNAMICS_COLUMNS),
    ),
)
