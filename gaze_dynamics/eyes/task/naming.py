"""From a model's probabilities to the most exact answer that they support."""

from collections.abc import Sequence

from gaze_dynamics.core.records.base import Floats
from gaze_dynamics.core.records.eyes import NO_TASK, UNKNOWN_TASK, VISUAL_TASK


def chance_of_a_task(labels: Sequence[str], probabilities: Floats) -> float:
    """Of any kind."""
    return 1 - float(probabilities[labels.index(NO_TASK)]) if NO_TASK in labels else 1.0


def name_task(labels: Sequence[str], probabilities: Floats, sure: float) -> str:
    """A task of doubtful kind is not `unknown`, which would not count against readiness."""
    if probabilities.max() >= sure:
        return labels[int(probabilities.argmax())]
    return VISUAL_TASK if chance_of_a_task(labels, probabilities) >= sure else UNKNOWN_TASK
