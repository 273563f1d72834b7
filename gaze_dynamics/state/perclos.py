"""PERCLOS: the share of the last minute with shut eyes, blinks aside."""

from math import nan

from gaze_dynamics.core.stamps import nanoseconds
from gaze_dynamics.state.closure import Closure
from gaze_dynamics.state.parameters import StateParameters
from gaze_dynamics.state.window import WindowSum


class Perclos:
    """Runs on `watched`, a clock that stops while the eyes are not visible."""

    def __init__(self, parameters: StateParameters) -> None:
        self._window = nanoseconds(parameters.perclos_window_s)
        self._blink = nanoseconds(parameters.blink_s)
        # Of the whole window even before it has filled: one early closure is no trend.
        self._limit = parameters.perclos_limit * self._window
        self._shut = WindowSum(self._window)
        self._counted = 0  # of the present closure
        self.high = False

    def advance(self, closure: Closure, watched: int) -> None:
        shut = closure.unexcused - closure.lowered
        if shut <= self._blink:
            self._counted = 0
        elif shut > self._counted:
            self._shut.add(watched, shut - self._counted)
            self._counted = shut
        if self._shut.total:
            self._shut.expire(watched)
            self.high = self._shut.total >= self._limit and 2 * watched >= self._window

    def share(self, watched: int) -> float:
        if 2 * watched < self._window:
            return nan
        return min(self._shut.total / min(watched, self._window), 1.0)
