"""The stage that publishes `DriverState` and `TakeoverReadiness`, even when its inputs stop."""

from collections import deque
from collections.abc import Sequence
from math import inf, isnan, nan, radians
from typing import NamedTuple

from gaze_dynamics.core.parameters import DriveSide
from gaze_dynamics.core.records import (
    Action,
    Availability,
    Command,
    DriverState,
    Drowsiness,
    Face,
    FrontStatus,
    GazeSample,
    GazeZone,
    Readiness,
    Record,
    SecondaryTask,
    Surroundings,
    TakeoverReadiness,
    TakeoverRequest,
    TimeSource,
    VehicleState,
    Zone,
)
from gaze_dynamics.core.records.base import Stamp
from gaze_dynamics.core.records.body import HAND_AT_HEAD
from gaze_dynamics.core.stage import Stage
from gaze_dynamics.core.stamps import JUMP, Order, StampOrder, TickGrid, nanoseconds, seconds
from gaze_dynamics.eyes.events.parameters import EventParameters
from gaze_dynamics.state import reasons
from gaze_dynamics.state.alerts import LEVELS, Alerts
from gaze_dynamics.state.controls import Controls
from gaze_dynamics.state.history import History
from gaze_dynamics.state.other_inputs import Inputs
from gaze_dynamics.state.parameters import StateParameters
from gaze_dynamics.state.response import Takeover, Takeovers
from gaze_dynamics.state.sensing import (
    FROZEN,
    MISSING,
    NO_FACE,
    SIDE_WINDSHIELDS,
    Absence,
    Sample,
    sample_of,
)
from gaze_dynamics.state.takeover import Condition, TakeoverModel, TakeoverTime, takeover_times
from gaze_dynamics.state.verdict import Verdict, despite_hidden_eyes, judge

_NO_TIME = TakeoverTime(nan, nan, TimeSource.UNKNOWN)
_USUAL_SHUT_BELOW = EventParameters().shut_below
_NO_CAUSES: frozenset[str] = frozenset()
_NO_ZONE = GazeZone(stamp=0)
_Timed = TakeoverRequest | VehicleState


class Memory(NamedTuple):
    """What a restarted monitor inherits, so that a restart clears no alert or drowsiness."""

    stamp: int
    alert_causes: frozenset[str]
    drowsiness_signs: frozenset[str]
    slow_blinks: float


class DriverMonitor(Stage):
    """Gives both records, with the same stamp, on every tick and as soon as the verdict changes.

    `GazeZone` is the only required input. Only it and ticks advance the monitor's clock. During a
    takeover, a `TakeoverResponse` follows each pair.
    """

    def __init__(
        self,
        parameters: StateParameters,
        cameras: Sequence[str] = (),
        drive_side: DriveSide = "left",
        takeover_model: TakeoverModel | None = None,
        eye_sensor: str = "",
        shut_below: float = _USUAL_SHUT_BELOW,
    ) -> None:
        """`eye_sensor` names the eye camera or tracker that sends `GazeSample`s, if there is one.

        Its eye counts as shut at an opening under `shut_below`, as it does in eye events.
        """
        self._shut_below = shut_below
        self._eye_sensor = eye_sensor
        self._drive_side = drive_side
        self._takeover_model = takeover_model
        self._parameters = parameters
        self._inputs = Inputs(parameters, cameras)
        self._alerts = Alerts(parameters)
        self._controls = Controls()
        self._occupant = 0
        self._inherited: Memory | None = None
        self._cabin_began = False
        self._waiting: deque[_Timed] = deque()
        self._takeovers = Takeovers()
        self._restart(0)
        self._started = False
        self.tune(parameters)

    def tune(self, parameters: StateParameters) -> None:
        self._parameters = parameters
        self._timeout = nanoseconds(parameters.timeout_s)
        self._context_timeout = nanoseconds(parameters.context_timeout_s)
        self._blink = nanoseconds(parameters.blink_s)
        self._validity = nanoseconds(parameters.valid_s)
        self._times = takeover_times(parameters, self._takeover_model)
        self._bend = radians(parameters.bend_steering_deg)
        for part in (self._inputs, self._alerts, self._history):
            part.tune(parameters)

    def _restart(self, now: int) -> None:
        self._started = True
        self._now = now
        self._start_history(now)
        self._order = StampOrder()
        self._sample, self._zone = MISSING, _NO_ZONE
        self._sent_at: int | None = None
        self._sent: tuple[object, ...] = ()
        self._verdict = judge((), _NO_CAUSES, (reasons.NO_CABIN_INPUT,))  # the last one reported
        self._ready = False

    def _jump(self, now: int) -> None:
        """Start afresh at another time. An alert and an open belt stay."""
        if self._started:
            self._takeovers.cut_short(self._now)
            belt_open, self._controls = self._controls.belt_open, Controls()
            self._controls.belt_open = belt_open
        self._restart(now)

    def _start_history(self, now: int) -> None:
        self._history = History(self._parameters, self._drive_side, self._shut_below, now)
        self._alerts.restart_clock()

    @property
    def alerts(self) -> Alerts:
        return self._alerts

    def memory(self) -> Memory | None:
        """The state to pass to `recall` after a restart; None if there is nothing to keep."""
        signs, causes = self._history.drowsiness, self._alerts.causes
        if signs.findings or causes:
            return Memory(self._now, causes, frozenset(signs.findings), signs.slow_blinks.count)
        return self._inherited

    def recall(self, memory: Memory) -> None:
        """Inherit `memory` if the first zone follows within `left_seat_s`, as in the same drive."""
        self._inherited = memory

    def step(self, record: Record) -> Sequence[Record]:
        if isinstance(record, GazeZone):
            return self._take_zone(record)
        if isinstance(record, VehicleState):
            self._hear_in_time(record)
            self._alerts.hear(record)
            self._history.time_sharing.hear(record)
        elif isinstance(record, Face):
            self._inputs.hear_camera(record)
            return ()
        elif isinstance(record, GazeSample):
            self._history.eye.hear(record, self._now)
            return ()
        elif isinstance(record, SecondaryTask):
            self._history.task.hear(record, self._now)
        elif isinstance(record, TakeoverRequest):
            self._hear_in_time(record)
            return ()
        elif isinstance(record, Command):
            self._obey(record.action)
            return ()
        self._inputs.hear(record, self._now if self._started else record.stamp)
        return ()

    def tick(self, now: int) -> Sequence[Record]:
        if not self._started or now < self._now - JUMP:
            self._jump(now)
        elif now == self._sent_at:  # a change has just reported this very moment
            return ()
        self._now = max(self._now, now)
        self._hear_waiting(self._now)
        if self._is_stale():
            # The input is known to be missing only up to `now - timeout`, because newer zones may
            # still arrive.
            self._sample, self._zone = MISSING, _NO_ZONE
            self._advance(self._now - self._timeout)
        self._follow_takeover()
        return self._report(self._judge())

    def finish(self) -> Sequence[Record]:
        self._hear_waiting(self._now)
        self._follow_takeover()
        self._takeovers.cut_short(self._now)
        return self._takeovers.responses(self._now)

    def _obey(self, action: Action) -> None:
        if action == Action.ACKNOWLEDGE:
            self._alerts.acknowledge()
        elif action == Action.NEW_DRIVER:
            self._start_history(self._history.time)
            self._inherited = None

    def _hear_in_time(self, record: _Timed) -> None:
        """A record far from our clock waits for the next zone or tick, as time may be jumping."""
        self._waiting.append(record)
        if not self._started:
            self._hear_waiting(record.stamp)
        elif len(self._waiting) == 1 and self._is_on_our_clock(record):
            self._hear_waiting(self._now)

    def _is_on_our_clock(self, record: Record) -> bool:
        return self._started and record.stamp != 0 and abs(record.stamp - self._now) <= JUMP

    def _hear_waiting(self, arrived: int) -> None:
        """`arrived` stands in for a stamp that is missing, or from another clock."""
        while self._waiting:
            record = self._waiting.popleft()
            stamp = record.stamp if self._is_on_our_clock(record) else arrived
            if isinstance(record, TakeoverRequest):
                self._hear_request(record, stamp)
            else:
                self._controls.forget_if_silent(stamp - self._context_timeout)
                self._controls.hear(record, stamp)

    def _hear_request(self, request: TakeoverRequest, stamp: int) -> None:
        if not request.active:
            self._takeovers.withdraw(stamp)
            return
        condition = self._condition(self._verdict)
        name = "unknown" if self._verdict.readiness is Readiness.UNKNOWN else condition
        takeover = Takeover(stamp, name, request.time_budget, self._times[condition].bound_s)
        self._takeovers.request(takeover, self._now)

    def _follow_takeover(self) -> None:
        if (takeover := self._takeovers.current) is None:
            return
        self._controls.forget_if_silent(self._now - self._context_timeout)
        scanning = self._history.scanning
        zone, gap = scanning.look_next(self._inputs.fresh(Surroundings, self._now), self._now)
        if not isnan(gap):
            takeover.name_vehicle(zone)
        takeover.advance(scanning, self._controls, self._now, self._may_be_driving(takeover))

    def _may_be_driving(self, takeover: Takeover) -> bool:
        """False while the driver may be asleep or gone, has slumped or ignores a warning."""
        history = self._history
        empty_seat = self._sample is NO_FACE and history.sight.no_driver
        if empty_seat and self._controls.used_at < takeover.requested:
            return False
        if history.lowered.findings or not reasons.SLEEP.isdisjoint(history.closure.findings):
            return False
        unresponsive = reasons.UNRESPONSIVE in self._alerts.causes
        return not (history.glance.too_long and (unresponsive or self._sample.turned))

    def _take_zone(self, zone: GazeZone) -> Sequence[Record]:
        stamp, previous = zone.stamp, self._order.newest
        if not stamp and previous is not None:  # unstamped, rather than a jump
            return ()
        order, takeover = self._order.check(stamp), self._takeovers.current
        if order is not Order.NEXT or not self._started:
            if order is Order.LATE:
                return ()
            self._jump(stamp)
            self._order.check(stamp)
        elif previous is not None and takeover and self._has_leapt(previous, stamp):
            takeover.withdrawn = min(takeover.withdrawn, previous)
        if previous is None or stamp - previous > self._timeout:
            self._sample, self._zone = MISSING, _NO_ZONE
        self._advance(stamp)
        if stamp > self._now:
            self._now = stamp
        self._hear_waiting(self._now)
        if zone.occupant:
            # Only a higher number is a new driver. A lower one means that the face node restarted.
            if 0 < self._occupant < zone.occupant:
                self._start_history(stamp)
            self._occupant = zone.occupant
        if self._now - stamp > self._timeout:
            self._sample, self._zone = MISSING, _NO_ZONE
        else:
            if self._inherited:
                self._inherit(self._inherited, stamp)
            bend = self._windshield_in_bend() if zone.zone in SIDE_WINDSHIELDS else None
            self._sample = sample_of(zone, self._parameters.life_s, bend)
            self._zone = _NO_ZONE if self._sample.loss else zone
        if not self._cabin_began and self._sample is not MISSING:
            # The cabin input may start later than the others. That wait is not an absence of the
            # driver.
            self._cabin_began, self._history.absence = True, Absence(self._parameters)
            self._alerts.causes -= reasons.UNSEEN
        return self._report_change()

    def _has_leapt(self, previous: int, stamp: int) -> bool:
        """Whether time jumped ahead between two zones, further than the ticks have followed."""
        return stamp - previous > TickGrid.LONGEST_GAP and stamp - self._now > JUMP

    def _advance(self, now: int) -> None:
        old = self._history
        old.advance(self._sample, self._zone, now)
        if old.absence.may_have_left and not self._alerts.moving:
            if old.absence.met:  # reset the rules for the next driver
                self._start_history(old.time)
                self._history.sight, self._history.absence = old.sight, old.absence
                old.absence.met = False
                if self._sample is not NO_FACE:  # a dead camera does not show an empty seat
                    self._history.drowsiness, self._history.yawns = old.drowsiness, old.yawns
            self._alerts.lapse(seat_is_empty=self._sample is NO_FACE)

    def _inherit(self, memory: Memory, now: int) -> None:
        self._inherited = None
        # Ticks may have carried the stamp a little past the newest zone.
        if -JUMP <= now - memory.stamp <= nanoseconds(self._parameters.left_seat_s):
            self._alerts.resume(memory.alert_causes.intersection(LEVELS))
            signs = memory.drowsiness_signs & reasons.DROWSINESS
            self._history.drowsiness.inherit(signs, memory.slow_blinks)
            self._history.absence.met = self._cabin_began = True

    def _windshield_in_bend(self) -> Zone | None:
        vehicle = self._inputs.fresh(VehicleState, self._now)
        if vehicle and abs(vehicle.steering_wheel_angle) >= self._bend:
            return (
                Zone.LEFT_WINDSHIELD if vehicle.steering_wheel_angle > 0 else Zone.RIGHT_WINDSHIELD
            )
        return None

    def _is_stale(self) -> bool:
        newest = self._order.newest
        return newest is None or self._now - newest > self._timeout

    def _judge(self) -> Verdict:
        history, alerts, sample = self._history, self._alerts, self._sample
        findings = history.findings()
        if sample is FROZEN:
            alerts.undo_release(history.time)
        absence = history.absence
        findings += history.task.findings
        if findings or alerts.level or absence.findings or absence.eyes_hidden:
            vehicle = self._inputs.fresh(VehicleState, self._now)
            disputed = self._zone.front == FrontStatus.DISPUTED
            alerts.update(findings, sample, history, vehicle, disputed)
        if history.time > history.scanning.road_known_until:
            findings.append(reasons.NO_ROAD_LOOK)
        if history.eye.shut(self._now):
            findings.append(reasons.EYES_CLOSED)
        if sample.lowered:
            findings.append(reasons.EYES_LOWERED)
        if self._zone.hand in HAND_AT_HEAD:
            findings.append(reasons.HAND_AT_HEAD)
        if self._controls.belt_open:
            findings.append(reasons.BELT_OPEN)
        sensing = self._sensing_problems(sample)
        verdict = judge(tuple(findings), alerts.held, sensing, history.task.absorbed)
        if (takeover := self._takeovers.current) and self._has_taken_the_wheel(takeover):
            alerts.silence_hidden_eyes()
            held_for = self._now - self._controls.hands_on_since
            verdict = despite_hidden_eyes(verdict, held_for <= nanoseconds(self._parameters.life_s))
        # Readiness lasts through a blink or a glance, but begins only with the eyes on the road.
        may_begin = sample.road and history.sight.road_seen
        if not (self._ready or may_begin) and verdict.readiness is Readiness.READY:
            return judge((), _NO_CAUSES, (reasons.SETTLING,))
        return verdict

    def _has_taken_the_wheel(self, takeover: Takeover) -> bool:
        return (
            self._parameters.ready_without_eyes
            and takeover.withdrawn == inf
            and self._inputs.fresh(VehicleState, self._now) is not None
            and self._controls.took_the_wheel(takeover.requested, self._now)
        )

    def _sensing_problems(self, sample: Sample) -> tuple[str, ...]:
        history, sight = self._history, self._history.sight
        problems: tuple[str, ...] = (reasons.DEGRADED,) if sight.degraded else ()
        if history.absence.eyes_hidden or self._alerts.warns_of_hidden_eyes:
            problems += (reasons.EYES_HIDDEN,)
        if sample is NO_FACE and sight.no_driver:
            problems += (reasons.NO_DRIVER,)
        if sample.loss:
            return (*problems, *filter(None, (sample.cause, sample.loss)))
        if self._lost_the_body_input():
            problems += (reasons.NO_BODY_INPUT,)
        # Hidden eyes cannot be seen to blink, so behind sunglasses a move of the head will do.
        lifeless = sample.lifeless and (sample.eyes or not sight.degraded)
        if lifeless or (not sample.eyes and history.activities.is_still_and_hidden(history.time)):
            problems += (reasons.NO_SIGN_OF_LIFE,)
        if self._eyes_are_unknown(sample):
            problems += (reasons.EYES_NOT_VISIBLE,)
        elif not sight.settled:
            problems += (reasons.SETTLING,)
        confirmed = self._zone.front == FrontStatus.CONFIRMED
        return problems if confirmed else (*problems, reasons.FRONT_PROVISIONAL)

    def _lost_the_body_input(self) -> bool:
        """Whether a body stage that was running has stopped, so that a hand would go unnoticed."""
        return self._history.time - self._history.hands_seen_at > self._timeout

    def _eyes_are_unknown(self, sample: Sample) -> bool:
        """Whether to report `eyes_not_visible`.

        A frame or two without visible eyes neither ends nor starts readiness or a closure.
        """
        sight, closure = self._history.sight, self._history.closure
        briefly = sight.eyes_hidden < self._timeout
        if closure.long:
            return not (sample.eyes or sample.lowered or briefly)
        if sample.eyes and not sample.shut:
            return False
        # If shut and hidden eyes alternate, they share the allowance of one blink.
        if sample.lowered or sight.unopened > self._blink:
            return True
        return not (sample.shut or (self._ready and briefly))

    def _report_change(self) -> Sequence[Record]:
        self._follow_takeover()
        verdict = self._judge()
        return () if self._news(verdict) == self._sent else self._report(verdict)

    def _news(self, verdict: Verdict) -> tuple[object, ...]:
        """What is reported at once when it changes."""
        takeover = self._takeovers.current
        return verdict[:3], self._alerts.level, takeover and takeover.so_far.progress

    def _report(self, verdict: Verdict) -> Sequence[Record]:
        # Keep stamps rising even if a tick steps back, or readers would drop the record as a
        # repeat.
        stamp = self._now if self._sent_at is None else max(self._now, self._sent_at + 1)
        responses = self._takeovers.responses(stamp)
        self._sent_at, self._sent, self._verdict = stamp, self._news(verdict), verdict
        self._ready = verdict.readiness is Readiness.READY
        return self._state(verdict, stamp), self._readiness(verdict, stamp), *responses

    def _state(self, verdict: Verdict, stamp: int) -> DriverState:
        history, missing = self._history, self._inputs.missing(stamp)
        if self._eye_sensor and history.eye.missing(stamp):
            missing.append(self._eye_sensor)
        if self._lost_the_body_input():
            missing.append("body")
        signs, seen = history.drowsiness, not self._sample.loss
        eyes_seen = verdict.drowsiness is not Drowsiness.UNKNOWN
        return DriverState(
            stamp=stamp,
            attention=verdict.attention,
            drowsiness=verdict.drowsiness,
            alert=self._alerts.level,
            reasons=verdict.reasons,
            missing_inputs=("cabin", *missing) if self._sample is MISSING else tuple(missing),
            attention_buffer=seconds(history.buffer.level) if seen else nan,
            off_road_time=seconds(history.glance.duration) if seen else nan,
            time_sharing=seconds(history.time_sharing.sum.total) if seen else nan,
            eyes_closed_time=seconds(history.closure.duration) if eyes_seen else nan,
            perclos=signs.perclos.share(signs.watched),
            blink_duration=signs.blinks.mean_s(signs.watched),
            yawns=history.yawns.count.total,
            drowsiness_level=signs.level if eyes_seen else nan,
            valid_until=Stamp(stamp + self._validity),
        )

    def _readiness(self, verdict: Verdict, stamp: int) -> TakeoverReadiness:
        scanning, time = self._history.scanning, self._takeover_time(verdict)
        look_next, gap = scanning.look_next(self._inputs.fresh(Surroundings, stamp), stamp)
        return TakeoverReadiness(
            stamp=stamp,
            readiness=verdict.readiness,
            reasons=verdict.reasons,
            takeover_time=time.expected_s,
            takeover_time_p95=time.bound_s,
            time_source=time.source,
            availability=self._availability(verdict),
            since_road=scanning.since(Zone.FRONT, stamp),
            since_left_mirror=scanning.since(Zone.LEFT, stamp),
            since_right_mirror=scanning.since(Zone.RIGHT, stamp),
            since_rearview_mirror=scanning.since(Zone.REARVIEW, stamp),
            look_next=look_next,
            look_next_gap=gap,
            valid_until=Stamp(stamp + self._validity),
            basis=verdict.basis,
        )

    def _condition(self, verdict: Verdict) -> Condition:
        waking = verdict.condition == "attentive" and self._now < self._history.waking_until
        return "drowsy" if waking else verdict.condition

    def _takeover_time(self, verdict: Verdict) -> TakeoverTime:
        if verdict.readiness is Readiness.UNKNOWN:
            return _NO_TIME
        time = self._times[self._condition(verdict)]
        if not verdict.by_hands:
            return time
        margin_s = self._parameters.without_eyes_margin_s
        return TakeoverTime(time.expected_s + margin_s, time.bound_s + margin_s, time.source)

    def _availability(self, verdict: Verdict) -> Availability:
        asleep = verdict.drowsiness is Drowsiness.ASLEEP
        if asleep or self._controls.belt_open or reasons.NO_DRIVER in verdict.reasons:
            return Availability.UNAVAILABLE
        if verdict.by_hands:
            return Availability.AVAILABLE
        if self._sample.loss or reasons.EYES_LOWERED_LONG in verdict.reasons:
            return Availability.UNKNOWN
        lifeless = reasons.NO_SIGN_OF_LIFE in verdict.reasons
        seems_awake = not lifeless and reasons.DEGRADED not in verdict.reasons
        activities = self._history.activities
        availability = activities.availability(self._now, self._controls.used_at, seems_awake)
        return (
            Availability.UNKNOWN
            if lifeless and availability is Availability.AVAILABLE
            else availability
        )
