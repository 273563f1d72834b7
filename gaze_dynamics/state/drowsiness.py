"""The slow signs of drowsiness, taken together as one level. See docs/drowsiness.md."""

from math import inf, nan

from gaze_dynamics.core.stamps import nanoseconds
from gaze_dynamics.state import reasons
from gaze_dynamics.state.blinks import Blinks
from gaze_dynamics.state.closure import Closure
from gaze_dynamics.state.parameters import StateParameters
from gaze_dynamics.state.perclos import Perclos
from gaze_dynamics.state.sensing import Sample
from gaze_dynamics.state.slow_blinks import SlowBlinks
from gaze_dynamics.state.yawns import Yawns

DROWSY_LEVEL = 0.5
_LEAST_WATCHED = nanoseconds(10.0)  # before this, a low level would only say that little was seen


class DrowsinessSigns:
    """Runs on `watched`, a clock that stops while the eyes are not visible."""

    def __init__(self, parameters: StateParameters) -> None:
        self._window = nanoseconds(parameters.perclos_window_s)
        self._hold = nanoseconds(parameters.drowsy_hold_s)
        self._drowsy_blinks, self._drowsy_yawns = parameters.drowsy_blinks, parameters.drowsy_yawns
        self.watched = 0
        self.perclos = Perclos(parameters)
        self.blinks = Blinks(parameters)
        self.slow_blinks = SlowBlinks(parameters)
        self._evidence = 0.0  # from slow blinks and yawns together; 1 is drowsy
        self.findings: dict[str, int] = {}  # each sign, and when it last held

    @property
    def level(self) -> float:
        """From 0 to 1, and at least `DROWSY_LEVEL` exactly while there are findings."""
        if self.watched < _LEAST_WATCHED and not self.findings:
            return nan
        level = self._evidence / (1 + self._evidence)
        return max(level, DROWSY_LEVEL) if self.findings else level

    def inherit(self, signs: frozenset[str], slow_blinks: float) -> None:
        """Hold the signs that an earlier monitor found, until this one has watched for itself."""
        self.findings |= dict.fromkeys(signs, self.watched + self._window)
        if 0 < slow_blinks < inf:
            self.slow_blinks.count = slow_blinks

    def advance(
        self, sample: Sample, elapsed: int, opening: float, closure: Closure, yawns: Yawns
    ) -> None:
        """`opening` is the zone's `eye_opening`."""
        self.slow_blinks.advance(sample, elapsed, opening, closure, yawns.excuses)
        if not sample.eyes:
            return
        watched = self.watched = self.watched + elapsed
        self.perclos.advance(closure, watched)
        self.blinks.advance(closure.finished_blink, watched)
        from_blinks = self.slow_blinks.count / self._drowsy_blinks
        from_yawns = yawns.count.total / self._drowsy_yawns
        self._evidence = from_blinks + from_yawns
        if self._evidence >= 1:
            sign = reasons.SLOW_BLINKS if from_blinks > from_yawns else reasons.FREQUENT_YAWNS
            self.findings[sign] = watched
        # The count misses one very long closure, and a flutter of many short ones.
        if self.perclos.high:
            self.findings[reasons.HIGH_PERCLOS] = watched
        if self.blinks.frequent:
            self.findings[reasons.FREQUENT_CLOSURES] = watched
        if self.findings:
            oldest = watched - self._hold
            self.findings = {sign: at for sign, at in self.findings.items() if at > oldest}
