"""A gaze log or an eye tracker's export, told by its content, as blocks of GazeSample."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import numpy as np

from gaze_dynamics.core.errors import InputError, Warn
from gaze_dynamics.core.records import GazeSample
from gaze_dynamics.io.tables.reader import TABLE_SUFFIXES, opening_lines, possible_headers
from gaze_dynamics.io.trackers.columns import Columns
from gaze_dynamics.io.trackers.formats import GAZE_LOG, recognise
from gaze_dynamics.io.trackers.samples import Notes, in_order
from gaze_dynamics.io.vehicle.can_log import is_can_log

_ZONE_LOG_COLUMNS = {"zone", "speed_mps", "turn_signal"}
# What the vendors call the file in an export's folder, the best first, and where they put it.
_EXPORT_NAMES = (
    "gaze_positions.csv",
    "gaze.csv",
    "gazedata.gz",
    "livedata.json.gz",
    "pupil_positions.csv",
)
_EXPORT_PLACES = ("", "*/", "exports/*/", "segments/*/")


def is_gaze_file(path: Path, columns: Columns | None) -> bool:
    """Also true of a table that is no zone log or CAN log: `read_gaze` says what it lacks."""
    if path.is_dir():
        return bool(_exports_in(path))
    if not path.is_file() or is_can_log(path):
        return False
    try:
        head = opening_lines(path)
    except InputError:
        return path.suffix.lower() == ".gz"
    headers = [set(header) for _, _, header in possible_headers(head)]
    if any({"t", "zone"} <= header for header in headers):
        return False
    if holds_gaze(path, None):
        return True
    if columns is None and any(header & _ZONE_LOG_COLUMNS for header in headers):
        return False
    return path.suffix.lower() in TABLE_SUFFIXES


def holds_gaze(path: Path, columns: Columns | None) -> bool:
    """Whether it has all that some format needs, even if it is a zone log too."""
    with suppress(InputError):
        return bool(format_of(path, columns))
    return False


def format_of(path: Path, columns: Columns | None) -> str:
    file = gaze_file(path)
    return recognise(file, opening_lines(file), columns).name


def read_gaze(
    path: Path, columns: Columns | None, warn: Warn, notes: Notes | None = None
) -> Iterator[GazeSample]:
    """Stamps rise, except where the clock jumps back, which starts a new block.

    It yields some samples or raises. At the end, `warn` hears of all that was left out.
    `notes`, if given, keeps those counts.
    """
    file, notes = gaze_file(path), Notes() if notes is None else notes
    count, seen = 0, False
    for block in in_order(recognise(file, opening_lines(file), columns).read(file, notes), notes):
        count, seen = count + len(block.offsets), seen or not np.isnan(block.azimuth).all()
        yield block
    if not count:
        raise InputError(f"{file}: no gaze samples below the header")
    for note, rows in notes.items():
        if rows:
            warn(f"{file}: {note}: {rows}")
    if not seen:
        warn(f"{file}: none of its {count} samples has valid gaze")


def gaze_file(path: Path) -> Path:
    """The file itself, or the one that holds the gaze of an export's folder."""
    if not path.is_dir():
        return path
    if not (files := _exports_in(path)):
        raise InputError(f"{path}: the folder holds none of {', '.join(_EXPORT_NAMES)}")
    if files[1:]:
        raise InputError(f"{path}: holds {len(files)} exports; give one, such as {files[0]}")
    return files[0]


def _exports_in(folder: Path) -> list[Path]:
    for place in _EXPORT_PLACES:
        for name in _EXPORT_NAMES:
            if files := [file for file in sorted(folder.glob(place + name)) if _is_export(file)]:
                return files
    return []


def _is_export(file: Path) -> bool:
    """A folder of stills may have a gaze.csv of its own."""
    try:
        return file.is_file() and format_of(file, None) != GAZE_LOG
    except InputError:
        return False
