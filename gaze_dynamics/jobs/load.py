"""`load`: a folder of results as pandas tables."""

from pathlib import Path
from typing import Any

import pandas as pd

from gaze_dynamics.core.errors import InputError
from gaze_dynamics.io.results.folder import SUMMARY_FILE, read_summary
from gaze_dynamics.io.results.tables import Table, TextColumn
from gaze_dynamics.jobs.results.writer import ANALYZE
from gaze_dynamics.pipeline.stages import TABLES

_BY_NAME = {Path(table.file).stem: table for table in TABLES.values()}


class Tables:
    """The CSV tables of a results folder, as DataFrames.

    Each is an attribute with its file's name: `zones`, `state`, `glances` and so on. A table is
    read on first use, and has no rows if the run did not write it. A missing number is NaN, and
    missing text is an empty string. `summary` holds the contents of summary.json.
    """

    def __init__(self, folder: Path, summary: dict[str, Any]) -> None:
        self.folder = folder
        self.summary = summary

    def __getattr__(self, name: str) -> pd.DataFrame:
        if name not in _BY_NAME:
            raise AttributeError(f"no table {name!r} among {', '.join(_BY_NAME)}")
        setattr(self, name, table := self._read(_BY_NAME[name]))
        return table

    def __dir__(self) -> list[str]:
        return sorted({*super().__dir__(), *_BY_NAME})

    def __repr__(self) -> str:
        written = (name for name, table in _BY_NAME.items() if table.file in self.summary["files"])
        return f"<results in {self.folder}: {', '.join(written)}>"

    def _read(self, table: Table) -> pd.DataFrame:
        blank = table.record(stamp=0)
        texts = {c.name: str for c in table.columns_for(blank) if isinstance(c, TextColumn)}
        if table.file not in self.summary["files"]:
            return pd.DataFrame(
                {n: pd.Series(dtype=texts.get(n, float)) for n in table.header(blank)}
            )
        path = self.folder / table.file
        try:
            numbers = pd.read_csv(path, nrows=0).columns.difference(list(texts))
            empty = dict.fromkeys(numbers, "")
            return pd.read_csv(path, dtype=texts, keep_default_na=False, na_values=empty)
        except (OSError, ValueError) as error:
            raise InputError(f"{path}: cannot be read: {error}") from None


def load(folder: Path | str) -> Tables:
    """Load the results that `analyze` or `run --record` wrote to `folder`.

    If the run stopped early, `summary["complete"]` is false, and the tables hold the rows up to
    that point.
    """
    folder = Path(folder)
    if not ANALYZE.files_in(folder):
        raise InputError(f"{folder}: has no {SUMMARY_FILE} from `analyze` or `run --record`")
    return Tables(folder, read_summary(folder))
