"""Estimates the task from eye movements: the model's answer, corrected by control glances."""

from collections import deque
from collections.abc import Iterable, Sequence
from itertools import dropwhile
from typing import TYPE_CHECKING, NamedTuple

from gaze_dynamics.core.angles import Angles
from gaze_dynamics.core.records import EyeEvent, GazeSource, Movement
from gaze_dynamics.core.records.base import Floats
from gaze_dynamics.core.records.eyes import NO_TASK, UNKNOWN_TASK, VISUAL_TASK
from gaze_dynamics.core.stamps import SECOND, nanoseconds
from gaze_dynamics.eyes.task.control_glances import find_control_glances
from gaze_dynamics.eyes.task.parameters import TaskParameters

if TYPE_CHECKING:
    from gaze_dynamics.eyes.task.model import TaskModel


WATCHING = "watching"
MAX_EVENTS = 20_000  # held at once; eyes make about ten a second


def chance_of_a_task(labels: Sequence[str], probabilities: Floats) -> float:
    """Return the probability that the driver has a task of any kind."""
    return 1 - float(probabilities[labels.index(NO_TASK)]) if NO_TASK in labels else 1.0


def name_task(labels: Sequence[str], probabilities: Floats, sure: float) -> str:
    """Return the most specific label whose probability reaches `sure`.

    If some task is likely but its kind is unclear, this is `visual_task`. It is not `unknown`,
    because that would not count against take-over readiness.
    """
    if probabilities.max() >= sure:
        return labels[int(probabilities.argmax())]
    return VISUAL_TASK if chance_of_a_task(labels, probabilities) >= sure else UNKNOWN_TASK


class Estimate(NamedTuple):
    task: str
    chance: float  # of any task, by the model
    probabilities: Floats
    control_glances: list[tuple[int, int]]


class MovementTask:
    """Keeps a window of eye events, and classifies it with the task model."""

    def __init__(
        self, parameters: TaskParameters, model: "TaskModel | None", way: Angles | None
    ) -> None:
        self._parameters = parameters
        self._model = model
        self._way = way
        self._window = nanoseconds(model.window_s if model else 0)
        self._control_window = nanoseconds(parameters.control_window_s)
        self._timeout = nanoseconds(parameters.timeout_s)
        self._events: deque[EyeEvent] = deque(maxlen=MAX_EVENTS)
        self._saccades: deque[EyeEvent] = deque(maxlen=MAX_EVENTS)
        self._estimate: Estimate | None = None
        self._second: int | None = None
        self.labels = model.labels if model else ()
        if model:
            model.warm_up()

    @property
    def from_cabin(self) -> bool:
        return bool(self._events) and self._events[-1].source is GazeSource.CABIN

    def add(self, event: EyeEvent) -> None:
        events = self._events
        if events and event.stamp <= events[-1].stamp:
            return
        if events and (event.source, event.unit) != (events[-1].source, events[-1].unit):
            self.forget()
        events.append(event)
        while event.stamp - events[0].stamp > self._window:
            events.popleft()
        if event.event is Movement.SACCADE:
            self._saccades.append(event)
        while self._saccades and event.stamp - self._saccades[0].stamp > self._control_window:
            self._saccades.popleft()

    def forget(self) -> None:
        self._events.clear()
        self._saccades.clear()
        self._second = None

    def estimate(self, now: int) -> Estimate | None:
        """Return the estimate, which is renewed once a second, or None without usable events."""
        if now // SECOND != self._second:
            self._second, self._estimate = now // SECOND, self._classify(now)
        return self._estimate

    def _classify(self, now: int) -> Estimate | None:
        if not (self._model and self._events) or now - self._events[-1].stamp > self._timeout:
            return None
        probabilities = self._model.probabilities(_after(now - self._window, self._events))
        if probabilities is None:
            return None
        parameters = self._parameters
        task = name_task(self.labels, probabilities, parameters.sure_probability)
        saccades = _after(now - self._control_window, self._saccades)
        glances = find_control_glances(saccades, self._way, parameters).glances
        still_checking = glances and now - glances[-1][1] <= self._window
        no_task_seen = task in (NO_TASK, UNKNOWN_TASK)
        if no_task_seen and still_checking and parameters.correct_by_control_glances:
            task = WATCHING
        return Estimate(task, chance_of_a_task(self.labels, probabilities), probabilities, glances)


def _after(moment: int, events: Iterable[EyeEvent]) -> list[EyeEvent]:
    return list(dropwhile(lambda event: event.stamp <= moment, events))
