"""The alert: raised by the rules while the car may be moving, and ended only by attention."""

from gaze_dynamics.core.records import ControlMode, VehicleState
from gaze_dynamics.core.stamps import nanoseconds
from gaze_dynamics.state import reasons
from gaze_dynamics.state.history import History
from gaze_dynamics.state.parameters import StateParameters
from gaze_dynamics.state.sample import Sample

_KMH = 3.6  # in one m/s
_LEVELS = {
    **dict.fromkeys(reasons.DROWSINESS, 1),
    reasons.LONG_DISTRACTION: 1,
    reasons.SHORT_DISTRACTION: 1,
    reasons.BUFFER_EMPTY: 1,
    **dict.fromkeys(reasons.SLEEP, 2),
    reasons.EYES_LOWERED_LONG: 2,
    reasons.UNRESPONSIVE: 3,
}
_FREEZE_UNNOTICED = nanoseconds(3.0)
_NEED_OPEN_EYES = reasons.SLEEP | reasons.DROWSINESS
_HIDDEN_BEFOREHAND = nanoseconds(2.0)


class Alerts:
    """Outlives the history, so that neither a lost face nor a jump in time ends an alert."""

    def __init__(self, parameters: StateParameters) -> None:
        self._parameters = parameters
        self._hold = nanoseconds(parameters.alert_hold_s)
        self._patience = nanoseconds(parameters.unanswered_s)
        self._warned_at: int | None = None  # how long this look away had lasted by then
        self._released: set[str] = set()
        self._released_at = 0
        self._only_head_lowered = False
        self.causes: set[str] = set()
        self.level = 0

    def update(
        self,
        findings: list[str],
        sample: Sample,
        history: History,
        vehicle: VehicleState | None,
        front_disputed: bool = False,
    ) -> None:
        """Adds `unresponsive` to `findings` if the driver ignores a warning."""
        glance = history.glance
        raised = {cause for cause in findings if self._may_alert(cause, vehicle)}
        # Under a disputed Front, the driver may be answering the warning by watching the road.
        if front_disputed or not glance.away or raised.isdisjoint(reasons.DISTRACTION):
            self._warned_at = None
        elif self._warned_at is None or self._warned_at > glance.duration:
            self._warned_at = glance.duration
        elif glance.duration - self._warned_at >= self._patience:
            findings.append(reasons.UNRESPONSIVE)
            raised.add(reasons.UNRESPONSIVE)
        if reasons.EYES_LOWERED_LONG in raised - self.causes:
            # Eyes that were hidden anyway, as behind sunglasses, could never end this alert.
            hidden = history.sight.eyes_hidden - history.lowered.duration
            self._only_head_lowered = hidden >= _HIDDEN_BEFOREHAND
        if self.would_end(sample, history):
            before = set(self.causes)
            self._release(findings, sample.eyes and history.sight.settled)
            if before != self.causes:
                self._released, self._released_at = before, history.time
        self.causes |= raised
        if reasons.ASLEEP in self.causes:
            self.causes -= {reasons.MICROSLEEP, reasons.EYES_LOWERED_LONG}
        self.level = max((_LEVELS[cause] for cause in self.causes), default=0)

    def would_end(self, sample: Sample, history: History) -> bool:
        """Whether the eyes have been back on the road for as long as ends an alert."""
        return sample.road and history.glance.steady >= self._hold

    def distrust(self, now: int) -> None:
        """The picture turns out to be frozen, so the attention that just ended an alert was not."""
        if 0 <= now - self._released_at <= _FREEZE_UNNOTICED:
            self.causes |= self._released
        self._released = set()

    def _release(self, findings: list[str], eyes_visible: bool) -> None:
        kept = set(findings)
        if not eyes_visible:  # a sleeper's head points at the road too
            kept |= _NEED_OPEN_EYES
            if not self._only_head_lowered:
                kept.add(reasons.EYES_LOWERED_LONG)
            if self.causes & kept & {reasons.ASLEEP, reasons.EYES_LOWERED_LONG}:
                kept.add(reasons.UNRESPONSIVE)
        self.causes &= kept

    def _may_alert(self, cause: str, vehicle: VehicleState | None) -> bool:
        parameters = self._parameters
        if cause not in _LEVELS:
            return False
        if cause == reasons.BUFFER_EMPTY and not parameters.alert_on_empty_buffer:
            return False
        if vehicle is None:
            return True
        automated = vehicle.control_mode == ControlMode.AUTOMATED
        if automated and cause in reasons.DISTRACTION and not parameters.alert_under_automation:
            return False
        drowsy = cause in reasons.DROWSINESS
        least = parameters.drowsy_speed_kmh if drowsy else parameters.alert_speed_kmh
        return not abs(vehicle.speed) * _KMH < least  # NaN may be any speed
