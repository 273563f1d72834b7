"""Front, stored as YAML."""

from io import BytesIO
from pathlib import Path

from ruamel.yaml import YAML

from gaze_dynamics.io.atomic import write_atomically
from gaze_dynamics.io.settings import read_settings
from gaze_dynamics.zones.calibration import Calibration


def read_calibration(path: Path) -> Calibration:
    return read_settings(Calibration, path)


def write_calibration(path: Path, calibration: Calibration) -> None:
    content = BytesIO()
    YAML().dump(calibration.model_dump(), content)
    write_atomically(path, content.getvalue())
