"""What kind of input each of the user's files is."""

import os
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import Literal

from gaze_dynamics.core.errors import InputError
from gaze_dynamics.core.urls import is_url
from gaze_dynamics.io.bags.files import is_bag
from gaze_dynamics.io.stills import is_still
from gaze_dynamics.io.tables.reader import TABLE_SUFFIXES
from gaze_dynamics.io.trackers.open import is_gaze_file
from gaze_dynamics.io.vehicle.can_log import is_can_log
from gaze_dynamics.pipeline.config import Config

Kind = Literal["video", "bag", "stills", "gaze", "zone log", "CAN log"]
Kinds = dict[Kind, list[Path]]


def by_kind(paths: Iterable[Path | str], config: Config) -> Kinds:
    """Any other kind has an empty list."""
    kinds: Kinds = defaultdict(list)
    for path in map(Path, paths):
        kinds[_kind_of(path, config)].append(path)
    return kinds


def _kind_of(path: Path, config: Config) -> Kind:
    if is_url(str(path)):
        raise InputError(f"{path}: a stream is no recording; `gaze-dynamics run` reads streams")
    try:
        size = path.stat().st_size
        if not os.access(path, os.R_OK):
            raise InputError(f"{path}: Permission denied")
        if is_gaze_file(path, config.gaze_columns):
            return "gaze"
        if is_bag(path):
            return "bag"
        if path.is_dir():
            return "stills"
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error
    if not path.is_file():
        raise InputError(f"{path}: not a file or a folder")
    if is_still(path):
        return "stills"
    if not size:
        raise InputError(f"{path}: the file is empty")
    if is_can_log(path):
        return "CAN log"
    if path.suffix.lower() in TABLE_SUFFIXES:
        return "zone log"
    return "video"
