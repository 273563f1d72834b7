"""Analyzing a study's recordings, each only once."""

import json
import logging
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from filelock import BaseFileLock, FileLock
from tqdm import tqdm

from gaze_dynamics.core.errors import InputError, Warn
from gaze_dynamics.io.features import has_outdated_faces
from gaze_dynamics.io.result_folder import SUMMARY_FILE, writing
from gaze_dynamics.io.settings import check_settings
from gaze_dynamics.io.study import Study, StudyRecording
from gaze_dynamics.jobs.analyze import analyze
from gaze_dynamics.jobs.studies.stamp import made_from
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
    """Analyze it into its folder, and return what summary.json holds."""
    return analyze(
        recording.inputs,
        recording.results,
        config=settings_of(recording),
        role=recording.role,
        overwrite=overwrite,
        progress=progress,
    )


def read_summary(results: Path) -> dict[str, Any]:
    """Empty where there is none that can be read."""
    try:
        return dict(json.loads((results / SUMMARY_FILE).read_bytes()))
    except (OSError, ValueError, TypeError):
        return {}


def outdated(recording: StudyRecording) -> set[str]:
    """The parts of `made_from` that differ from its results'; all, unless those are complete."""
    summary = read_summary(recording.results)
    if not summary.get("complete"):
        return {"tracking", "zones", "later"}
    stored = summary.get("made_from", {})
    now = made_from(recording.inputs, settings_of(recording), recording.role)
    return {part for part, digest in now.items() if stored.get(part) != digest}


def is_analyzed(recording: StudyRecording) -> bool:
    """Whether its results are complete, and made from these inputs and settings."""
    return not outdated(recording)


def ensure_analyzed(study: Study, warn: Warn = log_warning) -> None:
    """Analyze what training lacks. A new model or layout is no reason to decode a video again."""
    for recording in study.recordings:
        if missing := [path for path in recording.inputs if not path.exists()]:
            raise InputError(f"{study.path}: {recording.name}: no such input as {missing[0]}")
    due = [recording for recording in study.recordings if "tracking" in outdated(recording)]
    for recording in due:
        if read_summary(recording.results).get("complete"):
            raise InputError(
                f"{recording.results}: not made from the present inputs and settings of "
                f"{recording.name}; restore those, or replace the results with "
                f"`gaze-dynamics batch {study.path} --overwrite`"
            )
    for recording in tqdm(due, "analyzing", disable=None, leave=False, unit=" recordings"):
        with writing(recording.results), lock_of(recording):
            earlier = read_summary(recording.results)
            if not earlier.get("complete"):  # or a batch has just finished it
                summary = analyze_recording(recording, overwrite="files" in earlier, progress=True)
                for warning in summary["warnings"]:
                    warn(f"{recording.name}: {warning}")
    remedy = f"`gaze-dynamics batch {study.path} --overwrite` analyzes them again"
    warn_of_outdated_faces((recording.results for recording in study.recordings), remedy, warn)


def warn_of_outdated_faces(folders: Iterable[Path], remedy: str, warn: Warn) -> None:
    if old := list(filter(has_outdated_faces, folders)):
        others = f" and {len(old) - 1} more" if old[1:] else ""
        warn(
            f"{old[0]}{others}: analyzed before the eye network, so their eyes and gaze are the "
            f"geometry's, and a zone model that learns from any of them uses only that; {remedy}"
        )


def lock_of(recording: StudyRecording) -> BaseFileLock:
    """Held by whoever writes its results."""
    return FileLock(recording.results.parent / ".locks" / recording.results.name)
