"""The `body` stage: a hand at the driver's head, and the posture, in one cabin camera."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from gaze_dynamics.core.records import Body
from gaze_dynamics.io.models.body import load_body_weights
from gaze_dynamics.io.results.tables import TIME, Column, Table, TextColumn, number_cell, text_cell
from gaze_dynamics.pipeline.declaration import Builder, Declaration, Loading, Wiring
from gaze_dynamics.pipeline.stages.face import face_topic
from gaze_dynamics.pipeline.topics import Topic, image_topic
from gaze_dynamics.vision.body.parameters import BodyParameters

if TYPE_CHECKING:
    from gaze_dynamics.pipeline.config import Config


def body_topic(camera: str) -> Topic:
    return Topic(f"{camera}/body", Body)


def _wiring(config: Config) -> Iterator[Wiring]:
    for camera in config.cameras:
        # Marked as optional, so that an input of faces without pictures does not start this stage.
        faces = replace(face_topic(camera), optional=True)
        images = replace(image_topic(config, camera), quiet=True)
        yield Wiring((images, faces), (body_topic(camera),), camera)


def _load(parameters: BodyParameters, loading: Loading) -> Builder:
    from gaze_dynamics.vision.body.stage import BodyStage

    orientation = loading.config.cameras[loading.camera].orientation
    return partial(BodyStage, load_body_weights(), parameters, loading.camera, orientation)


_COLUMNS: list[Column[Body]] = [
    TIME,
    TextColumn("camera", lambda body: text_cell(body.camera)),
    TextColumn("hand", lambda body: body.hand.label),
    Column("hand_probability", lambda body: number_cell(body.hand_probability)),
    TextColumn("posture", lambda body: body.posture.label),
]

STAGE = Declaration(
    name="body",
    settings=BodyParameters,
    docs="body.md",
    wiring=_wiring,
    load=_load,
    tables=(Table("body.csv", Body, _COLUMNS),),
    per_camera=True,
    camera_keys=("topic", "time_offset_s", "mirrored"),
)
