"""When `ready` would be false, judged only from what the soak fed. It shares no rule's code."""

from enum import Enum

from gaze_dynamics.core.stamps import SECOND

WATCH_S = 1.5  # the monitor promises 2 s of watching before it says ready


class Truth(Enum):
    """What the cabin's inputs show, and for how many seconds of that `ready` may linger."""

    ATTENTIVE = None
    UNSEEN = 1.0  # a timeout or a freeze to notice, and a message's validity
    EYES_SHUT = 1.5  # a microsleep is 1 s
    LOOKING_AWAY = 2.5  # a ready driver has seen the road within 2 s


class Oracle:
    def __init__(self) -> None:
        self.truth = Truth.UNSEEN
        self._watched_s = self._lapse_s = 0.0

    def fed(self, truth: Truth, duration_s: float) -> None:
        self.truth = truth
        if truth is Truth.ATTENTIVE:
            self._watched_s, self._lapse_s = self._watched_s + duration_s, 0.0
        else:
            self._lapse_s += duration_s
            if self._lapse_s > truth.value:
                self._watched_s = 0.0

    def time_jumped_back(self) -> None:
        self._watched_s = 0.0

    def allows_ready(self) -> bool:
        return self._watched_s >= WATCH_S


def planner_believes(stamp: int, valid_until: int, now: int) -> bool:
    return stamp - SECOND <= now <= valid_until
