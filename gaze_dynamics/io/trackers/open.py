"""Detects the format of a gaze log or an eye tracker's export, and reads it as GazeSamples."""

from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from gaze_dynamics.core.errors import InputError, Warn
from gaze_dynamics.core.records import GazeSample, GazeUnit
from gaze_dynamics.io.tables.cells import key_of
from gaze_dynamics.io.tables.reader import TABLE_SUFFIXES, opening_lines, possible_headers
from gaze_dynamics.io.trackers import gaze_log, pupil_core, pupil_neon, tobii_glasses, tobii_lab
from gaze_dynamics.io.trackers.columns import Columns
from gaze_dynamics.io.trackers.cut_end import without_cut_end
from gaze_dynamics.io.trackers.mapped import read_mapped
from gaze_dynamics.io.trackers.samples import Notes, Samples, in_order
from gaze_dynamics.io.vehicle.can_log import is_can_log

GAZE_LOG = "gaze log"
NEON_SURFACE = "Pupil Neon surface gaze"
_PRO_LAB = "Tobii Pro Lab"
_MAPPING_HINT = "other names need eye_tracker.columns in the settings"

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

_LEAST_SHARE = 0.25  # dirty gaze lies mostly outside the field
_STANDS_OUT = 2


class Format(NamedTuple):
    name: str
    read: Callable[[Path, Notes], Iterator[Samples]]


class _Layout(NamedTuple):
    name: str
    columns: tuple[str, ...]  # the time comes first
    read: Callable[[Path, Collection[str], Notes], Iterator[Samples]]

    def lacks(self, header: Collection[str]) -> list[str]:
        keys = set(map(tobii_lab.without_unit, header)) if self.name == _PRO_LAB else header
        return [column for column in self.columns if key_of(column) not in keys]

    def format(self, header: Collection[str]) -> Format:
        return Format(self.name, lambda path, notes: self.read(path, header, notes))


def _layouts(
    name: str, read: Callable[..., Iterator[Samples]], *headers: tuple[str, ...]
) -> list[_Layout]:
    return [_Layout(name, columns, partial(read, columns)) for columns in headers]


# The first that fits is taken, so angles come before pixels, and pupils before gaze.
_LAYOUTS = (
    *_layouts(GAZE_LOG, gaze_log.read_gaze_log, gaze_log.DEGREES, gaze_log.ANY_UNIT),
    *_layouts(
        "Pupil Core pupils", pupil_core.read_core_pupils, pupil_core.PUPILS, pupil_core.OLD_PUPILS
    ),
    *_layouts("Pupil Core gaze", pupil_core.read_core_gaze, pupil_core.GAZE, pupil_core.OLD_GAZE),
    *_layouts("Pupil Neon gaze", pupil_neon.read_neon, pupil_neon.ANGLES, pupil_neon.PIXELS),
    *_layouts(NEON_SURFACE, pupil_neon.read_neon, pupil_neon.SURFACE),
    *_layouts(
        "Pupil Neon real-time log",
        pupil_neon.read_neon,
        pupil_neon.REAL_TIME,
        pupil_neon.REAL_TIME_FRAMES,
    ),
    *_layouts(_PRO_LAB, tobii_lab.read_pro_lab, tobii_lab.POINT_3D, tobii_lab.POINT),
)
_JSON_FORMATS = {
    '"ts"': Format("Tobii Pro Glasses 2", tobii_glasses.read_glasses2),
    '"timestamp"': Format("Tobii Pro Glasses 3", tobii_glasses.read_glasses3),
}


def recognise(path: Path, head: Sequence[str], columns: Columns | None) -> Format:
    """Return the format of a file that starts with the lines `head`.

    `columns`, if given, overrides the format of any table. If no format fits, InputError names the
    columns that are missing.
    """
    first = next((line.strip() for line in head if line.strip()), "")
    for mark, known in _JSON_FORMATS.items():
        if first.startswith("{") and mark in first:
            return known
    if columns:
        return Format("mapped columns", lambda path, notes: read_mapped(path, columns, notes))
    nearest, found = _LAYOUTS[0], (0, 0)
    missing = list(nearest.columns)
    for _, _, header in possible_headers(head):
        for layout in _LAYOUTS if header[1:] else ():
            if not (lacks := layout.lacks(header)):
                return layout.format(header)
            if (score := (len(layout.columns) - len(lacks), -len(lacks))) > found:
                nearest, found, missing = layout, score, lacks
    if missing == list(gaze_log.DEGREES[1:]) or not found[0]:  # as near to a zone log
        zone_log = "zone" if found[0] else "t, zone"
        raise InputError(
            f"{path}: no column named {zone_log} for a zone log, or {', '.join(missing)} for a "
            f"gaze log; {_MAPPING_HINT}"
        )
    raise InputError(
        f"{path}: no column named {', '.join(missing)}; the nearest format, {nearest.name}, needs "
        f"{','.join(nearest.columns)}; {_MAPPING_HINT}"
    )


def is_gaze_file(path: Path, columns: Columns | None) -> bool:
    """Whether to read a path as gaze.

    This includes any table that is not a zone log or a CAN log, so that `read_gaze` can say which
    columns it lacks.
    """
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
    """Yield a file's gaze in blocks, or raise InputError if it has no samples.

    Stamps increase, except where the clock jumps back, which starts a new block. At the end, `warn`
    is told how many rows were left out and why. `notes`, if given, keeps those counts.
    """
    file, notes = gaze_file(path), Notes() if notes is None else notes
    count, seen = 0, False
    known = recognise(file, opening_lines(file), columns)
    samples = known.read(file, notes)
    if known not in _JSON_FORMATS.values():  # a cut JSON record cannot be parsed
        samples = without_cut_end(file, samples, notes)
    for block in in_order(samples, notes):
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


class Extent:
    """Detects gaze that is normalised to the field of view (0 to 1), as most trackers give it."""

    def __init__(self) -> None:
        self._samples = self._inside = self._left_of_it = 0

    def add(self, gaze: GazeSample) -> None:
        if gaze.unit is GazeUnit.UNKNOWN:
            x = -gaze.azimuth[np.abs(gaze.elevation) <= 1]  # y may point either way
            self._inside += int(((x >= 0) & (x <= 1)).sum())
            self._left_of_it += int(((x >= -1) & (x < 0)).sum())
            self._samples += int(np.isfinite(gaze.azimuth).sum())

    @property
    def normalised(self) -> bool:
        """Whether much of the gaze lies in 0 to 1, and is not just centred on zero."""
        return self._inside > max(_LEAST_SHARE * self._samples, _STANDS_OUT * self._left_of_it)
