"""A study's recordings with their labels, analyzed first where results are missing."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from gaze_dynamics.core.errors import InputError, Warn
from gaze_dynamics.io.annotations.clock import Extent
from gaze_dynamics.io.annotations.model import AnnotationFile, Annotations, Kind
from gaze_dynamics.io.annotations.open import read_annotations
from gaze_dynamics.io.annotations.ownership import warn_of_strays
from gaze_dynamics.io.annotations.timeline import Span, read_labels
from gaze_dynamics.io.features import FEATURES_FILE
from gaze_dynamics.io.results.folder import read_summary
from gaze_dynamics.io.study import Study, StudyRecording
from gaze_dynamics.jobs.studies.analysis import (
    ensure_analyzed,
    log_warning,
)


class Labelled(NamedTuple):
    recording: StudyRecording
    extent: Extent
    spans: list[Span]


def labelled(study: Study, kind: Kind, warn: Warn = log_warning) -> list[Labelled]:
    """The recordings that have labels of this kind. Raises `InputError` if there are none."""
    annotated = tuple(recording for recording in study.recordings if recording.annotations)
    for recording in annotated:  # check first, since analysis may take hours
        if missing := [source.file for source in recording.annotations if not source.file.exists()]:
            raise InputError(f"{study.path}: {recording.name}: no such annotations as {missing[0]}")
    ensure_analyzed(Study(study.path, study.results, annotated), warn)

    @lru_cache(maxsize=8)  # several recordings may share one file
    def read(source: AnnotationFile, warn: Warn) -> Annotations:
        rows = read_annotations(source, warn)
        warn_of_strays(rows, source.file, study, warn)
        return rows

    found = []
    for recording in annotated:
        summary = read_summary(recording.results)
        if summary.get("partial"):
            warn(f"{recording.name}: a part of its bag could not be read; see its report")
        extent = extent_of(summary)
        if not extent or summary["clock"]["jumps_back"]:
            cause = "its time jumps back" if extent else "it holds no face, zone, gaze or lane"
            warn(f"{recording.name}: left out, as {cause}")
            continue
        if spans := read_labels(recording, extent, kind, warn, read):
            found.append(Labelled(recording, extent, spans))
    if not found:
        raise InputError(
            f"{study.path}: no recording has {kind} labels; list their files under `annotations`, "
            f"and your words for them under `labels: {kind}s`"
        )
    if unnamed := [item.recording.name for item in found if not item.recording.has_driver]:
        warn(f"no `driver` is given, so each counts as another person: {_some(unnamed)}")
    used = {item.recording.name for item in found}
    if unused := [recording.name for recording in study.recordings if recording.name not in used]:
        warn(f"not used, having no {kind} labels: {_some(unused)}")
    return found


def extent_of(summary: Mapping[str, Any]) -> Extent | None:
    clock = summary.get("clock")
    return Extent(clock["start_ns"], clock["end_ns"]) if clock else None


def holding(items: Sequence[Labelled], file: str, warn: Warn) -> list[Labelled]:
    """Keep the recordings whose results include `file`, and warn about the others."""
    needs = "cabin camera" if file == FEATURES_FILE else "camera or eye tracker"
    found = [item for item in items if (item.recording.results / file).exists()]
    if lacking := sorted({i.recording.name for i in items} - {i.recording.name for i in found}):
        problem = f"labelled, but with no {needs}: {_some(lacking)}"
        if not found:
            raise InputError(problem)
        warn(problem)
    return found


def _some(names: Sequence[str]) -> str:
    return ", ".join(names[:5]) + (f" and {len(names) - 5} more" if names[5:] else "")
