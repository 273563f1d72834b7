"""A worker's job for one recording of a batch. It is safe to repeat."""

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
    """The outcome before any work is done.

    It is `waiting`, unless the stored results are up to date, or were made from other inputs or
    settings and must be kept.
    """
    with suppress(InputError, OSError):  # the worker will hit the same error, and report it
        return _stored(recording, overwrite)
    return pending(recording)


def work_on(recording: StudyRecording, overwrite: bool) -> Outcome:
    """Analyze a waiting recording. Never raises, so a bad recording does not stop the batch."""
    own_process()
    reuse_freed_pictures()  # Dask's workers otherwise return freed memory to the system at once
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
    """The outcome from stored results. The inputs are hashed only if complete results exist."""
    if has_results(recording):
        if not (parts := outdated(recording)):
            return pending(recording).filled(read_summary(recording.results))
        if parts != {"release"} and not overwrite:
            cause = "made from other inputs or settings; --overwrite replaces it"
            return failed(recording, f"{recording.results}: {cause}")
    return pending(recording)
