"""Builds each stage from the settings: loads its models, layout and calibration."""

from collections.abc import Iterable
from pathlib import Path

from gaze_dynamics.core.errors import InputError
from gaze_dynamics.core.stage import Stage
from gaze_dynamics.dynamics.predictor import ManeuverPredictor
from gaze_dynamics.dynamics.windower import Windower
from gaze_dynamics.io.calibration_file import read_calibration, write_calibration
from gaze_dynamics.io.maneuver_model import load_maneuver_model
from gaze_dynamics.io.resources import shipped
from gaze_dynamics.io.settings import read_settings
from gaze_dynamics.io.weights import load_face_weights
from gaze_dynamics.io.zone_model import read_zone_model
from gaze_dynamics.pipeline.config import Config
from gaze_dynamics.pipeline.graph import NodeSpec
from gaze_dynamics.vision.mount import Mount
from gaze_dynamics.vision.selector import PerspectiveSelector
from gaze_dynamics.zones.calibration import Calibration
from gaze_dynamics.zones.classifier import ZoneClassifier
from gaze_dynamics.zones.layout import CabinLayout, ZoneMap


def build_stages(
    specs: Iterable[NodeSpec], config: Config, calibration: Calibration | None = None
) -> dict[NodeSpec, Stage]:
    return {spec: build_stage(spec, config, calibration) for spec in specs}


def build_stage(spec: NodeSpec, config: Config, calibration: Calibration | None = None) -> Stage:
    """`calibration` stands in for the configured file, and is frozen."""
    match spec.kind:
        case "face":
            from gaze_dynamics.vision.face_stage import FaceStage  # other nodes skip its libraries

            return FaceStage(
                load_face_weights(),
                config.face,
                camera=spec.camera,
                drive_side=config.drive_side,
                seat_region=config.cameras[spec.camera].seat_region,
            )
        case "perspective_selector":
            return PerspectiveSelector(
                {name: camera.mount for name, camera in config.cameras.items()},
                config.perspective_selector,
                fixed_frame=bool(config.calibration or config.zone_model),
            )
        case "zone_classifier":
            return build_zone_classifier(config, calibration)
        case "windower":
            return Windower(config.windower)
        case "maneuver_predictor":
            model = load_maneuver_model(config.maneuver_model)
            return ManeuverPredictor(model, config.maneuver_predictor, config.drive_side)
    raise ValueError(f"no stage of kind {spec.kind!r}")


def build_zone_classifier(config: Config, calibration: Calibration | None = None) -> ZoneClassifier:
    parameters = config.zone_classifier
    if calibration:
        parameters = parameters.model_copy(update={"adapt": False})
    elif config.calibration and (config.calibration.exists() or not parameters.adapt):
        calibration = read_calibration(config.calibration)
        _check_mounts(config.calibration, calibration.mounts, config)
    forest = None
    if config.zone_model:
        forest, trained_with = read_zone_model(config.zone_model)
        _check_mounts(config.zone_model, trained_with, config)
    return ZoneClassifier(
        load_zone_map(config),
        parameters,
        mounted=bool(config.mounts),
        calibration=calibration,
        forest=forest,
    )


def load_zone_map(config: Config) -> ZoneMap:
    layout = read_settings(CabinLayout, config.layout or shipped("config/cabin.yaml"))
    return ZoneMap(layout, config.drive_side)


def front_is_given(config: Config) -> bool:
    return bool(config.calibration or config.mounts)


def save_calibration(stage: Stage, config: Config) -> None:
    """Store a Front that driving has confirmed, unless the file already holds it."""
    path = config.calibration
    if path and isinstance(stage, ZoneClassifier) and (learned := stage.front.learned()):
        learned = learned.model_copy(update={"mounts": config.mounts})
        if not path.exists() or read_calibration(path) != learned:
            write_calibration(path, learned)


def _check_mounts(path: Path, made_with: dict[str, Mount], config: Config) -> None:
    """Stored angles are in the cabin frame, which the mounts define."""
    shared = made_with.keys() & config.mounts.keys()
    moved = any(made_with[name] != config.mounts[name] for name in shared)
    if moved or bool(made_with) != bool(config.mounts):
        raise InputError(f"{path}: made with other camera mounts than the settings give; remake it")
