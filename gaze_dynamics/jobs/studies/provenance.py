"""Digests of the inputs, settings and code that results were made from.

They hash contents rather than locations, so a study can be moved.
"""

import hashlib
import json
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

import gaze_dynamics
from gaze_dynamics.core.errors import InputError
from gaze_dynamics.io.resources import shipped
from gaze_dynamics.io.tables.reader import TABLE_SUFFIXES
from gaze_dynamics.pipeline.config import Config

# Subpackages that do not affect results, or are generated and so differ between installs.
_ASIDE = {"cli", "nodes", "msg", "srv", "share"}

# For a larger video or bag, only the size and both ends are hashed. Text is always hashed whole,
# since it may be corrected in place.
_WHOLE_BYTES = 16_000_000
_ALWAYS_WHOLE = (*TABLE_SUFFIXES, ".asc", ".trc", ".safetensors")
_END_BYTES = 1_000_000
_BAG_DATA = (".mcap", ".db3", ".zstd", ".bag")
# Neither group of settings affects the stored faces, gaze or lanes.
_ZONES = {"layout", "calibration", "zone_model", "zone_classifier"}
_LATER = {
    *("maneuver_model", "event_model", "task_model", "takeover_model"),
    *("windower", "maneuver_predictor", "eye_events", "task_classifier", "driver_state"),
}


@cache
def this_release() -> str:
    """A digest that identifies this release. Many commits share one version number."""
    package = Path(gaze_dynamics.__file__).parent
    return release_of(package, shipped("config"), shipped("resource"))


def release_of(package: Path, config: Path, resource: Path) -> str:
    """A digest of the code, the models and the shipped settings, wherever they are installed."""
    parts = (part for part in package.iterdir() if part.is_dir() and part.name not in _ASIDE)
    found = [(package, file) for part in parts for file in part.rglob("*.py")]
    found += ((config, file) for file in config.rglob("*.yaml"))
    found += ((resource, file) for file in resource.rglob("*.safetensors"))
    digest = hashlib.sha256()
    for name, file in sorted((file.relative_to(root).as_posix(), file) for root, file in found):
        digest.update(name.encode() + hashlib.sha256(file.read_bytes()).digest())
    return digest.hexdigest()[:32]


def made_from(paths: Sequence[Path], config: Config, role: str) -> dict[str, str]:
    """Digests of what a run depends on, in four parts.

    `tracking` covers the inputs and the settings of the stages that read them. `zones` covers the
    zone settings, `later` those of the later stages, and `release` the code and its shipped files.
    """
    settings = config.model_dump(exclude_defaults=True)
    if config.can and Path(config.can.vehicle).is_file():  # and not the name of a shipped one
        settings["can"]["vehicle"] = Path(config.can.vehicle)
    parts = {
        "tracking": [
            [(path.absolute().name, path) for path in paths],
            role,
            {key: settings[key] for key in settings.keys() - _ZONES - _LATER},
        ],
        "zones": {key: settings[key] for key in settings.keys() & _ZONES},
        "later": {key: settings[key] for key in settings.keys() & _LATER},
    }
    return {name: _digest(part) for name, part in parts.items()} | {"release": this_release()}


def _digest(content: Any) -> str:
    text = json.dumps(content, sort_keys=True, default=_content_of)
    return hashlib.sha256(text.encode()).hexdigest()[:32]


def _content_of(path: Path) -> Any:
    """What to hash for a file or folder; None if it is missing, which its stage will report."""
    if path.is_dir():
        files = [file for file in path.iterdir() if file.is_file()]
        # Ignore any labels and notes that are kept in a bag's folder.
        return {file.name: file for file in [f for f in files if f.suffix in _BAG_DATA] or files}
    if not path.is_file():
        return None
    try:
        size = path.stat().st_size
        with path.open("rb") as file:
            digest = hashlib.sha256(file.read(_END_BYTES))
            if size > _WHOLE_BYTES and path.suffix.lower() not in _ALWAYS_WHOLE:
                file.seek(size - _END_BYTES)
            while part := file.read(_END_BYTES):
                digest.update(part)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error
    return size, digest.hexdigest()
