"""Which gaze method made the files that the settings name, and what follows for the user."""

from gaze_dynamics.core.records import GazeMethod
from gaze_dynamics.io.calibration_file import read_calibration
from gaze_dynamics.io.zone_model import read_zone_model
from gaze_dynamics.pipeline.config import Config
from gaze_dynamics.pipeline.stages import load_layout
from gaze_dynamics.zones.angles import GEOMETRY
from gaze_dynamics.zones.calibration import Calibration

_OLD = "made before the eye network"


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
