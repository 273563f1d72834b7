"""Turns the rules' findings into an alert level from 0 to 3.

An alert starts only if the car may be moving fast enough, and is latched until the driver watches
the road again. Drowsiness, hidden eyes and a lasting hand at the head are not latched. Each gives a
`Notice`, which sounds briefly and then has a cooldown.
"""

from collections.abc import Set
from math import inf, isnan

from gaze_dynamics.core.records import ControlMode, VehicleState
from gaze_dynamics.core.stamps import nanoseconds
from gaze_dynamics.state import reasons
from gaze_dynamics.state.history import History
from gaze_dynamics.state.parameters import KMH, StateParameters
from gaze_dynamics.state.sensing import SIDE_WINDSHIELDS, Sample

STANDING_KMH = 1.0
LEVELS = {
    reasons.LONG_DISTRACTION: 1,
    reasons.SHORT_DISTRACTION: 1,
    reasons.BUFFER_EMPTY: 1,
    reasons.DRIVER_UNSEEN: 1,
    **dict.fromkeys(reasons.SLEEP, 2),
    reasons.EYES_LOWERED_LONG: 2,
    reasons.DRIVER_UNSEEN_LONG: 2,
    reasons.UNRESPONSIVE: 3,
}
_FREEZE_UNNOTICED = nanoseconds(5.0)  # how long a frozen picture may have gone undetected
_HIDDEN_BEFOREHAND = nanoseconds(2.0)
_NOTHING: frozenset[str] = frozenset()


class Notice:
    """A warning with a cooldown. Its clock, `seen_for`, runs only while the driver is seen."""

    def __init__(self, parameters: StateParameters) -> None:
        self._began: float = -inf
        self.causes = _NOTHING
        self.tune(parameters)

    def tune(self, parameters: StateParameters) -> None:
        self._sounding = nanoseconds(parameters.notice_s)
        self._period = self._sounding + nanoseconds(parameters.notice_rest_s)

    def update(self, causes: Set[str], seen_for: int) -> None:
        if seen_for - self._began >= self._sounding:
            self.causes = _NOTHING
        if causes and seen_for - self._began >= self._period:
            self._began, self.causes = seen_for, frozenset(causes)

    def silence(self) -> None:
        self.causes = _NOTHING

    def forget(self) -> None:
        self._began, self.causes = -inf, _NOTHING

    def restart_clock(self) -> None:
        self._began = 0 if self.causes else -inf


class Alerts:
    """The latched alert and its causes.

    It is kept apart from `History`, so that neither a lost face nor a jump in time ends an alert.
    """

    def __init__(self, parameters: StateParameters) -> None:
        self._warned_at: int | None = None  # the duration of the look away when its warning began
        self._released = _NOTHING
        self._released_at = 0
        self._only_head_lowered = False
        self._causes_when_seen = _NOTHING  # the causes when the driver was last seen
        self._notices = Notice(parameters), Notice(parameters), Notice(parameters)
        self._drowsy, self._eyes_hidden, self._hand = self._notices
        # Both follow the last known speed, however old. Both are False until a speed is known.
        self.moving = self._standing = False
        self.causes = _NOTHING
        self.tune(parameters)

    def tune(self, parameters: StateParameters) -> None:
        self._parameters = parameters
        self._hold = nanoseconds(parameters.alert_hold_s)
        self._unanswered = nanoseconds(parameters.unanswered_s)
        for notice in self._notices:
            notice.tune(parameters)

    @property
    def level(self) -> int:
        if self.causes:
            return max(LEVELS[cause] for cause in self.causes)
        return 1 if self._drowsy.causes or self._eyes_hidden.causes or self._hand.causes else 0

    @property
    def held(self) -> frozenset[str]:
        """The causes that count against readiness: the alert's, and a drowsiness notice's."""
        return self.causes | self._drowsy.causes

    @property
    def warns_of_drowsiness(self) -> bool:
        return bool(self._drowsy.causes)

    @property
    def warns_of_hidden_eyes(self) -> bool:
        return bool(self._eyes_hidden.causes)

    def hear(self, vehicle: VehicleState) -> None:
        if not isnan(vehicle.speed):
            self.moving = abs(vehicle.speed) * KMH >= STANDING_KMH
            self._standing = not self.moving

    def update(
        self,
        findings: list[str],
        sample: Sample,
        history: History,
        vehicle: VehicleState | None,
        front_disputed: bool,
    ) -> None:
        """Raise and release causes. Append `unresponsive` to `findings` if a warning is ignored."""
        absence, seen_for = history.absence, history.sight.seen_for
        found = {*findings, *self._of_absence(history)}
        raised = {cause for cause in found if self._may_alert(cause, vehicle)}
        if not history.time_sharing.too_much_at_speed:
            raised.discard(reasons.SHORT_DISTRACTION)
        self._drowsy.update(raised & reasons.DROWSINESS, seen_for)
        self._eyes_hidden.update(raised & {reasons.EYES_HIDDEN}, seen_for)
        self._hand.update(raised & {reasons.HAND_TASK}, seen_for)
        if reasons.HAND_TASK not in found:
            self._hand.silence()
        # Under a disputed Front, or through a side windshield, the driver may be watching the road.
        may_see_road = front_disputed or sample.zone in SIDE_WINDSHIELDS
        if self._is_ignored(raised, history, may_see_road):
            findings.append(reasons.UNRESPONSIVE)
            raised.add(reasons.UNRESPONSIVE)
        if reasons.EYES_LOWERED_LONG in raised - self.causes:
            # If the eyes were hidden already, as behind sunglasses, they will not be seen to open,
            # so raising the head must be enough to end this alert.
            hidden = min(history.hidden_before_lowered, history.sight.eyes_hidden)
            self._only_head_lowered = hidden >= _HIDDEN_BEFOREHAND
        if self._is_back_on_the_road(sample, history):
            kept = self._kept(found, sample.eyes and history.sight.settled)
            if kept != self.causes:
                self._released, self._released_at, self.causes = self.causes, history.time, kept
        self.causes |= raised & LEVELS.keys()
        if reasons.ASLEEP in self.causes:
            self.causes -= {reasons.MICROSLEEP, reasons.EYES_LOWERED_LONG}
        if not absence.absent:
            self._causes_when_seen = self.causes - reasons.UNSEEN

    def undo_release(self, now: int) -> None:
        """Restore an alert that has just ended, because the picture turns out to be frozen."""
        if 0 <= now - self._released_at <= _FREEZE_UNNOTICED:
            self.resume(self._released)
        self._released = _NOTHING

    def resume(self, causes: frozenset[str]) -> None:
        self.causes |= causes
        self._causes_when_seen |= causes - reasons.UNSEEN

    def lapse(self, seat_is_empty: bool) -> None:
        """Drop the causes that arose after the driver was last seen, as they may have parked.

        If the seat is empty and the car is known to stand, an alert that is only for distraction
        ends too. Other causes remain, because the driver may have collapsed.
        """
        if seat_is_empty and self._standing and self._causes_when_seen <= reasons.DISTRACTION:
            self._causes_when_seen = _NOTHING
        self.causes = self._causes_when_seen
        for notice in self._notices:
            notice.forget()

    def acknowledge(self) -> None:
        """End a drowsiness warning early. Its cooldown, the state and any other alert stay."""
        self._drowsy.silence()

    def silence_hidden_eyes(self) -> None:
        self._eyes_hidden.silence()

    def restart_clock(self) -> None:
        for notice in self._notices:
            notice.restart_clock()

    def _is_back_on_the_road(self, sample: Sample, history: History) -> bool:
        """Whether the driver has watched the road for long enough to end an alert."""
        is_picture = history.absence.is_picture(sample)
        return sample.road and not is_picture and history.glance.steady >= self._hold

    def _of_absence(self, history: History) -> tuple[str, ...]:
        absence = history.absence
        if absence.eyes_hidden:
            return (reasons.EYES_HIDDEN,)
        if self.moving:
            return absence.findings
        # The car may be parked, so alert only if a driver has been seen, and do not escalate.
        return (reasons.DRIVER_UNSEEN,) if absence.findings and absence.met else ()

    def _is_ignored(self, raised: set[str], history: History, may_see_road: bool) -> bool:
        glance = history.glance
        if may_see_road or not glance.away or raised.isdisjoint(reasons.DISTRACTION):
            self._warned_at = None
            return False
        if self._warned_at is None or self._warned_at > glance.duration:
            self._warned_at = glance.duration
        return glance.duration - self._warned_at >= self._unanswered

    def _kept(self, found: set[str], eyes_visible: bool) -> frozenset[str]:
        kept = set(found)
        if not eyes_visible:  # head pose alone cannot end a sleep alert
            kept |= reasons.SLEEP
            if not self._only_head_lowered:
                kept.add(reasons.EYES_LOWERED_LONG)
            if self.causes & kept & {reasons.ASLEEP, reasons.EYES_LOWERED_LONG}:
                kept.add(reasons.UNRESPONSIVE)
        return self.causes & kept

    def _may_alert(self, cause: str, vehicle: VehicleState | None) -> bool:
        parameters = self._parameters
        if cause == reasons.BUFFER_EMPTY and not parameters.alert_on_empty_buffer:
            return False
        if cause == reasons.REPEATED_LAP_LOOKS:
            return False
        if vehicle is None:
            return True
        automated = vehicle.control_mode == ControlMode.AUTOMATED
        distraction = cause in reasons.DISTRACTION or cause == reasons.HAND_TASK
        if automated and distraction and not parameters.alert_under_automation:
            return False
        drowsy = cause in reasons.DROWSINESS
        least = parameters.drowsy_speed_kmh if drowsy else parameters.alert_speed_kmh
        return not abs(vehicle.speed) * KMH < least  # an unknown (NaN) speed allows the alert
