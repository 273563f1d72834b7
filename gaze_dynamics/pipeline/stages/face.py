"""The `face` stage: the driver's head pose, eyes and gaze in one cabin camera."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

from gaze_dynamics.core.records import (
    Face,
    Tracking,
)
from gaze_dynamics.io.models.face import load_face_weights
from gaze_dynamics.io.results.tables import (
    SOURCE,
    TIME,
    ArrayColumns,
    Column,
    Table,
    TextColumn,
    degree_cell,
    flag_cell,
    number_cell,
    text_cell,
    unbounded_cell,
)
from gaze_dynamics.pipeline.declaration import (
    Builder,
    Declaration,
    Loading,
    Wiring,
    still_of_frame,
)
from gaze_dynamics.pipeline.topics import (
    COMMAND,
    Topic,
    camera_topics,
)
from gaze_dynamics.vision.face.parameters import FaceParameters

if TYPE_CHECKING:
    from gaze_dynamics.pipeline.config import Config


def face_topic(camera: str) -> Topic:
    return Topic(f"{camera}/face", Face, outlet="head_frames")


def _wiring(config: Config) -> Iterator[Wiring]:
    for camera in config.cameras:
        yield Wiring((*camera_topics(config, camera), COMMAND), (face_topic(camera),), camera)


def _load(parameters: FaceParameters, loading: Loading) -> Builder:
    # Heavy libraries are imported by the loaders, so that the other nodes start without them.
    from gaze_dynamics.vision.face.stage import FaceStage

    camera = loading.config.cameras[loading.camera]
    return partial(
        FaceStage,
        load_face_weights(),
        parameters,
        camera=loading.camera,
        drive_side=loading.config.drive_side,
        seat_region=camera.seat_region,
        orientation=camera.orientation,
        mounted=camera.mount is not None,
        mount_azimuth_deg=camera.mount.azimuth_deg if camera.mount else 0.0,
    )


_COLUMNS: list[Column[Face] | ArrayColumns] = [
    TIME,
    TextColumn("camera", lambda face: text_cell(face.camera)),
    SOURCE,
    Column("found", lambda face: flag_cell(face.tracking != Tracking.UNKNOWN)),
    Column("head_azimuth_deg", lambda face: degree_cell(face.head_azimuth)),
    Column("head_elevation_deg", lambda face: degree_cell(face.head_elevation)),
    Column("head_roll_deg", lambda face: degree_cell(face.head_roll)),
    Column("gaze_azimuth_deg", lambda face: degree_cell(face.gaze_azimuth)),
    Column("gaze_elevation_deg", lambda face: degree_cell(face.gaze_elevation)),
    ArrayColumns(["left_iris_x", "left_iris_y"], "left_iris"),
    ArrayColumns(["right_iris_x", "right_iris_y"], "right_iris"),
    TextColumn("eyes", lambda face: face.eyes.label),
    TextColumn("tracking", lambda face: face.tracking.label),
    Column("quality", lambda face: number_cell(face.quality)),
    Column("eye_visibility", lambda face: number_cell(face.eye_visibility)),
    Column("eye_opening", lambda face: number_cell(face.eye_opening)),
    ArrayColumns(["box_left", "box_top", "box_width", "box_height"], "box"),
    Column("frozen", lambda face: flag_cell(face.frozen)),
    Column("since_life_s", lambda face: unbounded_cell(face.since_life)),
]

STAGE = Declaration(
    name="face",
    settings=FaceParameters,
    docs="face.md",
    wiring=_wiring,
    load=_load,
    tables=(Table("faces.csv", Face, _COLUMNS),),
    per_camera=True,
    camera_keys=("topic", "camera_info", "time_offset_s", "mirrored"),
    still=still_of_frame,
    reports_problems=True,
)
