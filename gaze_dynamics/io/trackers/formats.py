"""The known formats, and which of them the first lines of a file are in."""

from collections.abc import Callable, Collection, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from gaze_dynamics.core.errors import InputError
from gaze_dynamics.io.tables.cells import key_of
from gaze_dynamics.io.tables.reader import possible_headers
from gaze_dynamics.io.trackers import gaze_log, pupil_core, pupil_neon, tobii_glasses, tobii_lab
from gaze_dynamics.io.trackers.columns import Columns
from gaze_dynamics.io.trackers.mapped import read_mapped
from gaze_dynamics.io.trackers.samples import Notes, Samples

GAZE_LOG = "gaze log"
NEON_SURFACE = "Pupil Neon surface gaze"
_PRO_LAB = "Tobii Pro Lab"
_MAPPING_HINT = "other names need eye_tracker.columns in the settings"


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
    """A mapping overrides whatever a table looks like. Raises, naming what the file lacks."""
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
