"""A driver who cannot be seen: out of view, behind a dead camera, or with only a picture left."""

from gaze_dynamics.core.stamps import nanoseconds
from gaze_dynamics.state import reasons
from gaze_dynamics.state.parameters import StateParameters
from gaze_dynamics.state.sensing import FROZEN, Sample
from gaze_dynamics.state.timers import Spell


class Absence:
    """Glimpses of a face do not end an absence, and neither do those of the eyes hide a lens."""

    def __init__(self, parameters: StateParameters) -> None:
        self._unseen = nanoseconds(parameters.unseen_s)
        self._unseen_long = nanoseconds(parameters.unseen_long_s)
        self._left = nanoseconds(parameters.left_seat_s)
        self._spell = Spell(nanoseconds(parameters.alert_hold_s))
        self._eyes_hidden = 0  # less the time in which they were seen
        self.met = False  # a driver has been seen in this seat
        self.absent = False
        self.may_have_left = False
        self.eyes_hidden = False
        self.findings: tuple[str, ...] = ()

    def advance(self, sample: Sample, elapsed: int) -> None:
        is_picture = sample.lifeless and sample.eyes and not sample.shut
        if sample.gone or sample is FROZEN or is_picture:
            self._spell.extend(elapsed)
        elif self.absent:
            self._spell.contradict(elapsed)
        elif sample.eyes and self.met and not self._eyes_hidden:
            return
        duration = self._spell.duration
        self.absent = duration > 0
        self.met = self.met or not (self.absent or sample.loss)
        self.may_have_left = duration >= self._left and bool(sample.loss)
        if duration >= self._unseen_long:
            self.findings = reasons.DRIVER_UNSEEN_LONG, reasons.DRIVER_UNSEEN
        else:
            self.findings = (reasons.DRIVER_UNSEEN,) if duration >= self._unseen else ()
        self._time_hidden_eyes(sample, elapsed)

    def _time_hidden_eyes(self, sample: Sample, elapsed: int) -> None:
        if self.findings or (self.absent and not self.met):
            self._eyes_hidden = 0
        elif sample.eyes:
            self._eyes_hidden = max(self._eyes_hidden - elapsed, 0)
        elif not sample.lowered:  # which is no fault of the view
            self._eyes_hidden = min(self._eyes_hidden + elapsed, self._unseen)
        self.eyes_hidden = self._eyes_hidden == self._unseen and not sample.loss
