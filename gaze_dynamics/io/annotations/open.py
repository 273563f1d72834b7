"""Tells an annotation file's format by its content, and reads one recording's rows from it."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from itertools import islice
from pathlib import Path
from typing import get_args

from gaze_dynamics.core.errors import InputError, Warn
from gaze_dynamics.core.stamps import SECOND, seconds
from gaze_dynamics.io.annotations import boris, elan
from gaze_dynamics.io.annotations.model import (
    MAX_ANNOTATIONS,
    Annotation,
    AnnotationFile,
    Annotations,
    Kind,
    LabelColumns,
)
from gaze_dynamics.io.study import StudyRecording
from gaze_dynamics.io.tables import (
    MAX_SECONDS,
    MAX_TITLE_LINES,
    key_of,
    possible_headers,
    read_lines,
    read_rows,
)

_KINDS: tuple[str, ...] = get_args(Kind)
_CLOCKS = {"": "", "start": "start", "stamps": "stamps"}


def read_annotations(source: AnnotationFile, warn: Warn) -> Annotations:
    path = source.file
    found, from_video = _open(source, warn)
    rows = list(islice((row for row in found if row.label), MAX_ANNOTATIONS + 1))
    if len(rows) > MAX_ANNOTATIONS:
        raise InputError(f"{path}: more than the {MAX_ANNOTATIONS:,} annotations allowed")
    for row in rows:
        if max(abs(row.start), abs(row.end)) >= MAX_SECONDS * SECOND:
            raise InputError(f"{path}: the time of a {row.label[:40]!r} is out of range")
        if not row.start <= (row.start if row.moment is None else row.moment) <= row.end:
            cause = "ends before it starts" if row.end < row.start else "does not hold its moment"
            raise InputError(f"{path}: {row.label[:40]!r} at {seconds(row.start):.3f} s {cause}")
    if not rows:
        warn(f"{path}: holds no labels")
    return Annotations(rows, from_video)


def own_rows(
    found: Annotations, source: AnnotationFile, recording: StudyRecording, warn: Warn
) -> Annotations:
    """Of several observations or subjects, those named after the recording and its driver."""
    path, (rows, from_video) = source.file, found
    shared = path in recording.shared_files  # then a lone observation is not everyone's
    if from_video and (source.observation or not shared):
        rows = _only(rows, "observation", source.observation, recording.name, path)
    elif any(row.observation for row in rows):
        name = source.observation or recording.name
        if not (rows := [row for row in rows if row.observation == name]):
            warn(f"{path}: no row is of the recording {name!r}")
    rows = _only(rows, "subject", source.subject, recording.driver, path) if rows else rows
    return Annotations(rows, from_video)


def _open(source: AnnotationFile, warn: Warn) -> tuple[Iterable[Annotation], bool]:
    path = source.file
    if path.suffix.lower() == ".eaf":
        return elan.read_eaf(path, warn), True
    if path.suffix.lower() == ".boris":
        raise InputError(f"{path}: a BORIS project; export its events as TSV or CSV")
    if source.columns:
        return _read_table(source, source.columns, [source.columns.label]), False
    with closing(read_lines(path)) as lines:
        opening = list(islice(lines, MAX_TITLE_LINES))
    for _, _, header in possible_headers(opening):
        names = set(header)
        if elan.headed_format(header):
            return elan.read_headed(path, header), True
        if names >= {*boris.AGGREGATED}:
            return boris.read_aggregated(path, header, warn), True
        if names >= {*boris.TABULAR} and names & {"status", "behavior_type"}:
            return boris.read_tabular(path, header, warn), True
        if "start" in names and (labels := [n for n in ("label", *_KINDS) if n in names]):
            unread = names - {"", "clock", "note", *labels, *LabelColumns.model_fields}
            if unread and "end" not in names and "points" not in source.model_fields_set:
                raise InputError(
                    f"{path}: no column named end; if it is {min(unread)[:40]!r} or another, name "
                    "it under `columns`, or set `points` for labels without one"
                )
            return _read_table(source, LabelColumns(), labels), False
    first = next((line for line in opening if not elan.is_remark(line)), "")
    if layout := elan.bare_layout(first):
        return elan.read_bare(path, layout), True
    raise InputError(
        f"{path}: not an ELAN or BORIS export, nor a table of start,end,label; "
        "name its columns under `columns`"
    )


def _read_table(
    source: AnnotationFile, columns: LabelColumns, labels: Sequence[str]
) -> Iterator[Annotation]:
    """A column named after a kind, such as `zone`, is a tier of that kind."""
    named = [getattr(columns, name) for name in sorted(columns.model_fields_set)]
    required = list(dict.fromkeys((columns.start, *labels, *named)))
    optional = columns.end, columns.tier, columns.moment, columns.recording, "clock"
    for row in read_rows(source.file, required, optional):
        start = row.stamp(columns.start, source.time_unit)
        end, moment = (
            row.stamp(column, source.time_unit) if row.text(column) else None
            for column in (columns.end, columns.moment)
        )
        for column in labels:
            yield Annotation(
                start,
                start if end is None else end,
                row.text(column),
                column if key_of(column) in _KINDS else row.text(columns.tier),
                moment=moment,
                observation=row.text(columns.recording),
                clock=row.choice("clock", _CLOCKS),
            )


def _only(
    rows: list[Annotation], field: str, chosen: str | None, usual: str, path: Path
) -> list[Annotation]:
    names = {getattr(row, field) for row in rows} - {""}
    if chosen is None and len(names) < 2:
        return rows
    wanted = usual if chosen is None else chosen
    if wanted not in names:
        listed = ", ".join(sorted(names)[:10]) or "none"
        raise InputError(f"{path}: has no {field} {wanted!r}; set `{field}` to one of: {listed}")
    return [row for row in rows if getattr(row, field) in ("", wanted)]
