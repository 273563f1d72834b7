"""Front and the cabin layout, stored as YAML."""

from collections.abc import Mapping
from io import BytesIO
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML

from gaze_dynamics.io.files import write_atomically
from gaze_dynamics.io.settings import read_settings
from gaze_dynamics.zones.calibration import Calibration
from gaze_dynamics.zones.layout import CabinLayout


def read_calibration(path: Path) -> Calibration:
    return read_settings(Calibration, path)


def write_calibration(path: Path, calibration: Calibration) -> None:
    write_yaml(path, calibration.model_dump())


def write_layout(path: Path, layout: CabinLayout) -> None:
    """Write a layout as format version 2, which says that the eye network measured it."""
    zones = {zone.label: region.model_dump() for zone, region in layout.zones.items()}
    write_yaml(path, {"format_version": 2, "drive_side": layout.drive_side, "zones": zones})


def write_yaml(path: Path, content: Mapping[str, Any]) -> None:
    text, yaml = BytesIO(), YAML()
    yaml.default_flow_style = None  # the innermost lists and mappings on one line each
    yaml.dump(content, text)
    write_atomically(path, text.getvalue())
