"""Tables as users save them: any usual separator, decimal commas, a title above the header."""

import csv
import gzip
import re
import zlib
from collections.abc import Generator, Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from functools import partial
from itertools import islice
from math import isfinite, nan
from pathlib import Path
from typing import TypeVar

import numpy as np
import webencodings
from numpy.typing import NDArray

from gaze_dynamics.core.errors import InputError
from gaze_dynamics.core.stamps import SECOND

TABLE_SUFFIXES = (".csv", ".tsv", ".txt", ".log", ".gz")
SEPARATORS = ",;\t|"
MAX_TITLE_LINES = 100
MAX_LINE_LENGTH = 1_000_000
MAX_SECONDS = 2**31  # what a ROS stamp holds
TIME_UNITS = {"s": SECOND, "ms": 1_000_000, "us": 1000, "ns": 1}
BLOCK_ROWS = 4096
_BLOCK_CELLS = 200_000
_EXACT_IN_A_FLOAT = 1e15  # nanoseconds
_MISSING = frozenset({"", "-", "na", "n/a", "#n/a", "nan", "null"})
_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2},\d{3}")
_DECIMAL_COMMA = re.compile(r"[+-]?\d+,\d+")
_CLOCK = re.compile(r"(?:(\d{4}-\d\d-\d\d)[T ])?(\d{1,4}):([0-5]\d):([0-5]\d)(?:[.,](\d+))?Z?")
_EPOCH = date(1970, 1, 1)
Value = TypeVar("Value")


@dataclass
class _Table:
    path: Path
    columns: dict[str, int]
    width: int
    separator: str
    decimal_comma: bool  # known to be in use


@dataclass(slots=True)
class Row:
    """Cells by column name. One that cannot be read raises InputError, naming file and line."""

    _table: _Table
    _cells: list[str]
    line: int

    def has(self, column: str) -> bool:
        return column in self._table.columns

    def text(self, column: str) -> str:
        """Empty where the cell, or an optional column, is missing."""
        index = self._table.columns.get(column, len(self._cells))
        text = self._cells[index].strip() if index < len(self._cells) else ""
        return "" if text.lower() in _MISSING else text

    def number(self, column: str) -> float:
        """NaN where it is missing."""
        return float(text) if (text := self._numeral(column)) else nan

    def stamp(self, column: str, unit: str = "s") -> int:
        """A number in `unit`, or hh:mm:ss.mmm, as nanoseconds with no rounding through a float."""
        if clock := _CLOCK.fullmatch(self.text(column)):
            return self._clock_stamp(column, clock)
        text = self._numeral(column)
        if not text:
            raise self.error(f"{column} is missing")
        if abs(float(text)) * TIME_UNITS[unit] >= MAX_SECONDS * SECOND:
            name = "seconds" if unit == "s" else unit
            raise self.error(f"{column} is {text[:40]}, too large for a time in {name}")
        return round(Decimal(text) * TIME_UNITS[unit])

    def choice(self, column: str, options: Mapping[str, Value]) -> Value:
        """`options` has lower-case keys with underscores; "" stands for a missing cell."""
        text = self.text(column)
        key = text if text in options else key_of(text)
        if key not in options:
            known = ", ".join(filter(None, options))
            raise self.error(f"{column} is {text[:40]!r}; expected one of {known}")
        return options[key]

    def error(self, cause: str) -> InputError:
        return InputError(f"{self._table.path}: line {self.line}: {cause}")

    def _clock_stamp(self, column: str, clock: re.Match[str]) -> int:
        day, hour, minute, second, fraction = clock.groups("")
        try:
            days = (date.fromisoformat(day) - _EPOCH).days if day else 0
        except ValueError as error:
            raise self.error(f"{column} has no such date as {day}") from error
        whole = ((days * 24 + int(hour)) * 60 + int(minute)) * 60 + int(second)
        if abs(whole) >= MAX_SECONDS:
            raise self.error(f"{column} is {day}, too far from 1970 for a stamp")
        return whole * SECOND + int(fraction[:9].ljust(9, "0"))

    def _numeral(self, column: str) -> str:
        written = self.text(column)
        text = written.replace("\N{MINUS SIGN}", "-")
        if "," in text:
            if not self._table.decimal_comma and _THOUSANDS.fullmatch(text):
                raise self.error(f"the comma in {column} {text} is ambiguous; use decimal points")
            self._table.decimal_comma = True
            text = text.replace(",", ".")
        try:
            if not text or isfinite(float(text)):
                return text
        except ValueError:
            pass
        raise self.error(f"{column} is {written[:40]!r}, which is not a plain number")


@dataclass
class Block:
    """Some thousand rows, read a column at a time. Each cell reads as it does from its Row."""

    _table: _Table
    rows: list[Row]

    def has(self, column: str) -> bool:
        return column in self._table.columns

    def where(self, keep: NDArray[np.bool_]) -> "Block":
        return Block(self._table, [self.rows[index] for index in np.flatnonzero(keep).tolist()])

    def keys(self, column: str) -> NDArray[np.object_]:
        """Each cell's `key_of`; empty where it is missing."""
        cells = self._cells(column)
        rows = dict(zip(cells, self.rows, strict=True))
        keys = {cell: key_of(row.text(column)) for cell, row in rows.items()}
        return np.array([keys[cell] for cell in cells], object)

    def numbers(self, column: str) -> NDArray[np.float64]:
        values = self._plain_numbers(column)
        if values is None or np.isinf(values).any():
            return np.array([row.number(column) for row in self.rows], np.float64)
        return values

    def stamps(self, column: str, unit: str = "s") -> NDArray[np.int64]:
        values = self._plain_numbers(column)
        if values is None or not (np.abs(values) < _EXACT_IN_A_FLOAT / TIME_UNITS[unit]).all():
            return np.array([row.stamp(column, unit) for row in self.rows], np.int64)
        return np.rint(values * TIME_UNITS[unit]).astype(np.int64)

    def _cells(self, column: str) -> list[str]:
        index = self._table.columns.get(column)
        if index is None:
            return [""] * len(self.rows)
        return [row._cells[index] if index < len(row._cells) else "" for row in self.rows]

    def _plain_numbers(self, column: str) -> NDArray[np.float64] | None:
        """The quick way; None leaves it to the rows."""
        cells, table = self._cells(column), self._table
        if "," in "".join(cells):
            table.decimal_comma = table.decimal_comma or any(
                _DECIMAL_COMMA.fullmatch(cell) and not _THOUSANDS.fullmatch(cell) for cell in cells
            )
            if table.decimal_comma:
                cells = [cell.replace(",", ".") for cell in cells]
        try:
            return np.array([float(cell) if cell else nan for cell in cells], np.float64)
        except ValueError:
            return None


def read_rows(
    path: Path, required: Sequence[str], optional: Sequence[str] = (), keep_empty: bool = False
) -> Iterator[Row]:
    """Stream the rows below the first line that names every required column.

    Empty rows are skipped; with `keep_empty`, only lines that hold no separator are.
    """
    with closing(read_lines(path)) as lines:
        table, header_line = _find_header(path, lines, required, optional)
        yield from _rows(table, lines, header_line, keep_empty)


def read_blocks(
    path: Path, required: Sequence[str], optional: Sequence[str] = (), keep_empty: bool = False
) -> Iterator[Block]:
    """`read_rows` for long tables."""
    rows = read_rows(path, required, optional, keep_empty)
    for first in rows:
        size = min(BLOCK_ROWS, _BLOCK_CELLS // first._table.width + 1)
        yield Block(first._table, [first, *islice(rows, size - 1)])


def read_lines(path: Path) -> Generator[str, None, None]:
    """The lines of a text file, which is gzipped if its name says so."""
    opener = gzip.open if path.suffix.lower() == ".gz" else open
    number = 0
    try:
        with opener(path, "rb") as start:
            _, encoding = webencodings.decode(start.read(4), "utf-8")
        with opener(path, "rt", encoding=encoding.name, errors="replace", newline="") as file:
            for number, line in enumerate(iter(partial(file.readline, MAX_LINE_LENGTH), ""), 1):
                if len(line) == MAX_LINE_LENGTH or "\0" in line:
                    cause = "not a text table; save it as UTF-8 CSV"
                    raise InputError(f"{path}: line {number}: {cause}")
                yield line.lstrip("\ufeff")
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise InputError(f"{path}: line {number + 1}: cannot be unpacked: {error}") from error
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error


def possible_headers(lines: Iterable[str]) -> Iterator[tuple[int, str, list[str]]]:
    """Each line that may be the header, split each way: its number, the separator and the keys."""
    for number, line in enumerate(islice(lines, MAX_TITLE_LINES), 1):
        for separator in SEPARATORS:
            yield number, separator, [key_of(name) for name in _split(line, separator)]


def key_of(text: str) -> str:
    """Names and labels match whatever their case and spacing."""
    return "_".join(text.lower().replace("-", " ").split())


def _find_header(
    path: Path, lines: Iterator[str], required: Sequence[str], optional: Sequence[str]
) -> tuple[_Table, int]:
    closest: list[str] = []
    keys = {name: key_of(name) for name in (*required, *optional)}
    for number, separator, names in possible_headers(lines):
        found = [name for name in required if keys[name] in names]
        closest = max(closest, found, key=len)
        if len(found) < len(required):
            continue
        columns = {name: names.index(key) for name, key in keys.items() if key in names}
        if twice := [name for name in columns if names.count(keys[name]) > 1]:
            raise InputError(f"{path}: line {number}: two columns are named {twice[0]}")
        return _Table(path, columns, len(names), separator, separator == ";"), number
    missing = ", ".join(name for name in required if name not in closest)
    raise InputError(f"{path}: no column named {missing}; the header needs {','.join(required)}")


def _split(line: str, separator: str) -> list[str]:
    head = line[: csv.field_size_limit()]
    return next(csv.reader([head], delimiter=separator, skipinitialspace=True), [])


def _rows(table: _Table, lines: Iterable[str], header_line: int, keep_empty: bool) -> Iterator[Row]:
    # Strict, so that a stray quote is an error instead of swallowing the rest of the file.
    reader = csv.reader(lines, delimiter=table.separator, skipinitialspace=True, strict=True)
    line = header_line + 1
    try:
        for cells in reader:
            row, line = Row(table, cells, line), header_line + reader.line_num + 1
            if len(cells) > table.width and "".join(cells[table.width :]).strip():
                raise row.error(
                    f"{len(cells)} cells under {table.width} column names; "
                    f"does a value hold {table.separator!r} without quotes?"
                )
            if "".join(cells).strip() or (keep_empty and len(cells) > 1):
                yield row
    except csv.Error as error:
        raise InputError(f"{table.path}: line {line}: not valid CSV: {error}") from error
