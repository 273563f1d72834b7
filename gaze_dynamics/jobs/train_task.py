"""`train task`: trains secondary-task recognition on a study's eye movements."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from gaze_dynamics.core.errors import InputError, Warn
from gaze_dynamics.core.records.eyes import NO_TASK
from gaze_dynamics.core.stamps import SECOND
from gaze_dynamics.eyes.task.model import Method
from gaze_dynamics.eyes.task.training import Examples, describe, fit_task_model
from gaze_dynamics.io.models.task import save_task_model
from gaze_dynamics.jobs.studies.analysis import log_warning
from gaze_dynamics.jobs.studies.gaze import StudyWindow, task_recordings, windows_of
from gaze_dynamics.jobs.studies.labels import Labelled
from gaze_dynamics.jobs.studies.training import Training, enough_of

SHORT_S, LONG_S = 10.0, 30.0
MIN_SECONDS = 30  # of each label
_LEAST_STEP_S = 6.0
_MOST_WINDOWS = 600  # per label and length; with more data, the step between them grows
_METHODS = {
    "patterns": "Scanpath patterns in no unit and at no rate, and a small neural network",
    "paper": "90 features and an RBF SVM (Braunagel et al.), in the tracker's own units",
}


def train_task(
    study: Path | str,
    out: Path | str,
    *,
    labels: Sequence[str] = (),
    method: Method = "patterns",
    overwrite: bool = False,
    warn: Warn = log_warning,
) -> dict[str, Any]:
    """Write the model to `out`, and return its card. Without `labels` it learns them all."""
    training = Training(study, out, overwrite, warn)
    recordings = task_recordings(training.study, training.warn)
    learned = task_labels(recordings, labels, training.warn)
    examples = task_examples(recordings, learned, method)
    model = fit_task_model(examples, learned)
    if examples.refused:
        training.warn(f"windows left out as too slow, gappy or noisy: {examples.refused}")
    lasting = _seconds(recordings)
    used = (item.recording for item in recordings if any(s.label in learned for s in item.spans))
    card = training.card(
        {recording.name: recording.driver for recording in used},
        "task",
        name="Secondary task from eye movements",
        method=_METHODS[method],
        seconds={label: lasting[label] for label in learned},
        refused_windows=examples.refused,
        limits="Any other activity may get one of these labels.",
    )
    save_task_model(training.out, replace(model, card=card))
    return card


def task_labels(
    recordings: Sequence[Labelled], wanted: Sequence[str] = (), warn: Warn = log_warning
) -> tuple[str, ...]:
    """The tasks to learn; `none` comes first."""
    unit = f"seconds in stretches of {SHORT_S:g} s or more"
    labels = enough_of(_seconds(recordings), wanted, MIN_SECONDS, unit, warn)
    if len(labels) < 2:
        raise InputError(
            f"only `{labels[0]}` can be learned; a model needs two labels, "
            f"such as a task and `{NO_TASK}` for the time without one"
        )
    if NO_TASK not in labels:
        warn(f"without the label `{NO_TASK}`, the model takes the driver to be always at a task")
    return tuple(sorted(labels, key=lambda label: label != NO_TASK))


def task_examples(
    recordings: Sequence[Labelled], labels: Sequence[str], method: Method = "patterns"
) -> Examples:
    """Training examples from overlapping windows of `SHORT_S` and of `LONG_S`."""
    lasting = _seconds(recordings)
    steps = {label: max(_LEAST_STEP_S, lasting[label] / _MOST_WINDOWS) for label in labels}

    def windows() -> Iterator[StudyWindow]:
        for recording in recordings:
            for length_s in (SHORT_S, LONG_S):
                yield from windows_of(recording, length_s, steps)

    return describe(windows(), method, SHORT_S, LONG_S)


def _seconds(recordings: Sequence[Labelled]) -> Counter[str]:
    lasting: Counter[str] = Counter()
    for span in (span for recording in recordings for span in recording.spans):
        length_s = (span.end - span.start) / SECOND
        lasting[span.label] += round(length_s) if length_s >= SHORT_S else 0
    return lasting
