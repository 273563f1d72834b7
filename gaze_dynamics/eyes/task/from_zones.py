"""What zones alone tell of a task: whether something in the cabin holds the eyes."""

from collections import deque

from gaze_dynamics.core.records import Glance, Zone
from gaze_dynamics.core.records.eyes import NO_TASK, UNKNOWN_TASK, VISUAL_TASK
from gaze_dynamics.core.records.gaze import ROAD_ZONES
from gaze_dynamics.core.stamps import nanoseconds
from gaze_dynamics.core.timing import SLOWEST
from gaze_dynamics.dynamics.windower.descriptors import ZoneTime
from gaze_dynamics.eyes.task.parameters import TaskParameters

_INSIDE = frozenset({Zone.CENTER_STACK, Zone.LAP, Zone.OTHER})
_UNSEEN = frozenset({Zone.UNKNOWN, Zone.EYES_CLOSED})
_FLICKER = nanoseconds(0.25)
_LONGEST_UNSEEN = nanoseconds(1.0)


class ZoneTask:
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
        """Take the next sample's time. True if it shows that a visual task has been put down."""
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
        # Half as much keeps a task going, so that it does not flicker at the limit.
        self._engaged = inside >= self._share * self._window / (2 if self._engaged else 1)
        if self._engaged:
            return VISUAL_TASK
        enough = seen >= max(self._control_glance, unseen) and self._unseen <= _LONGEST_UNSEEN
        return NO_TASK if enough and inside < self._share * seen else UNKNOWN_TASK
