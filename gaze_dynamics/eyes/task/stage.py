"""The stage that names the secondary task, from eye movements and zones together."""

from collections import deque
from collections.abc import Sequence
from math import nan
from typing import TYPE_CHECKING

from gaze_dynamics.core.angles import Angles
from gaze_dynamics.core.records import (
    EyeEvent,
    GazeZone,
    Glance,
    Record,
    SecondaryTask,
    TaskBasis,
    Zone,
)
from gaze_dynamics.core.records.eyes import HAND_TASK, NO_TASK, UNKNOWN_TASK, VISUAL_TASK
from gaze_dynamics.core.records.gaze import ROAD_ZONES
from gaze_dynamics.core.stage import Stage
from gaze_dynamics.core.stamps import (
    JUMP,
    SECOND,
    TICK,
    Order,
    StampOrder,
    TickGrid,
    nanoseconds,
    seconds,
)
from gaze_dynamics.core.timing import SLOWEST
from gaze_dynamics.dynamics.windower.descriptors import ZoneTime
from gaze_dynamics.eyes.task.from_movements import WATCHING, Estimate, MovementTask
from gaze_dynamics.eyes.task.hand import HandTask
from gaze_dynamics.eyes.task.parameters import TaskParameters

if TYPE_CHECKING:
    from gaze_dynamics.eyes.task.model import TaskModel


_INSIDE = frozenset({Zone.CENTER_STACK, Zone.LAP, Zone.OTHER})
_UNSEEN = frozenset({Zone.UNKNOWN, Zone.EYES_CLOSED})
_FLICKER = nanoseconds(0.25)  # debounce: a shorter look inside does not interrupt a look outside
_LONGEST_UNSEEN = nanoseconds(1.0)

_IN_FLIGHT = SECOND // 2  # an event that ended this long ago is assumed to have arrived
_OTHER_CLOCK = 2 * SECOND


class ZoneTask:
    """Detects a visual task from zones alone, by the share of time spent looking inside."""

    def __init__(self, parameters: TaskParameters) -> None:
        self._window = nanoseconds(parameters.zone_window_s)
        self._share = parameters.visual_share
        self._control_glance = nanoseconds(parameters.control_glance_s)
        self._control_window = nanoseconds(parameters.control_window_s)
        self._time = ZoneTime(self._window)
        self._engaged = False
        self._outside = self._inside = self._unseen = 0  # each without a break
        self._left_task: int | None = None
        self.control_glances: deque[tuple[int, int]] = deque()

    def add(self, zone: Zone, elapsed: int) -> bool:
        """Take a sample and its duration in ns. Return True if it ends a visual task."""
        if elapsed > SLOWEST:
            zone = Zone.UNKNOWN
        self._time.add(zone, elapsed)
        if zone in _UNSEEN:
            self._unseen += elapsed
            return False
        self._unseen = 0
        if zone in _INSIDE:
            self._inside += elapsed
            if self._inside >= _FLICKER:
                self._outside = 0
            return False
        self._inside = 0
        self._outside += elapsed
        if not self._engaged or self._outside <= self._control_glance:
            return False
        self._engaged = False
        self._time = ZoneTime(self._window)
        self._time.add(zone, self._outside)
        self.control_glances.clear()
        return True

    def add_glance(self, glance: Glance) -> None:
        glances, left = self.control_glances, self._left_task
        if glance.zone in _INSIDE:
            self._left_task = glance.stamp
        elif glance.zone in ROAD_ZONES and left is not None:
            if 0 < glance.stamp - left <= self._control_glance:
                glances.append((left, glance.stamp))
            self._left_task = None
        while glances and glance.stamp - glances[0][1] > self._control_window:
            glances.popleft()

    def task(self) -> str:
        totals = self._time.totals()
        inside = sum(totals[zone] for zone in _INSIDE)
        unseen = sum(totals[zone] for zone in _UNSEEN)
        seen = sum(totals) - unseen
        # Hysteresis: half the share keeps a task going, so that it does not flicker at the limit.
        self._engaged = inside >= self._share * self._window / (2 if self._engaged else 1)
        if self._engaged:
            return VISUAL_TASK
        enough = seen >= max(self._control_glance, unseen) and self._unseen <= _LONGEST_UNSEEN
        return NO_TASK if enough and inside < self._share * seen else UNKNOWN_TASK


class TaskClassifier(Stage):
    """Gives a SecondaryTask ten times a second while zones arrive, and otherwise once a second.

    The zones' stamps drive its clock, or events and ticks do when there are no zones. `model` may
    be None if no eye events can come.
    """

    def __init__(
        self, parameters: TaskParameters, model: "TaskModel | None", way: Angles | None
    ) -> None:
        self._parameters = parameters
        self._control_window = nanoseconds(parameters.control_window_s)
        self._movements = MovementTask(parameters, model, way)
        self._off_clock = 0
        self._restart()

    def _restart(self) -> None:
        self._movements.forget()
        self._zones = ZoneTask(self._parameters)
        self._hand = HandTask(self._parameters.hand_task_s)
        self._zone_order = StampOrder()
        self._zones_flow = False
        self._overruling = False  # a task goes on although the zones show the road
        self._sent: int | None = None

    def step(self, record: Record) -> Sequence[Record]:
        if isinstance(record, GazeZone):
            return self._take_zone(record)
        if isinstance(record, EyeEvent):
            return self._take_event(record)
        if isinstance(record, Glance):
            self._zones.add_glance(record)
        return ()

    def tick(self, now: int) -> Sequence[Record]:
        newest = self._zone_order.newest
        if self._zones_flow and newest is not None and now - newest <= SLOWEST:
            return ()
        if self._zones_flow:
            self._zones_flow = False
            self._zones.add(Zone.UNKNOWN, nanoseconds(self._parameters.zone_window_s))
        return self._whole_seconds(now - _IN_FLIGHT)

    def status(self) -> dict[str, object]:
        return {"events_on_another_clock": self._off_clock}

    def problems(self) -> Sequence[str]:
        if not self._off_clock:
            return ()
        return [f"eye events on another clock than the zones were not used: {self._off_clock}"]

    def _take_zone(self, zone: GazeZone) -> Sequence[Record]:
        stamp, previous = zone.stamp, self._zone_order.newest
        if (not stamp and previous is not None) or self._zone_order.check(stamp) is Order.LATE:
            return ()
        if self._went_back(stamp):
            self._restart()
            self._zone_order.check(stamp)
        elif previous is not None:
            self._hand.add(zone.hand, min(stamp - previous, SLOWEST))
            if self._zones.add(zone.zone, stamp - previous):
                self._movements.forget()  # otherwise old events would keep the task going
        self._zones_flow = True
        if self._sent is not None and stamp // TICK <= self._sent // TICK:
            return ()
        return [self._answer(stamp)]

    def _take_event(self, event: EyeEvent) -> Sequence[Record]:
        answers: list[Record] = []
        if not self._zones_flow:
            if self._went_back(event.stamp):
                self._restart()
            if self._sent is None:
                answers.append(self._answer(min(event.start, event.stamp)))
            answers += self._whole_seconds(event.stamp - 1)
        elif abs(event.stamp - (self._zone_order.newest or 0)) > _OTHER_CLOCK:
            self._off_clock += 1
            return ()
        self._movements.add(event)
        return answers

    def _went_back(self, stamp: int) -> bool:
        return self._sent is not None and stamp < self._sent - JUMP

    def _whole_seconds(self, until: int) -> list[Record]:
        if self._sent is None or self._went_back(until + _IN_FLIGHT):
            self._restart()
            self._sent = until
        first = (self._sent // SECOND + 1) * SECOND
        due = range(first, until + 1, SECOND)
        limit = TickGrid.LONGEST_GAP // SECOND
        return [self._answer(now) for now in (*due[:limit], *due[limit:][-1:])]

    def _answer(self, now: int) -> SecondaryTask:
        self._sent = now
        coarse = self._zones.task()
        # A cabin camera's gaze is what the zones were made of, so it cannot overrule them.
        mute = self._movements.from_cabin and coarse != VISUAL_TASK
        opinion = None if mute else self._opinion(now)
        self._overruling &= opinion is not None
        fine = opinion if opinion and self._prevails(opinion, coarse) else None
        task = fine.task if fine else coarse
        if task in (NO_TASK, UNKNOWN_TASK) and self._hand.engaged and self._zones_flow:
            return SecondaryTask(stamp=now, task=HAND_TASK, basis=TaskBasis.HANDS)
        glances: Sequence[tuple[int, int]] = ()
        if task not in (NO_TASK, UNKNOWN_TASK):
            seen = [g for g in self._zones.control_glances if now - g[1] <= self._control_window]
            glances = max(seen, fine.control_glances if fine else [], key=len)
        answer = SecondaryTask(
            stamp=now,
            task=task,
            basis=TaskBasis.UNKNOWN if task == UNKNOWN_TASK else TaskBasis.ZONES,
            control_glances=len(glances),
            since_control_glance=seconds(max(now - glances[-1][1], 0)) if glances else nan,
        )
        if fine:
            answer.basis = TaskBasis.EYE_MOVEMENTS
        if opinion:
            answer.labels, answer.probabilities = self._movements.labels, opinion.probabilities
        return answer

    def _opinion(self, now: int) -> Estimate | None:
        """Return the estimate from eye movements, or None if the model is unsure.

        An unsure answer is withheld, because the driver state would read it as evidence that a task
        has ended.
        """
        estimate = self._movements.estimate(now)
        if estimate is None or estimate.task != UNKNOWN_TASK:
            return estimate
        goes_on = self._overruling and estimate.chance > 0.5
        return estimate._replace(task=VISUAL_TASK) if goes_on else None

    def _prevails(self, fine: Estimate, coarse: str) -> bool:
        """Whether the estimate from eye movements overrides the one from zones."""
        if fine.task == NO_TASK:
            self._overruling = False
            return coarse != VISUAL_TASK
        if coarse != NO_TASK:
            return True
        # A calm look at the road resembles watching a film, so `watching` needs control glances.
        if fine.task == WATCHING:
            return bool(fine.control_glances)
        self._overruling |= fine.chance >= self._parameters.contrary_probability
        return self._overruling or bool(fine.control_glances)
