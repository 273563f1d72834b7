"""The zone forest in a model file."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from gaze_dynamics.core.angles import GEOMETRY, method_name, method_named
from gaze_dynamics.core.mount import Mount
from gaze_dynamics.core.parameters import DriveSide
from gaze_dynamics.core.records import Zone
from gaze_dynamics.io.models.file import ModelFile, checking, read_model, write_model
from gaze_dynamics.io.settings import check_settings
from gaze_dynamics.zones.forest import FEATURES, ZoneForest

KIND = "zones"
VERSION = 2  # it names its gaze method; version 1 had only the geometry


def write_zone_model(
    path: Path,
    forest: ZoneForest,
    mounts: Mapping[str, Mount],
    card: Mapping[str, Any],
    drive_side: DriveSide | None = None,
) -> None:
    """Write a zone forest, with the mounts and the drive side for which it is valid."""
    labels = tuple(zone.label for zone in forest.zones)
    arrays = forest.trees.arrays() | {"coverage": forest.coverage}
    placed = {camera: mount.model_dump() for camera, mount in mounts.items()}
    settings = {"frame": forest.frame, "mounts": placed, "drive_side": drive_side}
    settings["gaze_method"] = method_name(forest.gaze_method)
    write_model(path, ModelFile(KIND, FEATURES, labels, card, arrays, settings, VERSION))


def read_zone_model(path: Path) -> tuple[ZoneForest, dict[str, Mount]]:
    """The forest, and the mounts that defined the frame of its samples."""
    model = read_model(path, KIND, VERSION)
    with checking(path):
        if model.features != FEATURES[: len(model.features)]:
            raise ValueError("its features are not those of a zone forest")
        zones = tuple(Zone[label.upper()] for label in model.labels)
        coverage = model.arrays["coverage"].reshape(len(zones), 2, 2)
        if np.isnan(coverage).any():
            raise ValueError("its coverage is not a number")
        mounts = dict(model.settings["mounts"])
        if (side := model.settings.get("drive_side")) not in (None, "left", "right"):
            raise ValueError("its drive side is neither left nor right")
        method = GEOMETRY if model.version == 1 else method_named(model.settings["gaze_method"])
        frame = str(model.settings["frame"])
        forest = ZoneForest(model.trees(), zones, coverage, frame, side, method)
    return forest, {name: check_settings(Mount, mount, str(path)) for name, mount in mounts.items()}
