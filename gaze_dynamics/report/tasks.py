"""The secondary task over time."""

from collections import Counter
from typing import Any

from gaze_dynamics.core.records import SecondaryTask, TaskBasis
from gaze_dynamics.core.records.eyes import NO_TASK, UNKNOWN_TASK, VISUAL_TASK
from gaze_dynamics.report.shares import shares_of
from gaze_dynamics.report.states import Track

MAX_LABELS = 32  # any further one is drawn as what it is at least, a visual task


class TaskTally:
    def __init__(self) -> None:
        self.track = Track(NO_TASK, UNKNOWN_TASK, VISUAL_TASK)
        self._bases: Counter[TaskBasis] = Counter()
        self._basis, self._position = TaskBasis.UNKNOWN, 0

    def add(self, record: SecondaryTask, position: int) -> None:
        track = self.track
        if record.task not in track.labels and len(track.labels) < MAX_LABELS:
            track.labels += (record.task,)
        track.add(position, record.task if record.task in track.labels else VISUAL_TASK)
        self._bases[self._basis] += max(position - self._position, 0)
        self._basis, self._position = record.basis, max(position, self._position)

    def summary(self) -> dict[str, Any]:
        held = self.track.held
        if not (total := held.total()):
            return {}
        return {
            "shares": {label: round(held[label] / total, 4) for label in self.track.labels},
            "basis_shares": shares_of(self._bases, TaskBasis),
        }
