"""The files that sum up a batch. They are made anew by each run."""

import csv
import io
import json
from collections.abc import Sequence
from contextlib import AbstractContextManager
from typing import Any

from filelock import FileLock, Timeout

from gaze_dynamics.core.errors import InputError
from gaze_dynamics.io.atomic import write_atomically
from gaze_dynamics.io.results.folder import not_ours, refuse_to_replace_input, writing
from gaze_dynamics.io.results.tables import text_cell
from gaze_dynamics.io.study import Study
from gaze_dynamics.jobs.batch.summary import COLUMNS, Outcome, render_fleet, summarise

SUMMARY, TABLE, PAGE = "fleet.json", "fleet.csv", "fleet.html"


class FleetFolder(AbstractContextManager["FleetFolder"]):
    """Only one batch at a time may hold it."""

    def __init__(self, study: Study) -> None:
        self._path = study.results
        self._lock = FileLock(self._path / ".locks" / ".fleet", timeout=0)
        inputs = {path.resolve() for recording in study.recordings for path in recording.inputs}
        if inputs & {self._path.resolve(), *self._path.resolve().parents}:
            raise InputError(f"{self._path}: lies inside an input; choose another folder")
        for file in (self._path / name for name in (SUMMARY, TABLE, PAGE)):
            refuse_to_replace_input(file, inputs)
            if file.exists() and not self._is_ours():
                raise not_ours(file)

    def __enter__(self) -> "FleetFolder":
        with writing(self._path):
            try:
                self._lock.acquire()
            except Timeout:
                raise InputError(f"{self._path}: another batch is at work in it") from None
        return self

    def __exit__(self, *_: object) -> None:
        self._lock.release()

    def write(self, outcomes: Sequence[Outcome], reused: int) -> dict[str, Any]:
        fleet = {"report": str(self._path / PAGE), "reused": reused, **summarise(outcomes)}
        table = io.StringIO()
        cells = (map(_cell, row.values()) for row in fleet["recordings"])
        csv.writer(table).writerows([COLUMNS, *cells])
        texts = (
            json.dumps(fleet, indent=2) + "\n",
            table.getvalue(),
            render_fleet(fleet, self._path),
        )
        for name, text in zip((SUMMARY, TABLE, PAGE), texts, strict=True):
            write_atomically(self._path / name, text.encode(errors="backslashreplace"))
        return fleet

    def _is_ours(self) -> bool:
        try:
            return {"statuses", "recordings", "fleet", "reused"} <= set(
                json.loads((self._path / SUMMARY).read_bytes())
            )
        except (OSError, ValueError, TypeError):
            return False


def _cell(value: object) -> object:
    return text_cell(value) if isinstance(value, str) else value
