"""The CSV tables that we write: their columns, and values as cells. A missing value is empty."""

import csv
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from math import degrees, inf, isfinite
from pathlib import Path
from typing import Any, Generic

from gaze_dynamics.core.records import Frame, Record
from gaze_dynamics.core.records.base import AnyRecord, Choice
from gaze_dynamics.core.stamps import SECOND

# A spreadsheet may take any of these separators for the start of a cell, whatever the quotes.
_FORMULA_START = re.compile(r"^(?=[\t\r])|(?:^|(?<=[;\t\r\n]))(?=[ \"]*[=+\-@])")


@lru_cache(maxsize=4)  # a moment's rows in the several tables follow one another
def time_cell(stamp: int) -> str:
    """Format a stamp as seconds with every digit; a float would round a bag's stamps."""
    whole, fraction = divmod(abs(stamp), SECOND)
    return f"{'-' * (stamp < 0)}{whole}.{f'{fraction:09d}'.rstrip('0') or 0}"


def number_cell(value: float) -> str:
    """Format a number with six significant digits. NaN and infinity give an empty cell."""
    return (f"{value:.6g}" if isfinite(value) else "") if value else "0"


def flag_cell(value: object) -> str:
    return "1" if value else "0"


def unbounded_cell(value: float) -> str:
    """Format a number for which infinity is a valid value, such as a gap on an open road."""
    return "inf" if value == inf else number_cell(value)


def degree_cell(angle: float) -> str:
    """Format an angle, given in radians, as degrees with three decimals."""
    return f"{degrees(angle):.3f}" if isfinite(angle) else ""


def choice_cell(choice: Choice) -> str:
    """Return a choice's label, or an empty cell if it is unknown."""
    return choice.label if choice else ""


@lru_cache(maxsize=256)
def text_cell(text: str) -> str:
    """Put an apostrophe before anything that a spreadsheet would run as a formula."""
    return _FORMULA_START.sub("'", text)


def list_cell(words: Iterable[str]) -> str:
    return text_cell(";".join(words))


@dataclass(frozen=True)
class Column(Generic[AnyRecord]):
    """`cell` gets the row's record or, if `of` names another type, the latest record of that."""

    name: str
    cell: Callable[[AnyRecord], str]
    of: type[AnyRecord] | None = None


class TextColumn(Column[AnyRecord]):
    """A column that is read back as text, even where it looks like a number or is empty."""


@dataclass(frozen=True)
class ArrayColumns:
    """A column for each number in one of the record's arrays."""

    names: Sequence[str]
    field: str

    def cells(self, record: Record) -> list[str]:
        return [number_cell(x) if x else "0" for x in getattr(record, self.field).tolist()]


Columns = Sequence[Column[Any] | ArrayColumns]
TIME: Column[Any] = Column("t", lambda record: time_cell(record.stamp))
# The name of the still that a row is about. It is empty for a video.
SOURCE: Column[Any] = TextColumn("source", lambda still: text_cell(still.frame_id), Frame)


@dataclass(frozen=True)
class Table:
    """A file with a row for each record of one type. Its columns may depend on the first record."""

    file: str
    record: type[Record]
    columns: Columns | Callable[[Any], Columns]
    only: Callable[[Any], bool] | None = None  # picks the records that get a row

    def columns_for(self, first: Record) -> Columns:
        return self.columns(first) if callable(self.columns) else self.columns

    def header(self, first: Record) -> list[str]:
        columns = self.columns_for(first)
        return [n for c in columns for n in ([c.name] if isinstance(c, Column) else c.names)]


class TableWriter:
    """Writes one table as CSV. The record `first` decides the columns, but is not written."""

    def __init__(self, path: Path, table: Table, first: Record) -> None:
        columns = table.columns_for(first)
        self._cells: list[tuple[Callable[[Any], Any], type[Record] | None]] = [
            (c.cell, c.of) if isinstance(c, Column) else (c.cells, None) for c in columns
        ]
        self._arrays = [at for at, c in enumerate(columns) if isinstance(c, ArrayColumns)][::-1]
        self._file = path.open("w", newline="", encoding="utf-8", errors="backslashreplace")
        self._write = csv.writer(self._file).writerow
        self._write(map(text_cell, table.header(first)))
        self.rows = 0

    def add(self, record: Record, latest: Mapping[type[Record], Record]) -> None:
        """A cell is empty if `latest` has no record of the type that its column reads."""
        row = [
            cell(record) if of is None else cell(latest[of]) if of in latest else ""
            for cell, of in self._cells
        ]
        for at in self._arrays:
            row[at : at + 1] = row[at]
        self._write(row)
        self.rows += 1

    def flush(self) -> None:
        self._file.flush()

    def close(self) -> None:
        self._file.close()
