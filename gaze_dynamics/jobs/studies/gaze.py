"""Joins a study's stored gaze to its task and eye-event labels."""

from collections.abc import Iterator

import numpy as np

from gaze_dynamics.core.errors import Warn
from gaze_dynamics.core.records import Movement
from gaze_dynamics.core.stamps import nanoseconds, seconds
from gaze_dynamics.eyes.events.labelled import LabelledGaze
from gaze_dynamics.eyes.events.stage import EyeEventStage
from gaze_dynamics.eyes.task.training import LabelledWindow
from gaze_dynamics.io.annotations.timeline import codes_at
from gaze_dynamics.io.event_model import load_event_model
from gaze_dynamics.io.features import GAZE_FILE, read_stored_gaze
from gaze_dynamics.io.results.folder import read_summary
from gaze_dynamics.io.study import Study, StudyRecording
from gaze_dynamics.jobs.settings import for_normalised_gaze
from gaze_dynamics.jobs.studies.analysis import (
    log_warning,
    settings_of,
)
from gaze_dynamics.jobs.studies.labels import Labelled, holding, labelled

WINDOW_SLACK = nanoseconds(0.2)  # by which a label's last window may fall short
# The event network has one class for every sample that it cannot use.
_MOVEMENTS = {m.label: min(m, Movement.BLINK) for m in Movement}


class StudyWindow(LabelledWindow):
    recording: str
    start_s: float  # from the recording's start


def task_recordings(study: Study, warn: Warn = log_warning) -> list[Labelled]:
    return holding(labelled(study, "task", warn), GAZE_FILE, warn)


def windows_of(item: Labelled, window_s: float, steps: dict[str, float]) -> Iterator[StudyWindow]:
    """Yield windows of eye events within the labels, each detected from its own gaze alone.

    `steps` maps each label wanted to the step between its windows, in seconds.
    """
    gaze, stage = read_stored_gaze(item.recording.results), event_stage(item.recording)
    stamps, length = gaze.stamps(), nanoseconds(window_s)
    for span in (span for span in item.spans if span.label in steps):
        last = span.end + WINDOW_SLACK - length
        for start in range(span.start, last + 1, nanoseconds(steps[span.label])):
            first, end = np.searchsorted(stamps, [start, min(start + length, span.end)])
            events = (
                stage.step(gaze.pick(slice(first, end))) + stage.finish() if end > first else []
            )
            window = StudyWindow(item.recording.driver, span.label, events)
            window.recording = item.recording.name
            window.start_s = seconds(start - item.extent.start)
            yield window


def event_recordings(study: Study, warn: Warn = log_warning) -> list[LabelledGaze]:
    """`name` is the recording and `person` its driver. Closures and losses count as blinks."""
    found = []
    for recording, _, spans in holding(labelled(study, "event", warn), GAZE_FILE, warn):
        gaze = read_stored_gaze(recording.results)
        labels = codes_at(spans, gaze.stamps(), _MOVEMENTS).astype(np.int8)
        found.append(LabelledGaze(recording.name, recording.driver, gaze, labels))
    return found


def event_stage(recording: StudyRecording) -> EyeEventStage:
    """Build the eye-event stage as `analyze` does for this recording."""
    config = settings_of(recording)
    if any(source.get("normalised") for source in read_summary(recording.results)["inputs"]):
        config = for_normalised_gaze(config)
    return EyeEventStage(config.eye_events, load_event_model(config.event_model))
