"""A secondary task counts against readiness while it lasts, and until the driver is back."""

from gaze_dynamics.core.records import SecondaryTask, TaskBasis
from gaze_dynamics.core.records.eyes import NO_TASK, UNKNOWN_TASK
from gaze_dynamics.core.stamps import nanoseconds
from gaze_dynamics.state import reasons
from gaze_dynamics.state.long_glance import LongGlance
from gaze_dynamics.state.parameters import StateParameters
from gaze_dynamics.state.sample import Sample


class TaskHold:
    """Only time on the road ends the hold. `none` counts for no more than `unknown` does."""

    def __init__(self, parameters: StateParameters) -> None:
        self._parameters = parameters
        self._timeout = nanoseconds(parameters.context_timeout_s)
        self._reported_until = self._on_road = self._needed = 0
        self.findings: tuple[str, ...] = ()
        self.absorbed = False  # the eye movements show the task at this moment

    def hear(self, task: SecondaryTask, now: int) -> None:
        parameters = self._parameters
        if task.task in (NO_TASK, UNKNOWN_TASK, ""):
            self._reported_until, self.absorbed = now, False
            return
        self._reported_until = now + self._timeout
        self.absorbed = task.basis is TaskBasis.EYE_MOVEMENTS
        self.findings = reasons.SECONDARY_TASK, reasons.TASK + task.task
        self._needed = nanoseconds(parameters.after_task_s)
        self._on_road = min(self._on_road, self._needed)  # the page may be in front of the road
        if not task.since_control_glance <= parameters.control_glance_lately_s:
            self.findings += (reasons.NO_CONTROL_GLANCE,)
            self._needed = max(self._needed, nanoseconds(parameters.after_unchecked_task_s))

    def advance(self, sample: Sample, elapsed: int, glance: LongGlance, now: int) -> None:
        if sample.road:
            self._on_road += elapsed
        elif not glance.excused:
            self._on_road = 0
        if self.findings and now >= self._reported_until:
            self.absorbed = False
            if self._on_road >= self._needed:
                self.findings = ()
