"""A trained task model: from a window of eye events to the probability of each label."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from gaze_dynamics.core.records import EyeEvent
from gaze_dynamics.core.records.base import Floats
from gaze_dynamics.core.stamps import seconds
from gaze_dynamics.eyes.task.statistics import event_statistics
from gaze_dynamics.eyes.task.svm import Svm


@dataclass(frozen=True, eq=False)
class TaskModel:
    labels: tuple[str, ...]  # `none` is the class without a visual task
    classifier: Svm
    shortest_window_s: float
    window_s: float  # the longest that it uses
    card: Mapping[str, Any] = field(default_factory=dict)

    def probabilities(self, events: Sequence[EyeEvent]) -> Floats | None:
        """Of each label, or None where these events cannot support one."""
        if not events or seconds(events[-1].stamp - events[0].start) < self.shortest_window_s:
            return None
        return self.classifier.probabilities(event_statistics(events))
