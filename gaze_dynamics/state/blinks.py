"""Closures short of a microsleep: their mean length, and whether they come too thickly."""

from math import nan

from gaze_dynamics.core.stamps import nanoseconds, seconds
from gaze_dynamics.state.parameters import StateParameters
from gaze_dynamics.state.window import WindowSum


class Blinks:
    """Runs on the same clock as PERCLOS."""

    def __init__(self, parameters: StateParameters) -> None:
        window = nanoseconds(parameters.perclos_window_s)
        self._count, self._time = WindowSum(window), WindowSum(window)
        recent = nanoseconds(parameters.closures_window_s)
        self._lately, self._too_much = WindowSum(recent), parameters.closures_limit * recent
        self.frequent = False  # each is short, yet together they hide much of the road

    def advance(self, finished_blink: int, watched: int) -> None:
        if finished_blink:
            self._count.add(watched, 1)
            self._time.add(watched, finished_blink)
            self._lately.add(watched, finished_blink)
        if finished_blink or self.frequent:
            self._lately.expire(watched)
            self.frequent = self._lately.total >= self._too_much

    def mean_s(self, watched: int) -> float:
        self._count.expire(watched)
        self._time.expire(watched)
        return seconds(self._time.total) / self._count.total if self._count.total else nan
