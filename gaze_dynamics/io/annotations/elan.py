"""ELAN's tab-delimited export, with or without a header."""

import csv
import re
from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import product
from pathlib import Path, PureWindowsPath
from typing import NamedTuple

from gaze_dynamics.core.errors import InputError
from gaze_dynamics.core.stamps import SECOND
from gaze_dynamics.io.annotations.model import Annotation
from gaze_dynamics.io.files import read_lines
from gaze_dynamics.io.tables.cells import TIME_UNITS
from gaze_dynamics.io.tables.reader import read_rows

_MS = TIME_UNITS["ms"]
_HEADED_UNITS = {"ss.msec": "s", "hh:mm:ss.ms": "s", "msec": "ms"}
_NO_TIERS = re.compile(r"(begin_time|end_time|duration)_.*|file|file_path|participant|annotator|")
# The ways in which a time may be written. The last, frame codes, cannot be read because the file
# does not give the frame rate.
_FORMATS = [
    re.compile(pattern)
    for pattern in (r"\d+:\d\d:\d\d\.\d+", r"\d+\.\d+", r"\d+", r"\d+:\d\d:\d\d[:;]\d\d")
]
_FRAME_CODE = len(_FORMATS) - 1


def headed_format(header: Sequence[str]) -> str | None:
    """The time format to read, if these are the keys of an export's header."""
    both = (
        name for name in _HEADED_UNITS if {f"begin_time_{name}", f"end_time_{name}"} <= {*header}
    )
    return next(both, None)


def read_headed(path: Path, header: Sequence[str]) -> Iterator[Annotation]:
    """Read an export with a header: a column per tier, or the columns Tier and Annotation."""
    time_format = headed_format(header) or ""
    times, unit = (
        (f"begin_time_{time_format}", f"end_time_{time_format}"),
        _HEADED_UNITS[time_format],
    )
    tiers = [name for name in header if not _NO_TIERS.fullmatch(name)]
    listed = {"tier", "annotation"} <= {*header}
    for row in read_rows(path, times, [*tiers, "file"]):
        start, end = (row.stamp(column, unit) for column in times)
        for tier in ["annotation"] if listed else tiers:
            name, document = row.text("tier") if listed else tier, _document(row.text("file"))
            yield Annotation(start, end, row.text(tier), name, observation=document)


class Layout(NamedTuple):
    """The places of the cells in an export without a header."""

    has_duration: bool
    time_format: int
    begin: int
    end: int
    label: int


def bare_layout(line: str) -> Layout | None:
    """Infer the layout of an export without a header from one line, or return None.

    A line holds the tier, perhaps the participant, then begin, end and perhaps duration, each in
    one to four time formats, and then the label.
    """
    cells = _cells(line)
    formats = list(map(_format_of, cells))
    found = []
    for first, count in product((1, 2), (1, 2, 3, 4)):
        begins, ends, rest = (formats[first + n * count :][:count] for n in range(3))
        label = first + 2 * count
        if label >= len(cells) or begins != ends or len({*begins} - {-1}) < count:
            continue
        if min(begins) == _FRAME_CODE:
            continue
        begin = first + begins.index(min(begins))
        length = _time(cells[begin + count]) - _time(cells[begin])
        timed = rest == begins and label + count < len(cells)
        timed = timed and abs(_time(cells[begin + 2 * count]) - length) <= _MS
        if length >= 0:
            found.append(Layout(timed, min(begins), begin, begin + count, label + count * timed))
    return max(found, key=lambda layout: layout.has_duration, default=None)


def read_bare(path: Path, layout: Layout) -> Iterator[Annotation]:
    """Yield the annotations of an export without a header, whose columns `layout` gives."""
    for number, line in enumerate(read_lines(path), 1):
        if is_remark(line):
            continue
        cells = _cells(line) + [""] * (layout.label + 1)
        begin, end = cells[layout.begin], cells[layout.end]
        if {_format_of(begin), _format_of(end)} != {layout.time_format}:
            raise InputError(f"{path}: line {number}: no begin and end as the first row has them")
        label, document = cells[layout.label], _document(cells[layout.label + 1])
        yield Annotation(_time(begin), _time(end), label, cells[0], observation=document)


def is_remark(line: str) -> bool:
    """Whether a line is blank or a comment, such as the source's name at the top of an export."""
    return not line.strip() or line.lstrip('"').startswith("#")


def _document(cell: str) -> str:
    """Return the name of the row's ELAN file, which an export of several files includes."""
    return PureWindowsPath(cell).stem if cell.endswith(".eaf") else ""


def _cells(line: str) -> list[str]:
    cells = next(csv.reader([line[: csv.field_size_limit()]], delimiter="\t"), [])
    return [cell.strip() for cell in cells]


def _format_of(cell: str) -> int:
    short = len(cell) < 20
    return next((n for n, form in enumerate(_FORMATS) if short and form.fullmatch(cell)), -1)


def _time(cell: str) -> int:
    if cell.isdigit():
        return int(cell) * _MS
    parts = reversed(cell.split(":"))
    return round(sum(Decimal(part) * 60**place for place, part in enumerate(parts)) * SECOND)
