"""Selects one recording's rows from an annotation file that holds several recordings."""

from collections import Counter
from pathlib import Path
from unicodedata import normalize

from gaze_dynamics.core.errors import InputError, Warn
from gaze_dynamics.io.annotations.model import Annotation, AnnotationFile, Annotations
from gaze_dynamics.io.study import Study, StudyRecording

_LISTED = 10


def own_rows(
    found: Annotations, source: AnnotationFile, recording: StudyRecording, warn: Warn
) -> Annotations:
    """Keep the rows of this recording's observation and of its driver."""
    path, (rows, from_video) = source.file, found
    shared = path in recording.shared_files  # if so, even a single observation must match by name
    if from_video and (source.observation or not shared):
        rows = _only(rows, "observation", source.observation, recording.name, path)
    elif any(row.observation for row in rows):
        name = source.observation or recording.name
        if not (rows := _named(rows, "observation", name)):
            warn(f"{path}: no row is of the recording {name!r}")
    own = _only(rows, "subject", source.subject, recording.driver, path) if rows else rows
    if source.subject is None and len(own) < len(rows):
        others = Counter(row.subject for row in rows) - Counter(row.subject for row in own)
        warn(f"{path}: left out, as they are not of {recording.driver!r}: {_counted(others)}")
    return Annotations(own, from_video)


def warn_of_strays(found: Annotations, path: Path, study: Study, warn: Warn) -> None:
    """Warn of rows that belong to no recording, as when a name is mistyped."""
    counts = Counter(row.observation for row in found.rows)
    taken = {
        _key(source.observation or recording.name)
        for recording in study.recordings
        for source in recording.annotations
        if source.file == path
    }
    strays = Counter({name: count for name, count in counts.items() if _key(name) not in taken})
    if strays and len(set(map(_key, counts))) > 1:  # `own_rows` accepts or reports a single name
        warn(f"{path}: rows of no recording that lists this file: {_counted(strays)}")


def _only(
    rows: list[Annotation], field: str, chosen: str | None, usual: str, path: Path
) -> list[Annotation]:
    names = {getattr(row, field) for row in rows} - {""}
    keys = set(map(_key, names))
    if chosen is None and len(keys) < 2:
        return rows
    wanted = usual if chosen is None else chosen
    if _key(wanted) not in keys:
        listed = ", ".join(repr(name[:40]) for name in sorted(names)[:_LISTED]) or "none"
        raise InputError(f"{path}: has no {field} {wanted!r}; set `{field}` to one of: {listed}")
    return _named(rows, field, wanted, "")


def _named(rows: list[Annotation], field: str, *names: str) -> list[Annotation]:
    keys = set(map(_key, names))
    spellings = {name for name in {getattr(row, field) for row in rows} if _key(name) in keys}
    return [row for row in rows if getattr(row, field) in spellings]


def _key(name: str) -> str:
    """Hyphens count here, since run-1 and run_1 may be two recordings."""
    return "_".join(normalize("NFKC", name).casefold().split())


def _counted(counts: Counter[str]) -> str:
    named = [f"{name[:40]!r} ({count})" for name, count in counts.most_common(_LISTED)]
    return ", ".join(named + [f"{len(counts) - _LISTED} more"] * (len(counts) > _LISTED))
