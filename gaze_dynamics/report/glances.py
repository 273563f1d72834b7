"""The glance measures of a recording, and of each secondary task that was detected in it."""

from dataclasses import dataclass, field
from typing import Any

from gaze_dynamics.core.records import Glance, SecondaryTask, Zone
from gaze_dynamics.core.records.eyes import NO_TASK, UNKNOWN_TASK
from gaze_dynamics.core.stamps import JUMP, SECOND, TICK, nanoseconds, seconds
from gaze_dynamics.dynamics.glance_measures import GlanceMeasures
from gaze_dynamics.report.timeline import LONGEST_EVENT

MAX_LISTED_TASKS = 200
_ROUNDING = SECOND // 100  # a glance's duration may have passed through 32 bits


@dataclass
class TaskGlances:
    label: str
    start: int
    end: int
    measures: GlanceMeasures = field(default_factory=GlanceMeasures)

    def add(self, zone: Zone, start: int, end: int) -> None:
        """Take the part of a glance that lies inside the task."""
        if (inside := min(end, self.end) - max(start, self.start)) > 0:
            self.measures.add(zone, inside)

    def summary(self) -> dict[str, Any]:
        if (uncovered := self.end - self.start - self.measures.length) > 0:
            self.measures.add(Zone.UNKNOWN, uncovered)
        measures = self.measures.summary()
        kept = ("duration_s", "unknown_share", "off_road", "off_road_or_unknown", "nhtsa")
        span = {"task": self.label, "start": seconds(self.start), "end": seconds(self.end)}
        return span | {name: measures[name] for name in kept}


class GlanceTally:
    def __init__(self) -> None:
        self._whole = GlanceMeasures()
        self._end: int | None = None
        self._tasks: list[TaskGlances] = []
        self._waiting: list[TaskGlances] = []  # for glances, which come only once they are over
        self._task: TaskGlances | None = None
        self._task_count = 0

    def add_glance(self, glance: Glance) -> None:
        duration = nanoseconds(glance.duration)
        start = glance.stamp - duration
        if self._end is not None and abs(start - self._end) > _ROUNDING:
            self._whole.interrupt()
        self._end = glance.stamp
        if glance.zone == Zone.UNKNOWN and duration > LONGEST_EVENT:
            self._whole.interrupt()  # the time between two recordings
        else:
            self._whole.add(glance.zone, duration)
        if self._task:  # its next record may be up to a tick behind
            self._task.end = max(self._task.end, min(glance.stamp, self._task.end + TICK))
        for task in self._waiting:
            task.add(glance.zone, start, glance.stamp)
        self._waiting = [t for t in self._waiting if t is self._task or t.end > glance.stamp]

    def add_task(self, record: SecondaryTask) -> None:
        """A task lasts for as long as any is named, and keeps its first name."""
        task = self._task
        if task:
            task.end = max(task.end, record.stamp)
        if record.task in (NO_TASK, UNKNOWN_TASK):
            self._task = None
        elif task is None or record.stamp < task.end - JUMP:
            self._task = TaskGlances(record.task, record.stamp, record.stamp)
            self._task_count += 1
            if len(self._tasks) < MAX_LISTED_TASKS:
                self._tasks.append(self._task)
                self._waiting.append(self._task)

    def summary(self) -> dict[str, Any]:
        if not (whole := self._whole.summary()):
            return {}
        tasks = [task.summary() for task in self._tasks if task.end > task.start]
        return whole | {"task_count": self._task_count, "tasks": tasks}
