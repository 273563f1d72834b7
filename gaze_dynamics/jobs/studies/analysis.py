"""Analyzes a study's recordings, reusing results that this release has already made."""

import hashlib
import logging
import shutil
from collections.abc import Collection
from pathlib import Path
from typing import Any

from filelock import BaseFileLock, FileLock
from tqdm import tqdm

from gaze_dynamics.core.errors import InputError, Warn
from gaze_dynamics.io.results.folder import SUMMARY_FILE, read_summary, writing
from gaze_dynamics.io.settings import check_settings
from gaze_dynamics.io.study import Study, StudyRecording
from gaze_dynamics.jobs.analyze import analyze
from gaze_dynamics.jobs.results.writer import ANALYZE
from gaze_dynamics.jobs.studies.provenance import made_from
from gaze_dynamics.pipeline.config import Config, load_config

log_warning: Warn = logging.getLogger("gaze_dynamics").warning


def settings_of(recording: StudyRecording) -> Config:
    origin = f"{recording.name}: settings"
    block = check_settings(Config, dict(recording.changes), origin, recording.folder)
    changes = {name: getattr(block, name) for name in block.model_fields_set}
    if recording.calibration:
        changes["calibration"] = recording.calibration
    return load_config(recording.settings).changed(**changes)


def analyze_recording(
    recording: StudyRecording, *, overwrite: bool = False, progress: bool = False
) -> dict[str, Any]:
    """Analyze a recording into its results folder, and return the contents of summary.json.

    Without `overwrite`, any complete earlier results are first copied to a subfolder.
    """
    earlier = ANALYZE.files_in(recording.results)
    if has_results(recording) and not overwrite:
        _keep_a_copy(recording.results, earlier)
    return analyze(
        recording.inputs,
        recording.results,
        config=settings_of(recording),
        role=recording.role,
        overwrite=bool(earlier),
        progress=progress,
    )


def has_results(recording: StudyRecording) -> bool:
    """Whether its folder holds a complete run of `analyze`, on whatever input."""
    folder = recording.results
    return bool(ANALYZE.files_in(folder) and read_summary(folder).get("complete"))


def outdated(recording: StudyRecording) -> set[str]:
    """The parts of `made_from` that have changed; all of them if there are no complete results."""
    if not has_results(recording):
        return {"tracking", "zones", "later", "release"}
    stored = read_summary(recording.results).get("made_from", {})
    now = made_from(recording.inputs, settings_of(recording), recording.role)
    return {part for part, digest in now.items() if stored.get(part) != digest}


def ensure_analyzed(study: Study, warn: Warn = log_warning) -> None:
    """Analyze the recordings that have no results from this release.

    A new model or layout does not cause a video to be decoded again.
    """
    for recording in study.recordings:
        if missing := [path for path in recording.inputs if not path.exists()]:
            raise InputError(f"{study.path}: {recording.name}: no such input as {missing[0]}")
    due = [recording for recording in study.recordings if _is_due(recording, study)]
    for recording in tqdm(due, "analyzing", disable=None, leave=False, unit=" recordings"):
        with writing(recording.results), lock_of(recording):
            if _is_due(recording, study):  # check again: a batch may just have finished it
                for warning in analyze_recording(recording, progress=True)["warnings"]:
                    warn(f"{recording.name}: {warning}")


def _is_due(recording: StudyRecording, study: Study) -> bool:
    parts = outdated(recording)
    if "tracking" in parts and has_results(recording):
        raise InputError(
            f"{recording.results}: not made from the present inputs and settings of "
            f"{recording.name}; restore those, or replace the results with "
            f"`gaze-dynamics batch {study.path} --overwrite`"
        )
    return "release" in parts


def _keep_a_copy(results: Path, files: Collection[str]) -> None:
    """Back up earlier results, which may have been published and cannot be made again."""
    digest = hashlib.sha256((results / SUMMARY_FILE).read_bytes()).hexdigest()[:8]
    with writing(results):
        (copy := results / f"earlier_{digest}").mkdir(exist_ok=True)
        for file in (results / name for name in files):
            if file.is_file():
                shutil.copy2(file, copy)


def lock_of(recording: StudyRecording) -> BaseFileLock:
    """The lock to hold while writing the recording's results."""
    return FileLock(recording.results.parent / ".locks" / recording.results.name)
