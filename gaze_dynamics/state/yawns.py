"""Yawns: a mouth held wider, and for longer, than in speech."""

from math import inf

from gaze_dynamics.core.stamps import nanoseconds
from gaze_dynamics.state.parameters import StateParameters
from gaze_dynamics.state.timers import Spell
from gaze_dynamics.state.window import WindowSum

# The eyes often open only after the mouth has shut, or after a hand has come to cover it.
_AFTERMATH = nanoseconds(1.0)


class Yawns:
    def __init__(self, parameters: StateParameters) -> None:
        self._opening = parameters.yawn_opening
        self._peak = parameters.yawn_peak
        # In poor light a yawn may measure short of its peak. Shut eyes then make up for it.
        self._nearly = (self._opening + self._peak) / 2
        self._shortest = nanoseconds(parameters.yawn_s)
        self._longest = nanoseconds(parameters.longest_yawn_s)
        self._spell = Spell(nanoseconds(parameters.flicker_s))
        self._widest = 0.0
        self._counted = False
        self.count = WindowSum(nanoseconds(parameters.yawn_window_s))
        self._gaping = False
        self._yawned_at: float = -inf
        self.excuses = False  # what may be a yawn is under way, or a yawn has only just ended

    def advance(self, mouth_opening: float, eyes_shut: bool, elapsed: int, now: int) -> None:
        spell = self._spell
        if mouth_opening >= self._opening:
            spell.extend(elapsed)
            self._widest = max(self._widest, mouth_opening)
            self._gaping = self._widest >= self._nearly and spell.duration <= self._longest
            wide = self._widest >= (self._nearly if eyes_shut else self._peak)
            if wide and not self._counted and spell.duration >= self._shortest:
                self._counted = True
                self.count.add(now, 1)
        elif spell.duration and spell.contradict(elapsed):
            self._gaping = self._counted = False
            self._widest = 0.0
        if self._gaping and self._counted:
            self._yawned_at = now
        self.excuses = self._gaping or now - self._yawned_at < _AFTERMATH
        if self.count.total:
            self.count.expire(now)
