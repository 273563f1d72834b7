"""Tables as users save them: any usual separator, decimal commas, a title above the header."""

import csv
import re
from collections import Counter, deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from gaze_dynamics.core.errors import InputError
from gaze_dynamics.io.files import read_lines
from gaze_dynamics.io.tables.cells import TIME_UNITS, Numerals, key_of, without_decimals

TABLE_SUFFIXES = (".csv", ".tsv", ".txt", ".log", ".gz")
SEPARATORS = ",;\t|"
MAX_TITLE_LINES = 100
MAX_COLUMNS_READ = 1000  # any number of others may stand beside them
BLOCK_ROWS = 4096
_BLOCK_CELLS = 200_000
_EXACT_IN_A_FLOAT = 1e15  # nanoseconds
_COMPARED_LINES = 100
_ENOUGH_DECIMALS = 3
_NUMBER = re.compile(r"-?\d*(?:[.,](\d*))?")
_MISSING = frozenset({"", "-", "na", "n/a", "#n/a", "nan", "null"})
Value = TypeVar("Value")


@dataclass
class _Table:
    path: Path
    columns: dict[str, int]
    width: int
    separator: str
    numerals: Numerals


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
        try:
            return self._table.numerals.number(self.text(column))
        except ValueError as error:
            raise self.error(f"{column} is {error}") from None

    def stamp(self, column: str, unit: str = "s") -> int:
        """Nanoseconds, from a number in `unit` or from hh:mm:ss.mmm."""
        try:
            return self._table.numerals.stamp(self.text(column), unit)
        except ValueError as error:
            raise self.error(f"{column} is {error}") from None

    def choice(self, column: str, options: Mapping[str, Value]) -> Value:
        """`options` has lower-case keys with underscores; "" stands for a missing cell."""
        text = self.text(column)
        key = text if text in options else key_of(without_decimals(text))
        if key not in options:
            known = ", ".join(filter(None, options))
            raise self.error(f"{column} is {text[:40]!r}; expected one of {known}")
        return options[key]

    def error(self, cause: str) -> InputError:
        return InputError(f"{self._table.path}: line {self.line}: {cause}")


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

    def choices(self, column: str, options: Mapping[str, Value]) -> list[Value]:
        cells = self._cells(column)
        firsts: dict[str, Row] = {}  # so that an error names the first bad line
        for cell, row in zip(cells, self.rows, strict=True):
            firsts.setdefault(cell, row)
        values = {cell: row.choice(column, options) for cell, row in firsts.items()}
        return [values[cell] for cell in cells]

    def numbers(self, column: str) -> NDArray[np.float64]:
        values = self._table.numerals.column(self._cells(column))
        if values is None:
            return np.array([row.number(column) for row in self.rows], np.float64)
        return values

    def stamps(self, column: str, unit: str = "s") -> NDArray[np.int64]:
        """Return a column of times, written in `unit`, as nanoseconds of the shape (rows,)."""
        values = self._table.numerals.column(self._cells(column))
        if values is None or not (np.abs(values) < _EXACT_IN_A_FLOAT / TIME_UNITS[unit]).all():
            return np.array([row.stamp(column, unit) for row in self.rows], np.int64)
        return np.rint(values * TIME_UNITS[unit]).astype(np.int64)

    def _cells(self, column: str) -> list[str]:
        index = self._table.columns.get(column)
        if index is None:
            return [""] * len(self.rows)
        return [row._cells[index] if index < len(row._cells) else "" for row in self.rows]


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


def opening_lines(path: Path) -> list[str]:
    """Return the first lines of a file, among which the header may be."""
    with closing(read_lines(path)) as lines:
        return list(islice(lines, MAX_TITLE_LINES))


def possible_headers(lines: Iterable[str]) -> Iterator[tuple[int, str, list[str]]]:
    """Each line that may be the header, split each way: its number, the separator and the keys."""
    for number, line in enumerate(islice(lines, MAX_TITLE_LINES), 1):
        for separator in SEPARATORS:
            yield number, separator, [key_of(name) for name in _split(line, separator)]


def _find_header(
    path: Path, lines: Iterator[str], required: Sequence[str], optional: Sequence[str]
) -> tuple[_Table, int]:
    closest: list[str] = []
    keys = {name: key_of(name) for name in (*required, *optional)}
    if len(keys) > MAX_COLUMNS_READ:
        raise InputError(f"{path}: more than the {MAX_COLUMNS_READ:,} columns of labels allowed")
    for number, separator, header in possible_headers(lines):
        names = Counter(header)
        found = [name for name in required if keys[name] in names]
        closest = max(closest, found, key=len)
        if len(found) < len(required):
            continue
        columns = {name: header.index(key) for name, key in keys.items() if key in names}
        if twice := [name for name in columns if names[keys[name]] > 1]:
            raise InputError(f"{path}: line {number}: two columns are named {twice[0]}")
        return _Table(path, columns, len(header), separator, Numerals(separator == ";")), number
    missing = ", ".join(name for name in required if name not in closest)
    raise InputError(f"{path}: no column named {missing}; the header needs {','.join(required)}")


def _split(line: str, separator: str) -> list[str]:
    head = line[: csv.field_size_limit()]
    return next(csv.reader([head], delimiter=separator, skipinitialspace=True), [])


def _rows(table: _Table, lines: Iterable[str], header_line: int, keep_empty: bool) -> Iterator[Row]:
    # Strict, so that a stray quote is an error instead of swallowing the rest of the file.
    tail: deque[str] = deque(maxlen=_COMPARED_LINES + 1)
    lines = _remembered(lines, tail)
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
            if "," in (content := "".join(cells)):
                table.numerals.notice(map(row.text, table.columns))
            if content.strip() or (keep_empty and len(cells) > 1):
                yield row
    except csv.Error as error:
        raise InputError(f"{table.path}: line {line}: not valid CSV: {error}") from error
    if len(tail) > _COMPARED_LINES and _is_cut_in_a_number(table, tail):
        raise InputError(
            f"{table.path}: line {line - 1}: the file seems cut in the middle of its last number; "
            "remove that line, or end it with a line break if it is whole"
        )


def _remembered(lines: Iterable[str], tail: deque[str]) -> Iterator[str]:
    for line in lines:
        tail.append(line)
        yield line


def _is_cut_in_a_number(table: _Table, tail: deque[str]) -> bool:
    """The last line has no end, and a number that we read has fewer decimals than any above it."""
    if tail[-1].endswith(("\n", "\r")):
        return False
    *above, last = (_split(line, table.separator) for line in tail)
    column = len(last) - 1
    if column not in table.columns.values() or last[column].strip().lower() in _MISSING:
        return False
    cells = (row[column].strip() for row in (*above, last) if len(row) > column)
    numbers = [_NUMBER.fullmatch(cell) for cell in cells if cell.lower() not in _MISSING]
    *usual, decimals = (len(number[1] or "") if number else _ENOUGH_DECIMALS for number in numbers)
    return 2 * len(usual) > _COMPARED_LINES and decimals < min(*usual, _ENOUGH_DECIMALS)
