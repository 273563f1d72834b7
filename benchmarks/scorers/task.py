"""Scoring task models on people whom they have not seen."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from benchmarks.datasets.task_sets import LABELS, Activity
from gaze_dynamics.core.records.eyes import NO_TASK, VISUAL_TASK
from gaze_dynamics.eyes.events.stage import EyeEventStage
from gaze_dynamics.eyes.task.model import TaskModel
from gaze_dynamics.eyes.task.training import Examples, LabelledWindow, fit_task_model
from gaze_dynamics.jobs.evaluate.events.metrics import detect
from gaze_dynamics.jobs.evaluate.task.answers import Answer

SHORT_S, LONG_S = 10.0, 30.0
_DESK_STEP_S = 6.0
_SLACK_S = 0.2  # by which a recording's last window may fall short


def pieces(
    recordings: Iterable[Activity], length_s: float, step_s: float | None = None
) -> Iterator[Activity]:
    """Without `step_s` they do not overlap."""
    for person, label, gaze in recordings:
        times = gaze.offsets - gaze.offsets[0] + 1e-6
        for start in np.arange(0, times[-1] + _SLACK_S - length_s, step_s or length_s):
            first, end = np.searchsorted(times, [start, start + length_s])
            if end > first:
                yield Activity(person, label, gaze.pick(slice(first, end)))


def detected(activities: Iterable[Activity], stage: EyeEventStage) -> Iterator[LabelledWindow]:
    """The stage starts afresh for each, so that nothing from outside a window helps."""
    for person, label, gaze in activities:
        yield LabelledWindow(person, label, detect(stage, gaze))


def training_pieces(recordings: Iterable[Activity]) -> Iterator[Activity]:
    """Short and long ones. They overlap only for named tasks, of which there is far less."""
    for recording in recordings:
        for length in (SHORT_S, LONG_S):
            step = LONG_S if recording.label in (NO_TASK, VISUAL_TASK) else _DESK_STEP_S
            yield from pieces([recording], length, step)


def as_shipped(recordings: Iterable[Activity]) -> list[Activity]:
    """An activity that the shipped model has no label for is a task of no known kind."""
    return [r if r.label in LABELS else r._replace(label=VISUAL_TASK) for r in recordings]


def held_out_models(examples: Examples, labels: Sequence[str]) -> dict[str, TaskModel]:
    """For each person, the model fitted without them."""
    people = np.unique(examples.people[np.isin(examples.labels, labels), 0]).tolist()
    return {person: fit_task_model(examples.without([person]), labels) for person in people}


def accuracy(found: Iterable[Answer]) -> float:
    """A refusal is a miss."""
    return float(np.mean([answer.label == answer.truth for answer in found]))


def accuracy_by_person(found: Sequence[Answer]) -> dict[str, float]:
    people = sorted({answer.person for answer in found})
    return {person: accuracy(a for a in found if a.person == person) for person in people}


def confusion(found: Sequence[Answer]) -> dict[str, dict[str, int]]:
    """For each true label, how often each answer was given."""
    truths = sorted({answer.truth for answer in found})
    return {truth: dict(Counter(a.label for a in found if a.truth == truth)) for truth in truths}


def agreement(first: Sequence[Answer], second: Sequence[Answer]) -> float:
    return float(np.mean([a.label == b.label for a, b in zip(first, second, strict=True)]))
