"""`evaluate`: scores a study, and writes the held-out predictions and a report to a folder."""

import csv
from collections.abc import Callable, Iterator, Sequence
from math import isfinite
from pathlib import Path
from typing import Any, Literal, get_args

from gaze_dynamics.core.errors import InputError
from gaze_dynamics.io.results.folder import SUMMARY_FILE, Author, ResultFolder, writing
from gaze_dynamics.io.results.tables import text_cell, time_cell
from gaze_dynamics.io.study import Study, read_study
from gaze_dynamics.jobs.evaluate.events.job import evaluate_events
from gaze_dynamics.jobs.evaluate.findings import TABLE_FILES, Findings, Protocol, Rows, Time
from gaze_dynamics.jobs.evaluate.maneuver.job import evaluate_maneuver
from gaze_dynamics.jobs.evaluate.page import render_evaluation
from gaze_dynamics.jobs.evaluate.request import Request
from gaze_dynamics.jobs.evaluate.task.job import evaluate_task
from gaze_dynamics.jobs.evaluate.zones.job import evaluate_zones
from gaze_dynamics.report.page import REPORT_FILE

Kind = Literal["zones", "maneuver", "events", "task"]
MAX_WINDOWS = 12
_JOBS: dict[str, Callable[[Request], Findings]] = {
    "zones": evaluate_zones,
    "maneuver": evaluate_maneuver,
    "events": evaluate_events,
    "task": evaluate_task,
}
_EVALUATE = Author(("protocol", "held_out", "lacks"), (*TABLE_FILES, REPORT_FILE))
_WINDOW_LIMITS_S = {"maneuver": (0.5, 60), "task": (4, 600)}


def evaluate(
    kind: Kind,
    study: Path | str,
    out: Path | str,
    *,
    protocol: Protocol = "default",
    model: Path | str | None = None,
    labels: Sequence[str] = (),
    windows: Sequence[float] = (),
    overwrite: bool = False,
) -> dict[str, Any]:
    """Score a study into the folder `out`, and return the contents of its summary.json.

    `model` is "shipped" or a model file, which is scored without retraining. Without it, models are
    trained and scored by leave-one-driver-out cross-validation. `labels` selects the maneuvers or
    tasks, and `windows` are the window lengths to compare, in seconds.
    """
    request = Request(read_study(study), protocol, model, tuple(labels), sorted(set(windows)))
    _check(kind, request)
    out, inputs = Path(out), [*_own_files(request.study), *filter(None, [request.model_file])]
    with writing(out):
        folder = ResultFolder(out, _EVALUATE, _EVALUATE.patterns, inputs, overwrite)
    findings = _JOBS[kind](request)
    summary = {
        "complete": True,
        "kind": kind,
        "study": str(Path(request.study.path.absolute().parent.name, request.study.path.name)),
        "protocol": protocol,
        "held_out": model is None and kind != "events",
        "warnings": request.warn.listed(),
        "lacks": findings.lacks,
        **findings.figures,
    }
    page = render_evaluation(summary)
    with writing(out), folder.held():  # opened last, so that a failed run replaces nothing
        folder.clear()
        for name, table in findings.tables.items():
            _write_table(folder.claim(name), table)
        folder.claim(REPORT_FILE).write_text(page, "utf-8", errors="backslashreplace")
        return folder.write_summary(summary)


def _check(kind: str, request: Request) -> None:
    if kind not in _JOBS or request.protocol not in get_args(Protocol):
        raise InputError(f"evaluate takes one of {', '.join(_JOBS)}; protocols: default, paper")
    if request.paper and request.model is not None:
        raise InputError("--protocol paper fits the paper's own model, so it takes no --model")
    if request.model_file and not request.model_file.is_file():
        raise InputError(f"{request.model}: no such model; give a file, or `shipped`")
    if kind not in _WINDOW_LIMITS_S:
        if request.windows or request.labels:
            raise InputError(f"--window and --label are for maneuver and task, not {kind}")
        return
    low, high = _WINDOW_LIMITS_S[kind]
    if len(request.windows) > MAX_WINDOWS or not all(low <= s <= high for s in request.windows):
        raise InputError(f"--window: give up to {MAX_WINDOWS} lengths from {low} to {high} s")


def _own_files(study: Study) -> Iterator[Path]:
    yield study.path
    for recording in study.recordings:
        yield from (*recording.inputs, recording.results / SUMMARY_FILE)
        yield from (source.file for source in recording.annotations)


def _write_table(path: Path, table: Rows) -> None:
    with path.open("w", newline="", encoding="utf-8", errors="backslashreplace") as file:
        writer = csv.writer(file)
        writer.writerow(map(text_cell, table.columns))
        writer.writerows(map(_cell, row) for row in table.rows)


def _cell(value: object) -> object:
    if isinstance(value, str):
        return text_cell(value)
    if isinstance(value, float):
        return round(value, 4) if isfinite(value) else ""
    return time_cell(value) if isinstance(value, Time) else value
