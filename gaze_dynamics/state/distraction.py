"""Long distraction: one look away from the road. After Euro NCAP."""

from gaze_dynamics.core.records import ControlMode, SecondaryTask, TaskBasis, VehicleState, Zone
from gaze_dynamics.core.records.eyes import NO_TASK, UNKNOWN_TASK
from gaze_dynamics.core.stamps import nanoseconds
from gaze_dynamics.core.timing import fresh
from gaze_dynamics.state import reasons
from gaze_dynamics.state.parameters import KMH, StateParameters
from gaze_dynamics.state.sensing import NO_FACE, SIDE_WINDSHIELDS, Sample
from gaze_dynamics.state.timers import Spell, WindowSum

# Rounded stamps must not leave a sum just short, to wait for the next glance.
_ROUNDING = nanoseconds(0.01)


class LongGlance:
    """Times the present look away, through flicker, blinks and losses of tracking.

    The look is excused for as long as it is made of short checks. Once it is not, all of it counts.
    """

    def __init__(self, parameters: StateParameters) -> None:
        self._flicker = nanoseconds(parameters.flicker_s)
        self._bridge = nanoseconds(parameters.bridge_s)
        self._limit = nanoseconds(parameters.long_glance_s)
        self._stare = nanoseconds(parameters.check_s)
        self._chain = nanoseconds(parameters.check_chain_s)
        self._spell = Spell(self._flicker)
        enough = max(parameters.alert_hold_s, parameters.time_sharing_reset_s)
        self._most_steady = nanoseconds(enough + parameters.bridge_s)
        self._lost = 0
        self.dwell: dict[Zone, int] = {}  # time in each zone during this look
        self.duration = 0
        self.growth = 0  # of `duration`, in the last step
        self.excused = True
        self.away = False  # for longer than a flicker
        self.too_long = False
        self.on_road = 0  # time seen on the road since the last look away, closure or loss
        self.steady = 0  # the same, worn down by flicker and blinks: mere snatches never add up

    def advance(self, sample: Sample, elapsed: int, long_closure: bool) -> None:
        self.growth = 0
        self._lost = self._lost + elapsed if sample.loss else 0
        if sample.road:
            self.on_road += elapsed
            if self.duration and self._spell.contradict(elapsed):
                self._end()
        elif sample.off_road:
            self._dwell_in(sample, elapsed)
            self._extend(elapsed)
        elif self.away:
            # A driver who vanishes while looking away has not come back to the road. After a
            # mere check, that takes a working camera to show.
            vanished = sample is NO_FACE or (sample.gone and not self.excused)
            if vanished or self._lost <= self._bridge:
                self._extend(elapsed)
        elif long_closure or self._lost > self._bridge:
            self.on_road = 0
        change = elapsed * (sample.road - sample.shut - 2 * sample.off_road)
        self.steady = max(min(self.steady + change, self.on_road, self._most_steady), 0)

    def _dwell_in(self, sample: Sample, elapsed: int) -> None:
        dwell = self.dwell[sample.zone] = self.dwell.get(sample.zone, 0) + elapsed
        longest = self._stare if sample.check else self._flicker
        if dwell >= longest and sample.zone not in SIDE_WINDSHIELDS:
            self.excused = False

    def _extend(self, elapsed: int) -> None:
        self.growth = self._spell.extend(elapsed)
        self.duration = self._spell.duration
        if self.duration >= self._flicker:
            self.away, self.on_road = True, 0
            self.excused = self.excused and self.duration < self._chain
            self.too_long = not self.excused and self.duration >= self._limit

    def _end(self) -> None:
        self.dwell.clear()
        self.duration = 0
        self.excused, self.away, self.too_long = True, False, False


# Short distraction: looks away that add up (visual attention time sharing). After Euro NCAP.


class TimeSharing:
    """Checks made while driving slowly, as at a junction, count toward the state but no alert."""

    def __init__(self, parameters: StateParameters) -> None:
        self._limit = nanoseconds(parameters.time_sharing_s) - _ROUNDING
        self._reset = nanoseconds(parameters.time_sharing_reset_s)
        self._check_discount = 1 - parameters.check_weight
        self._discounted = 0  # of this look, and owed if it turns out to be no check
        self.sum = WindowSum(nanoseconds(parameters.time_sharing_window_s))
        self._slow_checks = WindowSum(nanoseconds(parameters.time_sharing_window_s))
        self._slow_below = parameters.alert_speed_kmh / KMH
        self._timeout = nanoseconds(parameters.context_timeout_s)
        self._slow: VehicleState | None = None
        self.too_much = self.too_much_at_speed = False

    def hear(self, vehicle: VehicleState) -> None:
        driven = vehicle.control_mode != ControlMode.AUTOMATED
        self._slow = vehicle if driven and abs(vehicle.speed) < self._slow_below else None

    def advance(self, sample: Sample, glance: LongGlance, now: int) -> None:
        if amount := glance.growth:
            if amount == glance.duration:
                self._discounted = 0
            if not glance.excused:
                amount, self._discounted = amount + self._discounted, 0
            elif sample.check or not sample.off_road:
                discount = round(amount * self._check_discount)
                amount -= discount
                self._discounted += discount
            self.sum.add(now, amount)
            if glance.excused and fresh(self._slow, now, self._timeout):
                self._slow_checks.add(now, amount)
        if self.sum.total:
            if sample.road and glance.steady >= self._reset:
                self.sum.clear()
                self._slow_checks.clear()
            self.sum.expire(now)
            self._slow_checks.expire(now)
            self.too_much = self.sum.total >= self._limit
            self.too_much_at_speed = self.sum.total - self._slow_checks.total >= self._limit


# AttenD: Kircher and Ahlström, "Issues related to the driver distraction detection algorithm
# AttenD" (2009).


class AttentionBuffer:
    """Drains off the road and refills on it. A blink on the road or a long loss does neither."""

    def __init__(self, parameters: StateParameters) -> None:
        self._size = self.level = nanoseconds(parameters.buffer_s)
        self._latency = nanoseconds(parameters.buffer_latency_s)
        self._grace = nanoseconds(parameters.buffer_grace_s)
        self._in_check = False
        self.empty = False  # until it is half full again, so that the state does not chatter

    def advance(self, sample: Sample, elapsed: int, glance: LongGlance, long_closure: bool) -> None:
        if sample.road:
            if self.level < self._size and glance.on_road > self._latency:
                refill = min(elapsed, glance.on_road - self._latency)
                self.level = min(self.level + refill, self._size)
                self.empty = self.empty and 2 * self.level < self._size
        elif drain := glance.growth:
            if sample.off_road:
                self._in_check = sample.check
            if self._in_check:
                drain = min(drain, max(glance.duration - self._grace, 0))
            self.level = max(self.level - drain, 0)
            self.empty = self.empty or (glance.away and drain > 0 and not self.level)
        elif long_closure and sample.shut:
            self.level = max(self.level - elapsed, 0)


# Looks at the lap, where a phone usually is.


class LapLooks:
    """Unlike time sharing, the count survives a proper look at the road between two messages."""

    def __init__(self, parameters: StateParameters) -> None:
        self._shortest = nanoseconds(parameters.lap_look_s)
        self._many = parameters.lap_looks
        self._hold = nanoseconds(parameters.lap_hold_s)
        self._count = WindowSum(nanoseconds(parameters.time_sharing_window_s))
        self._last = 0
        self.looking = False
        self.repeated = False

    def advance(self, glance: LongGlance, now: int) -> None:
        was_looking = self.looking
        self.looking = glance.away and glance.dwell.get(Zone.LAP, 0) >= self._shortest
        if self.looking:
            self._last = now
            if not was_looking:
                self._count.expire(now)
                self._count.add(now, 1)
                self.repeated = self._count.total >= self._many
        elif self.repeated:
            self.repeated = now - self._last < self._hold


# A secondary task counts against readiness while it lasts, and until the driver is back.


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
