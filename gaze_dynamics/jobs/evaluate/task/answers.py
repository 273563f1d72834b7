"""A task model's answers for labelled windows, and how well its confidence is calibrated."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from gaze_dynamics.core.records.eyes import UNKNOWN_TASK, VISUAL_TASK
from gaze_dynamics.eyes.task.from_movements import name_task
from gaze_dynamics.eyes.task.model import TaskModel
from gaze_dynamics.eyes.task.parameters import TaskParameters
from gaze_dynamics.eyes.task.training import LabelledWindow

_SURE = TaskParameters().sure_probability
_BINS = 5


class Answer(NamedTuple):
    person: str
    truth: str
    label: str  # the likeliest task; unknown if the model rejected the window
    probability: float
    reported: str = UNKNOWN_TASK  # that label if confident, else visual_task or unknown


def answers(
    models: Mapping[str, TaskModel], windows: Iterable[LabelledWindow], sure: float = _SURE
) -> list[Answer]:
    """Classify each window with its person's model. `sure` is the confidence threshold."""
    found = []
    for person, truth, events in windows:
        model = models[person]
        shares = model.probabilities(events)
        if shares is None:
            found.append(Answer(person, truth, UNKNOWN_TASK, 0.0))
        else:
            likeliest = model.labels[shares.argmax()], float(shares.max())
            found.append(Answer(person, truth, *likeliest, name_task(model.labels, shares, sure)))
    return found


def sureness(found: Sequence[Answer]) -> dict[str, float | None]:
    """How often each kind of answer is reported, and how well the probabilities are calibrated.

    A share is None if it has no cases. The calibration error is the mean gap between probability
    and accuracy, in five bins of equal width.
    """
    judged = [answer for answer in found if answer.label != UNKNOWN_TASK]
    named = [answer for answer in judged if answer.reported == answer.label]
    gaps = np.array([a.probability - (a.label == a.truth) for a in judged])
    bins = [min(int(answer.probability * _BINS), _BINS - 1) for answer in judged]
    unknown = sum(answer.reported == UNKNOWN_TASK for answer in found)
    ratios = {
        "named": (len(named), found),
        VISUAL_TASK: (len(found) - len(named) - unknown, found),
        UNKNOWN_TASK: (unknown, found),
        "right_when_named": (sum(answer.label == answer.truth for answer in named), named),
        "overconfidence": (gaps.sum(), judged),
        "calibration_error": (np.abs(np.bincount(np.array(bins, int), gaps)).sum(), judged),
    }
    return {
        name: round(float(part) / len(whole), 3) if whole else None
        for name, (part, whole) in ratios.items()
    }
