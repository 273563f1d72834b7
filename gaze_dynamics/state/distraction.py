"""The distraction rules, in the order in which `History.advance` runs them.

The figures are the defaults of `StateParameters`. Times in the code are in nanoseconds. A "check"
is a look away that is part of driving: at a mirror, over a shoulder, at the speedometer or through
a side windshield.

1. `LongGlance` (`long_distraction`): one look away from the road lasts 3 s. A look that consists
   only of short checks is allowed 4 s.
2. `TimeSharing` (`short_distraction`): looks away add up to 10 s within 30 s. Watching the road for
   2 s resets the sum.
3. `AttentionBuffer` (`attention_buffer_empty`): a 2 s buffer, which drains during looks away and
   refills on the road, runs out.
4. `LapLooks` (`looking_at_lap`, `repeated_lap_looks`): a look at the lap lasts 0.5 s, or there are
   three such looks within 30 s.
5. `TaskHold` (`secondary_task`): a secondary task is reported, or the driver has not yet watched
   the road for long enough after one.

Rules 2 to 5 read the look that rule 1 times. Whether a finding raises an alert is decided in
alerts.py. See docs/driver_state.md.
"""

from gaze_dynamics.core.records import ControlMode, SecondaryTask, TaskBasis, VehicleState, Zone
from gaze_dynamics.core.records.eyes import NO_TASK, UNKNOWN_TASK
from gaze_dynamics.core.stamps import nanoseconds
from gaze_dynamics.core.timing import fresh
from gaze_dynamics.state import reasons
from gaze_dynamics.state.parameters import KMH, StateParameters
from gaze_dynamics.state.sensing import SIDE_WINDSHIELDS, Sample
from gaze_dynamics.state.timers import DebouncedTimer, WindowSum

# Tolerance for rounded stamps. Without it, a sum could fall just short of its limit and trigger
# only at the next glance.
_ROUNDING = nanoseconds(0.01)


class LongGlance:
    """Times the current look away from the road, for Euro NCAP's long distraction.

    The timer is debounced, so misclassified frames, blinks and brief losses of tracking do not
    reset it. A look is `excused` while it consists of short checks. Once it is no longer excused,
    its whole duration is compared with the limit.
    """

    def __init__(self, parameters: StateParameters) -> None:
        self._timer = DebouncedTimer()
        self._lost = 0
        self.dwell: dict[Zone, int] = {}  # time in each zone during this look
        self.duration = 0
        self.growth = 0  # how much `duration` grew in the last step
        self.excused = True
        self.away = False  # the look has outlasted the debounce time, `flicker_s`
        self.too_long = False
        self.on_road = 0  # time seen on the road since the last look away, closure or loss
        # Like `on_road`, but shut eyes and flicker off the road are subtracted, so that brief
        # glimpses of the road do not add up.
        self.steady = 0
        self.tune(parameters)

    def tune(self, parameters: StateParameters) -> None:
        self._flicker = nanoseconds(parameters.flicker_s)
        self._bridge = nanoseconds(parameters.bridge_s)
        self._limit = nanoseconds(parameters.long_glance_s)
        self._longest_check = nanoseconds(parameters.check_s)
        self._chain = nanoseconds(parameters.check_chain_s)
        self._timer.flicker = self._flicker
        enough = max(parameters.alert_hold_s, parameters.time_sharing_reset_s)
        self._most_steady = nanoseconds(enough + parameters.bridge_s)

    def advance(self, sample: Sample, elapsed: int, long_closure: bool) -> None:
        self.growth = 0
        self._lost = self._lost + elapsed if sample.loss else 0
        if sample.road:
            self.on_road += elapsed
            if self.duration and self._timer.contradict(elapsed):
                self._end()
        elif sample.off_road or sample.turned:
            self._dwell_in(sample, elapsed)
            self._extend(elapsed)
        elif self.away:
            # If the face is lost during a look away, the driver has not returned to the road, so
            # the timer keeps running. If the input stops, it does so only for a look that is not
            # excused. Otherwise it runs for `bridge_s` and then pauses.
            vanished = sample.loss == reasons.NO_FACE or (sample.gone and not self.excused)
            if vanished or self._lost <= self._bridge:
                self._extend(elapsed)
        elif long_closure or self._lost > self._bridge:
            self.on_road = 0
        change = elapsed * (sample.road - sample.shut - 2 * sample.off_road)
        self.steady = max(min(self.steady + change, self.on_road, self._most_steady), 0)

    def _dwell_in(self, sample: Sample, elapsed: int) -> None:
        dwell = self.dwell[sample.zone] = self.dwell.get(sample.zone, 0) + elapsed
        longest = self._longest_check if sample.check else self._flicker
        if dwell >= longest and sample.zone not in SIDE_WINDSHIELDS:
            self.excused = False

    def _extend(self, elapsed: int) -> None:
        self.growth = self._timer.extend(elapsed)
        self.duration = self._timer.duration
        if self.duration >= self._flicker:
            self.away, self.on_road = True, 0
            self.excused = self.excused and self.duration < self._chain
            self.too_long = not self.excused and self.duration >= self._limit

    def _end(self) -> None:
        self.dwell.clear()
        self.duration = 0
        self.excused, self.away, self.too_long = True, False, False


class TimeSharing:
    """Sums the looks away in a sliding window, for Euro NCAP's short distraction.

    The protocol calls this visual attention time sharing. `too_much` sets the state, and
    `too_much_at_speed` allows the alert. The latter leaves out checks that were made while driving
    slowly, as at a junction.
    """

    def __init__(self, parameters: StateParameters) -> None:
        # Time that `check_weight` has taken off the current look. It is added back if the look
        # stops being excused.
        self._discounted = 0
        self.sum = WindowSum()
        self._slow_checks = WindowSum()
        self._slow: VehicleState | None = None
        self.too_much = self.too_much_at_speed = False
        self.tune(parameters)

    def tune(self, parameters: StateParameters) -> None:
        self._limit = nanoseconds(parameters.time_sharing_s) - _ROUNDING
        self._reset = nanoseconds(parameters.time_sharing_reset_s)
        self._check_discount = 1 - parameters.check_weight
        self.sum.window = nanoseconds(parameters.time_sharing_window_s)
        self._slow_checks.window = nanoseconds(parameters.time_sharing_window_s)
        self._slow_below = parameters.alert_speed_kmh / KMH
        self._timeout = nanoseconds(parameters.context_timeout_s)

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


class AttentionBuffer:
    """The AttenD buffer, which drains during looks away and refills on the road.

    It stays unchanged during a blink on the road, and during a loss of tracking unless the
    look-away timer keeps running. After Kircher and Ahlström, "Issues related to the driver
    distraction detection algorithm AttenD" (2009).
    """

    def __init__(self, parameters: StateParameters) -> None:
        self.level = nanoseconds(parameters.buffer_s)
        self._in_check = False
        self.empty = False  # with hysteresis: it stays set until the buffer is half full again
        self.tune(parameters)

    def tune(self, parameters: StateParameters) -> None:
        self._size = nanoseconds(parameters.buffer_s)
        self._latency = nanoseconds(parameters.buffer_latency_s)
        self._grace = nanoseconds(parameters.buffer_grace_s)
        self.level = min(self.level, self._size)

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


class LapLooks:
    """Counts looks at the lap, where a phone usually is.

    Unlike time sharing, the count is not reset by watching the road, as a driver does between two
    text messages.
    """

    def __init__(self, parameters: StateParameters) -> None:
        self._count = WindowSum()
        self._last = 0
        self.looking = False
        self.repeated = False
        self.tune(parameters)

    def tune(self, parameters: StateParameters) -> None:
        self._shortest = nanoseconds(parameters.lap_look_s)
        self._many = parameters.lap_looks
        self._hold = nanoseconds(parameters.lap_hold_s)
        self._count.window = nanoseconds(parameters.time_sharing_window_s)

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


class TaskHold:
    """Keeps the driver not ready during a secondary task, and for a while after it.

    The hold ends once the task is no longer reported and the driver has watched the road for long
    enough. A report of `none` ends the task at once, but that time on the road is still needed.

    If eye movements show a task while the zone stays `front`, the task is in the line of sight to
    the road, and the zones cannot show when it ends. The time on the road is then counted from the
    last report of the task. It must reach the longer `after_unwatched_task_s`, unless the task
    classifier is still running and reports no task.
    """

    def __init__(self, parameters: StateParameters) -> None:
        self._reported_until = self._watched_until = self._on_road = self._needed = 0
        self._ahead = False  # the task is in the line of sight to the road
        self.findings: tuple[str, ...] = ()
        self.absorbed = False  # the eye movements or a hand show the task at this moment
        self.tune(parameters)

    def tune(self, parameters: StateParameters) -> None:
        self._parameters = parameters
        self._timeout = nanoseconds(parameters.context_timeout_s)
        self._unwatched = nanoseconds(parameters.after_unwatched_task_s)

    def hear(self, task: SecondaryTask, now: int) -> None:
        parameters = self._parameters
        if task.task in (NO_TASK, UNKNOWN_TASK, ""):
            self._reported_until, self.absorbed = now, False
            self._watched_until = now + self._timeout * bool(task.labels)
            return
        self._reported_until, self._watched_until = now + self._timeout, now
        if task.basis is TaskBasis.HANDS:
            # The eyes can stay on the road throughout, so this task adds no time on the road.
            self._needed = self._needed if self.findings else 0
            self.findings, self.absorbed = (reasons.SECONDARY_TASK, reasons.HAND_TASK), True
            return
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
            blind = self._ahead and now >= self._watched_until
            if self._on_road >= max(self._needed, self._unwatched * blind):
                self.findings, self._ahead = (), False
