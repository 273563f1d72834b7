"""Builds each stage from the settings: loads its models, layout and calibration."""

from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path

from gaze_dynamics.context.vehicle.stage import VehicleStage
from gaze_dynamics.core.errors import InputError
from gaze_dynamics.core.stage import Stage
from gaze_dynamics.dynamics.windower import Windower
from gaze_dynamics.io.calibration_file import read_calibration, write_calibration
from gaze_dynamics.io.resources import shipped
from gaze_dynamics.io.settings import read_settings
from gaze_dynamics.io.takeover_model import load_takeover_model
from gaze_dynamics.io.weights import load_face_weights
from gaze_dynamics.io.zone_model import read_zone_model
from gaze_dynamics.pipeline.config import Config
from gaze_dynamics.pipeline.graph import NodeSpec
from gaze_dynamics.state.monitor import DriverMonitor
from gaze_dynamics.vision.mount import CABIN_FRAME, Mount, camera_frame
from gaze_dynamics.vision.selector import PerspectiveSelector
from gaze_dynamics.zones.calibration import Calibration
from gaze_dynamics.zones.classifier import ZoneClassifier
from gaze_dynamics.zones.forest import ZoneForest
from gaze_dynamics.zones.layout import CabinLayout, ZoneMap

Builder = Callable[[], Stage]


def build_stages(
    specs: Iterable[NodeSpec], config: Config, calibration: Calibration | None = None
) -> dict[NodeSpec, Stage]:
    """`calibration` stands in for the configured file, and is frozen."""
    return {spec: build() for spec, build in load_stages(specs, config, calibration).items()}


def build_stage(spec: NodeSpec, config: Config) -> Stage:
    return build_stages([spec], config)[spec]


def load_stages(
    specs: Iterable[NodeSpec], config: Config, calibration: Calibration | None = None
) -> dict[NodeSpec, Builder]:
    """Read and check every file now. Only the builders compile, which can take seconds."""
    kinds = {spec: spec.kind for spec in specs}
    only_zones = "windower" in kinds.values() and "eye_events" not in kinds.values()
    return {spec: _load_stage(spec, config, calibration, only_zones) for spec in kinds}


def _load_stage(
    spec: NodeSpec, config: Config, calibration: Calibration | None, only_zones: bool
) -> Builder:
    # Stages with heavy libraries are imported here, so that the other nodes start without them.
    match spec.kind:
        case "face":
            from gaze_dynamics.vision.face_stage import FaceStage

            camera = config.cameras[spec.camera]
            return partial(
                FaceStage,
                load_face_weights(),
                config.face,
                camera=spec.camera,
                drive_side=config.drive_side,
                seat_region=camera.seat_region,
                orientation=camera.orientation,
                mounted=camera.mount is not None,
            )
        case "zone_classifier":
            return _load_zone_classifier(config, calibration)
        case "maneuver_predictor":
            from gaze_dynamics.dynamics.predictor import ManeuverPredictor
            from gaze_dynamics.io.maneuver_model import load_maneuver_model

            maneuvers = load_maneuver_model(config.maneuver_model)
            return partial(
                ManeuverPredictor, maneuvers, config.maneuver_predictor, config.drive_side
            )
        case "pupil":
            from gaze_dynamics.io.pupil_model import load_pupil_model
            from gaze_dynamics.vision.pupil.stage import PupilStage

            return partial(PupilStage, config.pupil, load_pupil_model())
        case "eye_events":
            from gaze_dynamics.eyes.events.stage import EyeEventStage
            from gaze_dynamics.io.event_model import load_event_model

            return partial(EyeEventStage, config.eye_events, load_event_model(config.event_model))
        case "task_classifier":
            from gaze_dynamics.eyes.task.control_glances import way_to_road
            from gaze_dynamics.eyes.task.stage import TaskClassifier

            way = way_to_road(load_zone_map(config), config.task_classifier)
            if only_zones:  # the model, whose kernels are slow to load, would see no eye event
                return partial(TaskClassifier, config.task_classifier, None, way)
            from gaze_dynamics.io.task_model import load_task_model

            model = load_task_model(config.task_model)
            return partial(TaskClassifier, config.task_classifier, model, way)
        case "surroundings":
            from gaze_dynamics.context.surroundings.stage import SurroundingsStage

            return partial(SurroundingsStage, config.surroundings)
    stage = _stage_without_kernels(spec, config)
    return lambda: stage


def _stage_without_kernels(spec: NodeSpec, config: Config) -> Stage:
    match spec.kind:
        case "perspective_selector":
            return PerspectiveSelector(
                {name: c.mount and c.mount.upright() for name, c in config.cameras.items()},
                config.perspective_selector,
                _common_frame(config, _stored_front(config), _forest(config)),
            )
        case "windower":
            return Windower(config.windower)
        case "vehicle":
            from gaze_dynamics.io.vehicle.vehicle_file import load_can_decoder

            can = config.can
            return VehicleStage(
                config.vehicle, load_can_decoder(can.dbc, can.vehicle) if can else None
            )
        case "lane":
            from gaze_dynamics.context.lane.stage import LaneStage

            return LaneStage(config.lane)
        case "driver_state":
            times = load_takeover_model(config.takeover_model) if config.takeover_model else None
            return DriverMonitor(
                config.driver_state,
                list(config.cameras),
                config.drive_side,
                times,
                config.eye_sensor,
                config.eye_events.shut_below,
            )
    raise ValueError(f"no stage of kind {spec.kind!r}")


def build_zone_classifier(
    config: Config, calibration: Calibration | None = None, forest: ZoneForest | None = None
) -> ZoneClassifier:
    """`calibration` and `forest` stand in for the configured files."""
    return _load_zone_classifier(config, calibration, forest)()


def _load_zone_classifier(
    config: Config, calibration: Calibration | None, forest: ZoneForest | None = None
) -> Callable[[], ZoneClassifier]:
    parameters = config.zone_classifier
    if calibration:
        parameters = parameters.model_copy(update={"adapt": False})
    stored, forest = calibration or _stored_front(config), forest or _forest(config)
    return partial(
        ZoneClassifier,
        load_zone_map(config),
        parameters,
        frame=(calibration and calibration.frame) or _common_frame(config, stored, forest),
        mounted=bool(config.mounts),
        mounts=config.mounts,
        calibration=stored,
        forest=forest,
    )


def load_layout(path: Path | None = None) -> CabinLayout:
    return read_settings(CabinLayout, path or shipped("config/cabin.yaml"))


def load_zone_map(config: Config) -> ZoneMap:
    return ZoneMap(load_layout(config.layout), config.drive_side)


def front_is_given(config: Config) -> bool:
    return bool(config.calibration or config.mounts)


def learned_calibration(stage: ZoneClassifier, config: Config) -> Calibration | None:
    """Front as it is to be stored, if driving has confirmed it."""
    learned = stage.front.learned()
    return learned and learned.model_copy(update={"frame": stage.frame, "mounts": config.mounts})


def save_calibration(path: Path, calibration: Calibration) -> None:
    if not path.exists() or read_calibration(path) != calibration:
        write_calibration(path, calibration)


def _stored_front(config: Config) -> Calibration | None:
    path = config.calibration
    if path is None or (config.zone_classifier.adapt and not path.exists()):
        return None
    calibration = read_calibration(path)
    _check_rig(path, calibration.frame, calibration.mounts, config)
    return calibration


def _forest(config: Config) -> ZoneForest | None:
    if config.zone_model is None:
        return None
    forest, mounts = read_zone_model(config.zone_model)
    _check_rig(config.zone_model, forest.frame, mounts, config)
    if forest.drive_side not in (None, config.drive_side):
        raise InputError(
            f"{config.zone_model}: made for {forest.drive_side}-hand drive, "
            f"and drive_side is {config.drive_side}"
        )
    return forest


def _common_frame(config: Config, stored: Calibration | None, forest: ZoneForest | None) -> str:
    """The frame that all cameras are turned into: that of any stored angles."""
    frames = {item.frame for item in (stored, forest) if item and item.frame}
    if len(frames) > 1:
        raise InputError(f"{config.zone_model}: made with another camera than {config.calibration}")
    return next(iter(frames), _frames(config)[0])


def _frames(config: Config) -> list[str]:
    return [CABIN_FRAME] if config.mounts else list(map(camera_frame, config.cameras))


def _check_rig(path: Path, frame: str | None, mounts: dict[str, Mount], config: Config) -> None:
    """Stored angles mean something else under other mounts, or from another camera."""
    advice = "remove that setting, or make the file again"
    moved = any(mounts[name] != config.mounts[name] for name in mounts.keys() & config.mounts)
    if moved or bool(mounts) != bool(config.mounts):
        raise InputError(f"{path}: made with other camera mounts than the settings give; {advice}")
    if frame and frame not in _frames(config):
        raise InputError(f"{path}: its angles are `{frame}`, a camera the settings lack; {advice}")
