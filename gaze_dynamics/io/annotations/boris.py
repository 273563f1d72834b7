"""BORIS's exports of tabular and of aggregated events, in the layouts of versions 7 and 8."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from gaze_dynamics.core.errors import Warn
from gaze_dynamics.io.annotations.model import Annotation
from gaze_dynamics.io.tables import Row, read_rows

AGGREGATED = ("behavior", "start_(s)", "stop_(s)")
TABULAR = ("behavior", "time")
_OFFSET = "time_offset_(s)"
_OPTIONAL = ("observation_id", "subject", "behavioral_category", "behavior_type", "status", _OFFSET)
_STATUSES = {name: name for name in ("start", "stop", "point")}


def read_aggregated(path: Path, header: Sequence[str], warn: Warn) -> Iterator[Annotation]:
    for row, event in _events(path, header, AGGREGATED, warn):
        if row.text("behavior_type").upper() != "POINT":
            event = event._replace(end=row.stamp("stop_(s)"))
        yield event


def read_tabular(path: Path, header: Sequence[str], warn: Warn) -> Iterator[Annotation]:
    """A state event is two rows, its START and its STOP."""
    started: dict[Annotation, tuple[int, Row]] = {}
    for row, event in _events(path, header, TABULAR, warn):
        status = row.choice("status" if row.has("status") else "behavior_type", _STATUSES)
        state = event._replace(start=0, end=0)
        if status == "point":
            yield event
        elif (status == "start") == (state in started):
            wrong = "starts again before it has stopped" if state in started else "never started"
            raise row.error(f"{event.label!r} {wrong}")
        elif status == "start":
            started[state] = event.start, row
        else:
            yield event._replace(start=started.pop(state)[0])
    for state, (_, row) in started.items():
        warn(str(row.error(f"{state.label!r} never stops, and is left out")))


def _events(
    path: Path, header: Sequence[str], required: Sequence[str], warn: Warn
) -> Iterator[tuple[Row, Annotation]]:
    modifiers = [name for name in header if name.startswith("modifier")]
    shifted = False
    for row in read_rows(path, required, (*_OPTIONAL, *modifiers)):
        if not shifted and (shifted := abs(row.number(_OFFSET)) > 0):
            warn(f"{path}: BORIS's time offset is not applied; check the times against the video")
        values = (value.strip() for column in modifiers for value in row.text(column).split("|"))
        time, subject = row.stamp(required[1]), row.text("subject")
        yield (
            row,
            Annotation(
                time,
                time,
                row.text("behavior"),
                row.text("behavioral_category"),
                " ".join(value for value in values if value not in ("", "None")),
                observation=row.text("observation_id"),
                subject="" if subject == "No focal subject" else subject,
            ),
        )
