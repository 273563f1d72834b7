"""A secondary task counts against readiness while it lasts, and until the driver is back."""

from gaze_dynamics.core.records import SecondaryTask, TaskBasis
from gaze_dynamics.core.records.eyes import NO_TASK, UNKNOWN_TASK
from gaze_dynamics.core.stamps import nanoseconds
from gaze_dynamics.state import reasons
from gaze_dynamics.state.distraction import LongGlance
from gaze_dynamics.state.parameters import StateParameters
from gaze_dynamics.state.sensing import Sample


class TaskHold:
    """Only time on the road ends the hold; `none` can only shorten what a task has started.

    A task that goes on with the eyes ahead is in front of the road. Zones cannot see that one end,
    so its time counts from the last report, and is long unless eye movements still vouch for it.
    """

    def __init__(self, parameters: StateParameters) -> None:
        self._parameters = parameters
        self._timeout = nanoseconds(parameters.context_timeout_s)
        self._unwatched = nanoseconds(parameters.after_unwatched_task_s)
        self._reported_until = self._vouched_until = self._on_road = self._needed = 0
        self._ahead = False
        self.findings: tuple[str, ...] = ()
        self.absorbed = False  # the eye movements show the task at this moment

    def hear(self, task: SecondaryTask, now: int) -> None:
        parameters = self._parameters
        if task.task in (NO_TASK, UNKNOWN_TASK, ""):
            self._reported_until, self.absorbed = now, False
            self._vouched_until = now + self._timeout * bool(task.labels)
            return
        self._reported_until, self._vouched_until = now + self._timeout, now
        self.absorbed = task.basis is TaskBasis.EYE_MOVEMENTS
        self.findings = reasons.SECONDARY_TASK, reasons.TASK + task.task
        longer = nanoseconds(max(parameters.after_task_s, parameters.after_unchecked_task_s))
        self._ahead = self.absorbed and (self._ahead or self._on_road > longer)
        if self._ahead:
            self._on_road = 0
        checked = task.since_control_glance <= parameters.control_glance_lately_s
        self._needed = nanoseconds(parameters.after_task_s) if checked else longer
        if not checked:
            self.findings += (reasons.NO_CONTROL_GLANCE,)

    def advance(self, sample: Sample, elapsed: int, glance: LongGlance, now: int) -> None:
        if sample.road:
            self._on_road += elapsed
        elif not glance.excused and not self._ahead:
            self._on_road = 0
        if self.findings and now >= self._reported_until:
            self.absorbed = False
            blind = self._ahead and now >= self._vouched_until
            if self._on_road >= max(self._needed, self._unwatched * blind):
                self.findings, self._ahead = (), False
