"""The `zone_classifier` stage: which part of the car or the road the driver looks at."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from gaze_dynamics.core.records import (
    Action,
    Face,
    GazeSample,
    GazeZone,
    Record,
)
from gaze_dynamics.io.models.calibration import read_calibration, write_calibration
from gaze_dynamics.io.results.tables import (
    SOURCE,
    TIME,
    Column,
    Table,
    TextColumn,
    degree_cell,
    number_cell,
    unbounded_cell,
)
from gaze_dynamics.pipeline.declaration import (
    Declaration,
    Reply,
    Store,
    Wiring,
)
from gaze_dynamics.pipeline.rig import (
    common_frame,
    front_is_given,
    load_zone_map,
    outdated_files,
    stored_forest,
    stored_front,
)
from gaze_dynamics.pipeline.stages.body import body_topic
from gaze_dynamics.pipeline.stages.perspective_selector import DRIVER_FACE
from gaze_dynamics.pipeline.stages.vehicle import VEHICLE_STATE
from gaze_dynamics.pipeline.topics import (
    COMMAND,
    Topic,
)
from gaze_dynamics.zones.calibration import Calibration
from gaze_dynamics.zones.forest import ZoneForest
from gaze_dynamics.zones.stage import ZoneClassifier, ZoneParameters

if TYPE_CHECKING:
    from gaze_dynamics.pipeline.config import Config

GAZE_ZONE = Topic("driver/gaze_zone", GazeZone)
GAZE_SAMPLE = Topic("driver/gaze_sample", GazeSample)
_SAVE_FRONT_EVERY_S = 10.0


def _wiring(config: Config) -> Iterator[Wiring]:
    bodies = (replace(body_topic(camera), optional=True) for camera in config.cameras)
    yield Wiring((DRIVER_FACE, VEHICLE_STATE, COMMAND, *bodies), (GAZE_ZONE, GAZE_SAMPLE))


def build_zone_classifier(
    config: Config, calibration: Calibration | None = None, forest: ZoneForest | None = None
) -> ZoneClassifier:
    """`calibration` and `forest` stand in for the configured files. That Front does not adapt."""
    return _builder(config, calibration, forest)()


def _builder(
    config: Config, calibration: Calibration | None = None, forest: ZoneForest | None = None
) -> Callable[[], ZoneClassifier]:
    parameters = config.zone_classifier
    if calibration:
        parameters = parameters.model_copy(update={"adapt": False})
    stored, forest = calibration or stored_front(config), forest or stored_forest(config)
    return partial(
        ZoneClassifier,
        load_zone_map(config),
        parameters,
        frame=(calibration and calibration.frame) or common_frame(config, stored, forest),
        mounted=bool(config.mounts),
        mounts=config.mounts,
        calibration=stored,
        forest=forest,
    )


def _still(classifier: ZoneClassifier, face: Face, config: Config) -> Sequence[Record]:
    return (classifier.classify(face),) if front_is_given(config) else ()


def learned_calibration(classifier: ZoneClassifier, config: Config) -> Calibration | None:
    """Front as it is to be stored, if driving has confirmed it."""
    learned, rig = classifier.front.learned(), {"frame": classifier.frame, "mounts": config.mounts}
    return learned and learned.model_copy(update=rig)


def save_calibration(path: Path, front: Calibration | None) -> None:
    """Write Front to `path`, unless there is no Front or the file already holds it."""
    if front and not (path.exists() and read_calibration(path) == front):
        write_calibration(path, front)


def _front_store(classifier: ZoneClassifier, config: Config, _: str) -> Store | None:
    """Saves Front to the calibration file while driving confirms and refines it."""
    if config.calibration is None:
        return None
    return Store(
        _SAVE_FRONT_EVERY_S,
        partial(learned_calibration, classifier, config),
        partial(save_calibration, config.calibration),
    )


def _learn_front(classifier: ZoneClassifier) -> Reply:
    if classifier.front.is_fixed:
        return Reply(False, "Front is fixed by `adapt: false`")
    return Reply(True, "learning Front; the driver is not ready until manual driving confirms it")


_COLUMNS: list[Column[GazeZone]] = [
    TIME,
    TextColumn("zone", lambda gaze: gaze.zone.label),
    Column("probability", lambda gaze: number_cell(gaze.probabilities.item(gaze.zone))),
    Column("azimuth_deg", lambda gaze: degree_cell(gaze.azimuth)),
    Column("elevation_deg", lambda gaze: degree_cell(gaze.elevation)),
    TextColumn("basis", lambda gaze: gaze.basis.label),
    TextColumn("reason", lambda gaze: gaze.reason.label),
    TextColumn("front", lambda gaze: gaze.front.label),
    SOURCE,
    Column("eye_opening", lambda gaze: number_cell(gaze.eye_opening)),
    Column("mouth_opening", lambda gaze: number_cell(gaze.mouth_opening)),
    Column("since_life_s", lambda gaze: unbounded_cell(gaze.since_life)),
    Column("occupant", lambda gaze: str(gaze.occupant or "")),
    TextColumn("hand", lambda gaze: gaze.hand.label if gaze.hand else ""),
    TextColumn("posture", lambda gaze: gaze.posture.label if gaze.posture else ""),
]

STAGE = Declaration(
    name="zone_classifier",
    settings=ZoneParameters,
    docs="zones.md",
    wiring=_wiring,
    load=lambda _, loading: _builder(loading.config),
    tables=(Table("zones.csv", GazeZone, _COLUMNS),),
    still=_still,
    store=_front_store,
    notes=outdated_files,
    services={Action.LEARN_FRONT: _learn_front},
    reports_problems=True,
)
