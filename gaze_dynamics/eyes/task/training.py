"""Fitting a task model to labelled windows of events."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gaze_dynamics.core.errors import InputError
from gaze_dynamics.core.records import EyeEvent
from gaze_dynamics.core.records.base import Floats
from gaze_dynamics.core.records.eyes import NO_TASK, VISUAL_TASK
from gaze_dynamics.eyes.task.classifiers import Perceptron, Svm
from gaze_dynamics.eyes.task.model import Method, TaskModel, check_windows
from gaze_dynamics.eyes.task.patterns import layout, pattern_features
from gaze_dynamics.eyes.task.quality import usable_trace
from gaze_dynamics.eyes.task.simulated_tracker import (
    stretched,
    through_a_tracker,
    varied,
    with_faults_of,
)
from gaze_dynamics.eyes.task.statistics import event_statistics

_FOLDS = 3
_TRACKERS = 3  # simulated for each window
_SHARPNESSES = np.geomspace(0.02, 1.5, 40)
_UNCHECKED_SHARPNESS = 0.5  # with too few people to hold any out


class LabelledWindow(NamedTuple):
    person: str
    label: str
    events: Sequence[EyeEvent]


@dataclass(frozen=True, eq=False)
class Examples:
    """Features, computed once for any number of fits."""

    method: Method
    shortest_window_s: float
    window_s: float
    rows: Floats
    labels: NDArray[np.str_]
    people: NDArray[np.str_]  # (rows, 2): whose eye movements, and whose noise and gaps
    simulated: NDArray[np.bool_]  # seen through a simulated tracker
    refused: int  # the number of windows that failed the quality check

    def without(self, people: Collection[str]) -> "Examples":
        """Return the rows that use neither the eye movements nor the noise of these people."""
        return self.pick(~np.isin(self.people, list(people)).any(axis=1))

    def of(self, people: Collection[str]) -> "Examples":
        return self.pick(np.isin(self.people[:, 0], list(people)))

    def pick(self, keep: NDArray[Any] | np.bool_) -> "Examples":
        columns = "rows", "labels", "people", "simulated"
        return replace(self, **{name: getattr(self, name)[keep] for name in columns})


def describe(
    windows: Iterable[LabelledWindow],
    method: Method = "patterns",
    shortest_window_s: float = 10,
    window_s: float = 30,
) -> Examples:
    """Compute the features of labelled windows, which should include both window lengths.

    For `patterns`, each window also yields five augmented copies. One has the noise and gaps of a
    random window of any label, so that the model cannot recognise a label by the tracker that
    recorded it. One is only varied in speed and roll, and three go through simulated trackers.
    """
    try:
        check_windows(shortest_window_s, window_s)
    except ValueError as error:
        raise InputError(f"task model: {error}") from error
    found, refused = [], 0
    for person, label, events in windows:
        if (trace := usable_trace(events, shortest_window_s, window_s)) is None:
            refused += 1
        else:
            found.append((person, label, event_statistics(events) if method == "paper" else trace))
    rows, labels, people, simulated = [], [], [], []
    random = np.random.default_rng(0)
    for person, label, gaze in found:
        if method == "paper":
            rows.append(gaze)
            people.append((person, person))
            labels.append(label)
            simulated.append(False)
            continue
        donor, _, donor_gaze = found[random.integers(len(found))]
        copies = [varied(gaze, random), with_faults_of(donor_gaze, gaze)]
        copies += [through_a_tracker(varied(gaze, random), random) for _ in range(_TRACKERS)]
        rows += map(pattern_features, [gaze, *(stretched(copy, random) for copy in copies)])
        people += [(person, person), (person, person), (person, donor)]
        people += [(person, person)] * _TRACKERS
        labels += [label] * (1 + len(copies))
        simulated += [False] * 3 + [True] * _TRACKERS
    arrays = np.array(rows), np.array(labels, str), np.array(people, str).reshape(-1, 2)
    return Examples(
        method, shortest_window_s, window_s, *arrays, np.array(simulated, bool), refused
    )


def fit_task_model(examples: Examples, labels: Sequence[str]) -> TaskModel:
    """Fit a model of `labels`. Examples with other labels are left out.

    The exception is `visual_task`, a task of unknown kind. The `patterns` method assigns those
    examples to the tasks at random, so that the network learns to favour none of them.
    """
    if len(labels) < 2 or len(set(labels)) != len(labels) or not all(labels):
        raise InputError("task model: two or more different labels are needed")
    if missing := [label for label in labels if label not in examples.labels]:
        raise InputError(
            f"task model: no usable window is labelled {', '.join(missing)}; "
            f"{examples.refused} in all were too short, slow, gappy or noisy"
        )
    classifier: Perceptron | Svm
    if examples.method == "paper":
        classifier = Svm.fit(*_numbered(examples, labels))
    else:
        fitted = _network(examples, labels)
        classifier = replace(fitted, sharpness=np.array([_sharpness(examples, labels)]))
    return TaskModel(tuple(labels), classifier, examples.shortest_window_s, examples.window_s)


def _numbered(examples: Examples, labels: Sequence[str]) -> tuple[Floats, NDArray[np.intp]]:
    keep, classes = np.nonzero(examples.labels[:, None] == np.array(labels))
    return examples.rows[keep], classes


def _network(examples: Examples, labels: Sequence[str]) -> Perceptron:
    if VISUAL_TASK not in labels:
        tasks = [label for label in labels if label != NO_TASK]
        dealt = np.random.default_rng(0).choice(tasks, len(examples.labels))
        named = np.where(examples.labels == VISUAL_TASK, dealt, examples.labels)
        examples = replace(examples, labels=named)
    return Perceptron.fit(*_numbered(examples, labels), layout().parities)


def _sharpness(examples: Examples, labels: Sequence[str]) -> float:
    """Return the factor on the logits with the least log loss on held-out people and trackers."""
    people = np.unique(examples.people[:, 0]).tolist()
    scores, truths = [], []
    for held_out in (people[fold::_FOLDS] for fold in range(_FOLDS)):
        others = examples.without(held_out)
        if held_out and np.isin(labels, others.labels).all():
            unseen, truth = _numbered(examples.pick(examples.simulated).of(held_out), labels)
            scores.append(_network(others, labels).scores(unseen))
            truths.append(truth)
    if not sum(map(len, truths)):
        return _UNCHECKED_SHARPNESS
    score, truth = np.concatenate(scores), np.concatenate(truths)
    lead = score - score[np.arange(len(truth)), truth, None]
    weights = 1 / np.bincount(truth)[truth]
    losses = [np.logaddexp.reduce(lead * factor, axis=1) @ weights for factor in _SHARPNESSES]
    return float(_SHARPNESSES[np.argmin(losses)])
