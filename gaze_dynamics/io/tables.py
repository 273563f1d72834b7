"""Tables as users save them: any usual separator, decimal commas, a title above the header."""

import csv
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import partial
from itertools import islice
from math import isfinite, nan
from pathlib import Path
from typing import TextIO, TypeVar

import webencodings

from gaze_dynamics.core.errors import InputError

SEPARATORS = ",;\t|"
MAX_TITLE_LINES = 100
MAX_LINE_LENGTH = 1_000_000
MAX_SECONDS = 2**31  # what a ROS stamp holds
_MISSING = frozenset({"", "-", "na", "n/a", "#n/a", "nan", "null"})
_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2},\d{3}")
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

    def stamp(self, column: str) -> int:
        """Seconds as whole nanoseconds, with no rounding through a float."""
        text = self._numeral(column)
        if not text:
            raise self.error(f"{column} is missing")
        if abs(float(text)) >= MAX_SECONDS:
            raise self.error(f"{column} is {text[:40]}, too large for a time in seconds")
        return round(Decimal(text).scaleb(9))

    def choice(self, column: str, options: Mapping[str, Value]) -> Value:
        """`options` has lower-case keys with underscores; "" stands for a missing cell."""
        text = self.text(column)
        key = text if text in options else _key(text)
        if key not in options:
            known = ", ".join(filter(None, options))
            raise self.error(f"{column} is {text[:40]!r}; expected one of {known}")
        return options[key]

    def error(self, cause: str) -> InputError:
        return InputError(f"{self._table.path}: line {self.line}: {cause}")

    def _numeral(self, column: str) -> str:
        text = written = self.text(column)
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


def read_rows(path: Path, required: Sequence[str], optional: Sequence[str] = ()) -> Iterator[Row]:
    """Stream the rows below the first line that names every required column. Skips empty rows."""
    try:
        with path.open("rb") as start:
            _, encoding = webencodings.decode(start.read(4), "utf-8")
        with path.open(encoding=encoding.name, errors="replace", newline="") as file:
            lines = _lines(path, file)
            table, header_line = _find_header(path, lines, required, optional)
            yield from _rows(table, lines, header_line)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error


def _lines(path: Path, file: TextIO) -> Iterator[str]:
    for number, line in enumerate(iter(partial(file.readline, MAX_LINE_LENGTH), ""), 1):
        if len(line) == MAX_LINE_LENGTH or "\0" in line:
            raise InputError(f"{path}: line {number}: not a text table; save it as UTF-8 CSV")
        yield line.lstrip("\ufeff")


def _find_header(
    path: Path, lines: Iterator[str], required: Sequence[str], optional: Sequence[str]
) -> tuple[_Table, int]:
    closest: list[str] = []
    for number, line in enumerate(islice(lines, MAX_TITLE_LINES), 1):
        for separator in SEPARATORS:
            names = [_key(name) for name in _split(line, separator)]
            found = [name for name in required if name in names]
            closest = max(closest, found, key=len)
            if len(found) < len(required):
                continue
            columns = {name: names.index(name) for name in (*required, *optional) if name in names}
            if twice := [name for name in columns if names.count(name) > 1]:
                raise InputError(f"{path}: line {number}: two columns are named {twice[0]}")
            return _Table(path, columns, len(names), separator, separator == ";"), number
    missing = ", ".join(name for name in required if name not in closest)
    raise InputError(f"{path}: no column named {missing}; the header needs {','.join(required)}")


def _split(line: str, separator: str) -> list[str]:
    head = line[: csv.field_size_limit()]
    return next(csv.reader([head], delimiter=separator, skipinitialspace=True), [])


def _rows(table: _Table, lines: Iterable[str], header_line: int) -> Iterator[Row]:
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
            if "".join(cells).strip():
                yield row
    except csv.Error as error:
        raise InputError(f"{table.path}: line {line}: not valid CSV: {error}") from error


def _key(text: str) -> str:
    return "_".join(text.lower().replace("-", " ").split())
