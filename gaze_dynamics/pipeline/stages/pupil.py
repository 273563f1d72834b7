"""The `pupil` stage: the pupil in the pictures of a head-worn eye camera."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

from gaze_dynamics.core.records import (
    GazeSample,
    Pupil,
)
from gaze_dynamics.io.results.tables import (
    SOURCE,
    TIME,
    Column,
    Table,
    TextColumn,
    degree_cell,
    flag_cell,
    number_cell,
)
from gaze_dynamics.pipeline.declaration import (
    Builder,
    Declaration,
    Loading,
    Wiring,
    still_of_frame,
)
from gaze_dynamics.pipeline.sensors import EYE
from gaze_dynamics.pipeline.topics import (
    Topic,
    image_topic,
)
from gaze_dynamics.vision.pupil.parameters import PupilParameters

if TYPE_CHECKING:
    from gaze_dynamics.pipeline.config import Config

PUPIL = Topic("eye/pupil", Pupil)
PUPIL_SAMPLE = Topic("eye/gaze_sample", GazeSample)


def _wiring(config: Config) -> Iterator[Wiring]:
    if config.eye_camera:
        yield Wiring((image_topic(config, EYE),), (PUPIL, PUPIL_SAMPLE), EYE)


def _load(parameters: PupilParameters, _: Loading) -> Builder:
    from gaze_dynamics.io.models.pupil import load_pupil_model
    from gaze_dynamics.vision.pupil.stage import PupilStage

    return partial(PupilStage, parameters, load_pupil_model())


_COLUMNS: list[Column[Pupil]] = [
    TIME,
    SOURCE,
    Column("found", lambda pupil: flag_cell(pupil.found)),
    Column("x", lambda pupil: number_cell(pupil.x)),
    Column("y", lambda pupil: number_cell(pupil.y)),
    Column("confidence", lambda pupil: number_cell(pupil.confidence)),
    Column("major_axis", lambda pupil: number_cell(pupil.major_axis)),
    Column("minor_axis", lambda pupil: number_cell(pupil.minor_axis)),
    Column("angle_deg", lambda pupil: degree_cell(pupil.angle)),
    TextColumn("eye", lambda pupil: pupil.eye.label),
]

STAGE = Declaration(
    name="pupil",
    settings=PupilParameters,
    docs="eyes.md#pupil-detection",
    wiring=_wiring,
    load=_load,
    tables=(Table("pupils.csv", Pupil, _COLUMNS),),
    camera=EYE,
    camera_keys=("topic", "time_offset_s"),
    still=still_of_frame,
)
