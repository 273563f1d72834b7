"""The terminal output of `run` and the demo: a line whenever one of the answers changes."""

from contextlib import suppress

import numpy as np

from gaze_dynamics.core.records import (
    DriverState,
    GazeZone,
    Maneuver,
    Record,
    SecondaryTask,
    TakeoverReadiness,
    TakeoverResponse,
    Zone,
)
from gaze_dynamics.core.records.eyes import UNKNOWN_TASK
from gaze_dynamics.core.stamps import nanoseconds, seconds
from gaze_dynamics.pipeline.router import Sink
from gaze_dynamics.pipeline.topics import Topic
from gaze_dynamics.report.style import reasons_text, state_text

_HOLD = nanoseconds(0.15)  # debounce, so that a zone that the gaze only crosses is not printed


class Output:
    """A sink that prints changes, and forwards every record to `results`.

    Times are printed in seconds from the first gaze zone or task.
    """

    def __init__(self, results: Sink | None = None) -> None:
        self.results = results
        self._origin: int | None = None
        self._entered: GazeZone | None = None
        self._zone = ""
        self._forecast = "-"
        self._alarm = ""
        self._task = UNKNOWN_TASK
        self._takeover: tuple[object, ...] = ()
        self._state = DriverState(stamp=0)
        self._verdict = state_text(self._state, TakeoverReadiness(stamp=0))

    def __call__(self, topic: Topic, record: Record) -> None:
        if self.results:
            self.results(topic, record)
        if isinstance(record, GazeZone):
            self._on_zone(record)
        elif isinstance(record, Maneuver):
            self._on_maneuver(record)
        elif isinstance(record, SecondaryTask):
            self._on_task(record)
        elif isinstance(record, DriverState):
            self._state = record
        elif isinstance(record, TakeoverReadiness):
            self._on_readiness(record)
        elif isinstance(record, TakeoverResponse):
            self._on_takeover(record)

    def _on_zone(self, record: GazeZone) -> None:
        if self._origin is None:
            self._origin = record.stamp
        text, entered = _zone_text(record), self._entered
        if entered is None or text != _zone_text(entered) or record.stamp < entered.stamp:
            self._entered = record
        elif text != self._zone and record.stamp - entered.stamp >= _HOLD:
            self._zone = text
            self._show(entered.stamp)

    def _on_maneuver(self, record: Maneuver) -> None:
        self._forecast = "-"
        if record.labels and np.isfinite(record.probabilities).all():
            pairs = zip(record.labels, record.probabilities, strict=True)
            self._forecast = "  ".join(f"{label} {chance:.2f}" for label, chance in pairs)
        if record.alarm != self._alarm:
            self._alarm = record.alarm
            self._show(record.stamp)

    def _on_task(self, record: SecondaryTask) -> None:
        if self._origin is None:
            self._origin = record.stamp
        if record.task != self._task:
            self._task = record.task
            self._print(record.stamp, f"task: {record.task}")

    def _on_readiness(self, record: TakeoverReadiness) -> None:
        verdict = state_text(self._state, record)
        if verdict != self._verdict:
            self._verdict = verdict
            why = reasons_text(self._state, record)
            self._print(record.stamp, f"driver: {verdict}" + (f" ({why})" if why else ""))

    def _on_takeover(self, record: TakeoverResponse) -> None:
        if (news := (record.requested, record.progress)) != self._takeover:
            self._takeover, step = news, record.progress.label.replace("_", " ")
            self._print(record.stamp, f"takeover: {step} ({record.elapsed:.1f} s)")

    def _show(self, stamp: int) -> None:
        alarm = f"  ALARM {self._alarm}" if self._alarm else ""
        self._print(stamp, f"{self._zone:<24} {self._forecast}{alarm}")

    def _print(self, stamp: int, text: str) -> None:
        with suppress(OSError):  # a log on a full disk must not stop the monitor
            print(f"{seconds(stamp - (self._origin or 0)):8.1f} s  {text}", flush=True)


def _zone_text(record: GazeZone) -> str:
    if record.zone == Zone.UNKNOWN:
        return f"unknown ({record.reason.label.replace('_', ' ')})"
    return record.zone.label
