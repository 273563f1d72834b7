"""Analyzing a study's recordings, each only once."""

import json
import logging
from collections.abc import Callable
from pathlib import Path
from typing import Any

from tqdm import tqdm

from gaze_dynamics.core.errors import InputError
from gaze_dynamics.io.result_folder import SUMMARY_FILE
from gaze_dynamics.io.settings import check_settings
from gaze_dynamics.io.study import Study, StudyRecording
from gaze_dynamics.jobs.analyze import analyze
from gaze_dynamics.jobs.study_stamp import made_from
from gaze_dynamics.pipeline.config import Config, load_config

Warn = Callable[[str], object]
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
    stored = summary.get("made_from", {}) if summary.get("complete") else {}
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
        if not read_summary(recording.results).get("complete"):
            continue
        if recording.results != study.results / recording.name:
            raise InputError(
                f"{recording.results}: not made from the inputs and settings of {recording.name}; "
                "correct those, or remove its `results` to have it analyzed anew"
            )
        warn(f"{recording.name}: its inputs or settings have changed, so it is analyzed again")
    for recording in tqdm(due, "analyzing", disable=None, leave=False, unit=" recordings"):
        ours = "files" in read_summary(recording.results)
        for warning in analyze_recording(recording, overwrite=ours, progress=True)["warnings"]:
            warn(f"{recording.name}: {warning}")
