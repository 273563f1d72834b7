"""The secondary task over time."""

from collections import Counter
from typing import Any

from gaze_dynamics.core.records import SecondaryTask, TaskBasis
from gaze_dynamics.core.records.eyes import NO_TASK, UNKNOWN_TASK, VISUAL_TASK
from gaze_dynamics.report.shares import shares_of
from gaze_dynamics.report.states import Track
from gaze_dynamics.report.timeline import Timeline

MAX_LABELS = 32  # any further one is drawn as what it is at least, a visual task


class TaskTally:
    def __init__(self, timeline: Timeline) -> None:
        self._timeline = timeline
        self.track = Track(NO_TASK, UNKNOWN_TASK, VISUAL_TASK)
        self._bases: Counter[TaskBasis] = Counter()
        self._basis, self._position = TaskBasis.UNKNOWN, 0

    def add(self, record: SecondaryTask) -> None:
        track, position = self.track, self._timeline.follow(record.stamp, self._position)
        if record.task not in track.labels and len(track.labels) < MAX_LABELS:
            track.labels += (record.task,)
        track.add(position, record.task if record.task in track.labels else VISUAL_TASK)
        self._bases[self._basis] += position - self._position
        self._basis, self._position = record.basis, position

    def summary(self) -> dict[str, Any]:
        held = self.track.held
        if not (total := held.total()):
            return {}
        return {
            "shares": {label: round(held[label] / total, 4) for label in self.track.labels},
            "basis_shares": shares_of(self._bases, TaskBasis),
        }
