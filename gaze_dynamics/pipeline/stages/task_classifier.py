"""The `task_classifier` stage: what the driver is doing besides driving."""

from __future__ import annotations

from functools import partial
from math import nan
from typing import TYPE_CHECKING

from gaze_dynamics.core.records import (
    SecondaryTask,
)
from gaze_dynamics.eyes.task.parameters import TaskParameters
from gaze_dynamics.io.results.tables import (
    TIME,
    Column,
    Table,
    TextColumn,
    choice_cell,
    number_cell,
    text_cell,
)
from gaze_dynamics.pipeline.declaration import (
    Builder,
    Declaration,
    Loading,
    Wiring,
)
from gaze_dynamics.pipeline.rig import load_zone_map
from gaze_dynamics.pipeline.stages.eye_events import EYE_EVENT
from gaze_dynamics.pipeline.stages.windower import GLANCE
from gaze_dynamics.pipeline.stages.zone_classifier import GAZE_ZONE
from gaze_dynamics.pipeline.topics import (
    Topic,
)

if TYPE_CHECKING:
    pass

SECONDARY_TASK = Topic("driver/secondary_task", SecondaryTask)


def _load(parameters: TaskParameters, loading: Loading) -> Builder:
    from gaze_dynamics.eyes.task.control_glances import way_to_road
    from gaze_dynamics.eyes.task.stage import TaskClassifier

    way = way_to_road(load_zone_map(loading.config), parameters)
    # On a zone log the model would get no eye event, and its compiled code is slow to load.
    if "windower" in loading.peers and "eye_events" not in loading.peers:
        return partial(TaskClassifier, parameters, None, way)
    from gaze_dynamics.io.models.task import load_task_model

    return partial(TaskClassifier, parameters, load_task_model(loading.config.task_model), way)


def _probability(task: SecondaryTask) -> float:
    known = task.task in task.labels
    return task.probabilities.item(task.labels.index(task.task)) if known else nan


_COLUMNS: list[Column[SecondaryTask]] = [
    TIME,
    TextColumn("task", lambda task: text_cell(task.task)),
    TextColumn("basis", lambda task: choice_cell(task.basis)),
    Column("probability", lambda task: number_cell(_probability(task))),
    Column("control_glances", lambda task: number_cell(task.control_glances)),
    Column("since_control_glance_s", lambda task: number_cell(task.since_control_glance)),
]

STAGE = Declaration(
    name="task_classifier",
    settings=TaskParameters,
    docs="eyes.md#secondary-task",
    # A glance is published only once it has ended, so the zones show the one under way.
    wiring=lambda _: [Wiring((EYE_EVENT, GLANCE, GAZE_ZONE), (SECONDARY_TASK,))],
    load=_load,
    tables=(Table("tasks.csv", SecondaryTask, _COLUMNS),),
)
