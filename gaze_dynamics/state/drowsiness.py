"""The slow signs of drowsiness, taken together."""

from gaze_dynamics.core.stamps import nanoseconds
from gaze_dynamics.state import reasons
from gaze_dynamics.state.blinks import Blinks
from gaze_dynamics.state.closure import Closure
from gaze_dynamics.state.parameters import StateParameters
from gaze_dynamics.state.perclos import Perclos
from gaze_dynamics.state.sample import Sample


class DrowsinessSigns:
    def __init__(self, parameters: StateParameters) -> None:
        self._parameters = parameters
        self._window = nanoseconds(parameters.perclos_window_s)
        self._hold = nanoseconds(parameters.drowsy_hold_s)
        self._hidden = 0
        self._forget()

    def _forget(self) -> None:
        self.watched = 0  # time with visible eyes
        self.perclos = Perclos(self._parameters)
        self.blinks = Blinks(self._parameters)
        self.findings: dict[str, int] = {}  # each sign, and when it last held

    def inherit(self, signs: frozenset[str]) -> None:
        """Hold the signs that an earlier monitor found, until this one has watched for itself."""
        self.findings |= dict.fromkeys(signs, self.watched + self._window)

    def advance(self, sample: Sample, elapsed: int, closure: Closure, yawning_often: bool) -> None:
        if not sample.eyes:
            self._hidden += elapsed
            if self._hidden >= self._window and self.watched:
                self._forget()
            return
        self._hidden = 0
        watched = self.watched = self.watched + elapsed
        self.perclos.advance(closure, watched)
        self.blinks.advance(closure.finished_blink, watched)
        if self.perclos.high:
            self.findings[reasons.HIGH_PERCLOS] = watched
        if self.blinks.slow:
            self.findings[reasons.SLOW_BLINKS] = watched
        if self.blinks.frequent:
            self.findings[reasons.FREQUENT_CLOSURES] = watched
        if yawning_often:
            self.findings[reasons.FREQUENT_YAWNS] = watched
        if self.findings:
            oldest = watched - self._hold
            self.findings = {sign: at for sign, at in self.findings.items() if at > oldest}
