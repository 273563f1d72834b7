"""BORIS's exports of tabular and of aggregated events, in the layouts of versions 7 and 8.

BORIS adds an observation's time offset to every event. It is taken off again here, so that the
times are those of the video.
"""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from gaze_dynamics.core.errors import InputError, Warn
from gaze_dynamics.io.annotations.model import Annotation
from gaze_dynamics.io.tables.cells import Numerals, key_of
from gaze_dynamics.io.tables.reader import Row, opening_lines, read_rows

AGGREGATED = ("behavior", "start_(s)", "stop_(s)")
TABULAR = ("behavior", "time")
_OFFSET = "time_offset_(s)"
_OPTIONAL = ("observation_id", "subject", "behavioral_category", "behavior_type", "status", _OFFSET)
_OFFSET_ABOVE = re.compile(r'"?Time offset \(s\)"?[,;\t]"?(-?\d+(?:[.,]\d+)?)')  # in version 7
_STATUSES = {name: name for name in ("start", "stop", "point")}


def read_aggregated(path: Path, header: Sequence[str]) -> Iterator[Annotation]:
    """Yield an annotation for each row of an export of aggregated events."""
    for row, event in _events(path, header, AGGREGATED):
        if row.text("behavior_type").upper() != "POINT":
            event = event._replace(end=event.start + row.stamp("stop_(s)") - row.stamp("start_(s)"))
        yield event


def read_tabular(path: Path, header: Sequence[str], warn: Warn) -> Iterator[Annotation]:
    """A state event is two rows, its START and its STOP."""
    started: dict[Annotation, tuple[int, Row]] = {}
    for row, event in _events(path, header, TABULAR):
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
    path: Path, header: Sequence[str], required: Sequence[str]
) -> Iterator[tuple[Row, Annotation]]:
    modifiers = [name for name in header if name.startswith("modifier")]
    usual_offset = _offset_above_the_header(path)
    for row in read_rows(path, required, (*_OPTIONAL, *modifiers)):
        offset = row.stamp(_OFFSET) if row.text(_OFFSET) else usual_offset
        values = (value.strip() for column in modifiers for value in row.text(column).split("|"))
        time, subject = row.stamp(required[1]) - offset, row.text("subject")
        yield (
            row,
            Annotation(
                time,
                time,
                row.text("behavior"),
                row.text("behavioral_category"),
                " ".join(value for value in values if value not in ("", "None")),
                observation=row.text("observation_id"),
                subject="" if key_of(subject) == "no_focal_subject" else subject,
            ),
        )


def _offset_above_the_header(path: Path) -> int:
    for number, line in enumerate(opening_lines(path), 1):
        if stated := _OFFSET_ABOVE.match(line):
            try:
                return Numerals(comma_is_usual=True).stamp(stated[1], "s")
            except ValueError as error:
                raise InputError(f"{path}: line {number}: the time offset is {error}") from None
    return 0
