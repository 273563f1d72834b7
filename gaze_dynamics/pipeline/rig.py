"""The files that describe one car: its layout, calibration and zone model, and their checks."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from gaze_dynamics.core.angles import GEOMETRY
from gaze_dynamics.core.errors import InputError
from gaze_dynamics.core.mount import CABIN_FRAME, Mount, camera_frame
from gaze_dynamics.core.records import GazeMethod
from gaze_dynamics.io.models.calibration import read_calibration
from gaze_dynamics.io.models.zones import read_zone_model
from gaze_dynamics.io.resources import shipped
from gaze_dynamics.io.settings import read_settings
from gaze_dynamics.zones.calibration import Calibration
from gaze_dynamics.zones.forest import ZoneForest
from gaze_dynamics.zones.layout import CabinLayout, ZoneMap

if TYPE_CHECKING:
    from gaze_dynamics.pipeline.config import Config

_OLD = "made before the eye network"


def load_layout(path: Path | None = None) -> CabinLayout:
    """Read the cabin layout in `path`, or the shipped one."""
    return read_settings(CabinLayout, path or shipped("config/cabin.yaml"))


def load_zone_map(config: Config) -> ZoneMap:
    return ZoneMap(load_layout(config.layout), config.drive_side)


def front_is_given(config: Config) -> bool:
    return bool(config.calibration or config.mounts)


def stored_front(config: Config) -> Calibration | None:
    """Read the calibration file that the settings name, and check it against the cameras.

    Return None if they name none, or if Front adapts and the file has not been written yet.
    """
    path = config.calibration
    if path is None or (config.zone_classifier.adapt and not path.exists()):
        return None
    calibration = read_calibration(path)
    _check_rig(path, calibration.frame, calibration.mounts, config)
    return calibration


def stored_forest(config: Config) -> ZoneForest | None:
    """Read the zone model that the settings name, if any, and check that it fits this car."""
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


def common_frame(config: Config, stored: Calibration | None, forest: ZoneForest | None) -> str:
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


def outdated_files(config: Config) -> list[str]:
    """A line for each file from before the eye network: how it is used, and how to renew it."""
    notes, stored = [], _calibration(config)
    if stored and stored.is_outdated and (stored.confirmed or not config.mounts):
        effect = (
            "its gaze Front is learned afresh, and a live run stores that after manual driving"
            if config.zone_classifier.adapt
            else "with `adapt: false` the zones keep the geometry's less exact gaze; make it again"
        )
        check = "Front is provisional until the driver agrees with it; " * stored.confirmed
        notes.append(f"{config.calibration}: {_OLD}: {check}{effect}")
    if _model_method(config) == GEOMETRY:
        notes.append(
            f"{config.zone_model}: {_OLD}, so it is given the geometry's less exact gaze; "
            "run `calibrate` again, or `train zones` on recordings that were analyzed again"
        )
    # Only its company tells a layout that release 0.1 measured from one that a person wrote.
    if notes and config.layout and load_layout(config.layout).format_version == 1:
        notes.append(
            f"{config.layout}: if `calibrate` made it, the geometry's gaze placed its regions; "
            "run `calibrate` again"
        )
    return notes


def _calibration(config: Config) -> Calibration | None:
    path = config.calibration
    return read_calibration(path) if path and path.exists() else None


def _model_method(config: Config) -> GazeMethod | None:
    return read_zone_model(config.zone_model)[0].gaze_method if config.zone_model else None
