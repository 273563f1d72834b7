"""The `maneuver_predictor` stage: the forecast of lane changes."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from gaze_dynamics.core.records import (
    Maneuver,
)
from gaze_dynamics.dynamics.forecast.parameters import PredictorParameters
from gaze_dynamics.io.results.tables import (
    TIME,
    ArrayColumns,
    Columns,
    Table,
    TextColumn,
    choice_cell,
    list_cell,
    text_cell,
)
from gaze_dynamics.pipeline.declaration import (
    Builder,
    Declaration,
    Loading,
    Wiring,
)
from gaze_dynamics.pipeline.stages.lane import LANE
from gaze_dynamics.pipeline.stages.surroundings import SURROUNDINGS
from gaze_dynamics.pipeline.stages.vehicle import VEHICLE_STATE
from gaze_dynamics.pipeline.stages.windower import GAZE_DYNAMICS
from gaze_dynamics.pipeline.topics import (
    Topic,
)

if TYPE_CHECKING:
    pass

MANEUVER = Topic("driver/maneuver", Maneuver)


def _load(parameters: PredictorParameters, loading: Loading) -> Builder:
    from gaze_dynamics.dynamics.forecast.stage import ManeuverPredictor
    from gaze_dynamics.io.maneuver_model import load_maneuver_model

    model = load_maneuver_model(loading.config.maneuver_model)
    return partial(ManeuverPredictor, model, parameters, loading.config.drive_side)


def _columns(first: Maneuver) -> Columns:
    """The labels are the model's, so the first forecast decides the columns."""

    def for_each_label(prefix: str, field: str) -> ArrayColumns:
        return ArrayColumns([f"{prefix}_{label}" for label in first.labels], field)

    return [
        TIME,
        for_each_label("p", "probabilities"),
        for_each_label("fitness", "fitness"),
        TextColumn("alarm", lambda forecast: text_cell(forecast.alarm)),
        for_each_label("gaze_p", "gaze_probabilities"),
        TextColumn("gaze_alarm", lambda forecast: text_cell(forecast.gaze_alarm)),
        TextColumn("unchecked_side", lambda forecast: choice_cell(forecast.unchecked_side)),
        TextColumn("cues", lambda forecast: list_cell(forecast.cues)),
    ]


STAGE = Declaration(
    name="maneuver_predictor",
    settings=PredictorParameters,
    docs="forecast.md",
    wiring=lambda _: [Wiring((GAZE_DYNAMICS, VEHICLE_STATE, SURROUNDINGS, LANE), (MANEUVER,))],
    load=_load,
    tables=(Table("maneuvers.csv", Maneuver, _columns),),
)
