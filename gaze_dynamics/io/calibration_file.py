"""Front, stored as YAML."""

import os
import tempfile
from pathlib import Path

from ruamel.yaml import YAML

from gaze_dynamics.core.errors import InputError
from gaze_dynamics.io.settings import read_settings
from gaze_dynamics.zones.calibration import Calibration


def read_calibration(path: Path) -> Calibration:
    return read_settings(Calibration, path)


def write_calibration(path: Path, calibration: Calibration) -> None:
    """Replace the file in one step, so that a power cut leaves the old one or the new one."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=path.parent) as folder:
            draft = Path(folder, path.name)
            with draft.open("w", encoding="utf-8") as file:
                YAML().dump(calibration.model_dump(), file)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(path)
    except OSError as error:
        raise InputError(f"{path}: cannot save the calibration: {error.strerror}") from error
