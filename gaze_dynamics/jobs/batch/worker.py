"""One recording of a batch: what a worker does, as often as it may be asked to."""

from contextlib import suppress
from dataclasses import replace

from gaze_dynamics.core.errors import InputError
from gaze_dynamics.core.host import own_process, reuse_freed_pictures
from gaze_dynamics.io.results.folder import read_summary
from gaze_dynamics.io.study import StudyRecording
from gaze_dynamics.jobs.batch.summary import Outcome
from gaze_dynamics.jobs.studies.analysis import (
    analyze_recording,
    has_results,
    lock_of,
    outdated,
)


def pending(recording: StudyRecording) -> Outcome:
    driver = recording.driver if recording.has_driver else ""
    inputs = ";".join(map(str, recording.inputs))
    return Outcome(recording.name, driver, inputs, str(recording.results))


def failed(recording: StudyRecording, error: str) -> Outcome:
    return replace(pending(recording), status="failed", error=error)


def outcome_so_far(recording: StudyRecording, overwrite: bool) -> Outcome:
    """It is `waiting` unless its results are up to date, or are others' and must be kept."""
    with suppress(InputError, OSError):  # the worker meets the fault again, and reports it
        return _stored(recording, overwrite)
    return pending(recording)


def work_on(recording: StudyRecording, overwrite: bool) -> Outcome:
    """For one that was waiting. Never raises, so that a bad recording fails alone."""
    own_process()
    reuse_freed_pictures()  # Dask has its workers hand all freed memory back at once
    try:
        # A worker that the scheduler has given up on may still be writing, or have finished.
        with lock_of(recording):
            if not overwrite and (stored := _stored(recording, overwrite)).status != "waiting":
                return stored
            summary = analyze_recording(recording, overwrite=overwrite)
            return pending(recording).filled(summary)
    except InputError as error:
        return failed(recording, str(error))
    except Exception as error:
        return failed(recording, f"{type(error).__name__}: {error}".splitlines()[0])


def _stored(recording: StudyRecording, overwrite: bool) -> Outcome:
    """The inputs are read only if there are complete results to compare them with."""
    if has_results(recording):
        if not (parts := outdated(recording)):
            return pending(recording).filled(read_summary(recording.results))
        if parts != {"release"} and not overwrite:
            cause = "made from other inputs or settings; --overwrite replaces it"
            return failed(recording, f"{recording.results}: {cause}")
    return pending(recording)
