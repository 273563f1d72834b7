"""Detects an annotation file's format from its content, and reads its rows."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from gaze_dynamics.core.errors import InputError, Warn
from gaze_dynamics.core.stamps import MAX_SECONDS, SECOND, seconds
from gaze_dynamics.io.annotations import boris, eaf, elan
from gaze_dynamics.io.annotations.clock import CLOCKS
from gaze_dynamics.io.annotations.model import (
    KINDS,
    MAX_ANNOTATIONS,
    Annotation,
    AnnotationFile,
    Annotations,
    LabelColumns,
)
from gaze_dynamics.io.tables.cells import key_of
from gaze_dynamics.io.tables.reader import opening_lines, possible_headers, read_rows


def read_annotations(source: AnnotationFile, warn: Warn) -> Annotations:
    """Read and check a file's labelled rows. Times are nanoseconds on the file's own clock."""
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
        if "\N{REPLACEMENT CHARACTER}" in row.label + row.modifier:  # labels would run together
            raise InputError(f"{path}: the label {row.label[:40]!r} is not UTF-8; save it as that")
    if not rows:
        warn(f"{path}: holds no labels")
    return Annotations(rows, from_video)


def _open(source: AnnotationFile, warn: Warn) -> tuple[Iterable[Annotation], bool]:
    path = source.file
    if path.suffix.lower() == ".eaf":
        return eaf.read_eaf(path, warn), True
    if path.suffix.lower() == ".boris":
        raise InputError(f"{path}: a BORIS project; export its events as TSV or CSV")
    if source.columns:
        return _read_table(source, source.columns, [source.columns.label]), False
    opening = opening_lines(path)
    for _, _, header in possible_headers(opening):
        names = set(header)
        if elan.headed_format(header):
            return elan.read_headed(path, header), True
        if names >= {*boris.AGGREGATED}:
            return boris.read_aggregated(path, header), True
        if names >= {*boris.TABULAR} and names & {"status", "behavior_type"}:
            return boris.read_tabular(path, header, warn), True
        if "start" in names and (labels := [n for n in ("label", *KINDS) if n in names]):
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
        "name its columns under `columns`, or if it is ELAN's, use it as exported"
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
                column if key_of(column) in KINDS else row.text(columns.tier),
                moment=moment,
                observation=row.text(columns.recording),
                clock=row.choice("clock", CLOCKS),
            )
