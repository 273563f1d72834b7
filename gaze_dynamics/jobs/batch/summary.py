"""The summary of a batch: fleet.json, fleet.csv and fleet.html."""

import csv
import io
import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field, replace
from functools import partial
from os.path import relpath
from pathlib import Path
from typing import Any, Literal

from filelock import FileLock, Timeout

from gaze_dynamics.core.errors import InputError
from gaze_dynamics.core.records import Zone
from gaze_dynamics.core.records.eyes import NO_TASK, UNKNOWN_TASK
from gaze_dynamics.core.records.gaze import ROAD_ZONES
from gaze_dynamics.core.stamps import seconds
from gaze_dynamics.io.files import write_atomically
from gaze_dynamics.io.results.folder import not_ours, refuse_to_replace_input, writing
from gaze_dynamics.io.results.tables import text_cell
from gaze_dynamics.io.study import Study
from gaze_dynamics.report.charts import clock_time
from gaze_dynamics.report.templates import templates

Status = Literal["done", "partial", "failed", "waiting"]
SHARES = ("road", "unseen", "task", "distracted", "drowsy", "ready")
COLUMNS = (
    *("name", "driver", "status", "duration_s", "recorded_s"),
    *(f"{name}_share" for name in SHARES),
    *("alerts", "alerts_per_hour", "maneuver_alarms", "front", "warnings", "error"),
    *("inputs", "results"),
)
_HOUR_S = 3600

SUMMARY, TABLE, PAGE = "fleet.json", "fleet.csv", "fleet.html"


@dataclass(frozen=True)
class Outcome:
    """The result of one recording. A figure is None if the recording's inputs cannot give it."""

    name: str
    driver: str
    inputs: str
    results: str
    status: Status = "waiting"
    error: str = ""
    duration_s: float = 0.0
    recorded_s: float = 0.0  # the duration without its gaps
    shares: Mapping[str, float] = field(default_factory=dict)
    alerts: int | None = None
    maneuver_alarms: int | None = None
    front: str = ""
    warnings: int = 0

    def filled(self, summary: Mapping[str, Any]) -> "Outcome":
        """Return a copy with the status and figures from the recording's summary.json."""
        rows, shares = summary["rows"], {}
        if "zones.csv" in rows:
            zones = summary["zone_shares"]
            shares["road"] = sum(zones.get(zone.label, 0) for zone in ROAD_ZONES)
            shares["unseen"] = zones.get(Zone.UNKNOWN.label, 0)
        tasks = summary["tasks"].get("shares", {})
        if any(share for task, share in tasks.items() if task != UNKNOWN_TASK):
            shares["task"] = sum(s for t, s in tasks.items() if t not in (NO_TASK, UNKNOWN_TASK))
        if "state.csv" in rows:
            states = summary["state_shares"]
            shares["distracted"] = _sum(states["attention"], "distracted", "unresponsive")
            shares["drowsy"] = _sum(states["drowsiness"], "drowsy", "microsleep", "asleep")
            shares["ready"] = _sum(states["readiness"], "ready")
        alarms = sum(summary["alarm_counts"].values())
        recorded = (summary["clock"] or {}).get("recorded_ns")
        return replace(
            self,
            status="partial" if summary.get("partial") else "done",
            duration_s=summary["duration_s"],
            recorded_s=summary["duration_s"] if recorded is None else seconds(recorded),
            shares=shares,
            alerts=summary["alert_count"] if "state.csv" in rows else None,
            maneuver_alarms=alarms if "maneuvers.csv" in rows else None,
            front=summary["front"] if "zones.csv" in rows else "",
            warnings=len(summary["warnings"]),
        )


def summarise(outcomes: Sequence[Outcome]) -> dict[str, Any]:
    """Return the fleet's summary: the figures pooled over all, by driver and by recording."""
    drivers = defaultdict(list)
    for outcome in outcomes:
        drivers[outcome.driver].append(outcome)
    statuses = Counter(outcome.status for outcome in outcomes)
    return {
        "statuses": dict(statuses),
        "fleet": _pooled(outcomes),
        "drivers": {name: _pooled(own) for name, own in sorted(drivers.items()) if name},
        "recordings": [_row(outcome) for outcome in outcomes],
    }


def render_fleet(fleet: Mapping[str, Any], folder: Path) -> str:
    environment = templates(Path(__file__).parent)
    environment.filters.update(clock=clock_time, relative=partial(relpath, start=folder))
    return environment.get_template("fleet.html").render(shares=SHARES, **fleet)


def _sum(shares: Mapping[str, float], *labels: str) -> float:
    return sum(shares.get(label, 0) for label in labels)


def _row(outcome: Outcome) -> dict[str, Any]:
    values = vars(outcome) | _pooled([outcome])
    if outcome.status in ("failed", "waiting"):
        values |= {"duration_s": None, "recorded_s": None, "warnings": None}
    return {column: values[column] for column in COLUMNS}


def _pooled(outcomes: Sequence[Outcome]) -> dict[str, Any]:
    """Pool the figures. Each is weighted by time, over the recordings that have it."""
    figures: dict[str, Any] = {
        "recordings": len(outcomes),
        "duration_s": round(sum(outcome.duration_s for outcome in outcomes), 3),
        "recorded_s": round(sum(outcome.recorded_s for outcome in outcomes), 3),
    }
    for name in SHARES:
        parts = [
            (o.shares[name] * o.duration_s, o.duration_s) for o in outcomes if name in o.shares
        ]
        figures[f"{name}_share"] = _ratio(parts)
    watched = [(o.alerts, o.recorded_s / _HOUR_S) for o in outcomes if o.alerts is not None]
    return figures | {
        "alerts": _total(outcome.alerts for outcome in outcomes),
        "alerts_per_hour": _ratio(watched),
        "maneuver_alarms": _total(outcome.maneuver_alarms for outcome in outcomes),
    }


def _ratio(parts: Sequence[tuple[float, float]]) -> float | None:
    whole = sum(weight for _, weight in parts)
    return round(sum(amount for amount, _ in parts) / whole, 4) if whole else None


def _total(counts: Iterable[int | None]) -> int | None:
    known = [count for count in counts if count is not None]
    return sum(known) if known else None


class FleetFolder(AbstractContextManager["FleetFolder"]):
    """The folder of a batch's summary files, which each run rewrites.

    Entering it takes a lock, so that only one batch uses the folder at a time.
    """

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
                raise InputError(f"{self._path}: another batch is running in it") from None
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
