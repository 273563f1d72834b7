"""Tells when a hand has been at the head for long enough to be a task, such as a phone call."""

from gaze_dynamics.core.records import Hand
from gaze_dynamics.core.records.body import HAND_AT_HEAD
from gaze_dynamics.core.stamps import nanoseconds

_LONGEST_GAP = nanoseconds(0.5)  # debounce: a hand that is missed for less has not left
_LONGEST_YAWN = nanoseconds(10.0)  # until then, a hand over the mouth may only cover a yawn


class HandTask:
    def __init__(self, lasting_s: float) -> None:
        self._lasting = nanoseconds(lasting_s)
        self._at_head = self._over_mouth = self._gap = 0
        self.engaged = False

    def add(self, hand: Hand, elapsed: int) -> None:
        """Take a sample and its duration in nanoseconds."""
        if hand in HAND_AT_HEAD:
            self._gap = 0
            if hand == Hand.OVER_MOUTH:
                self._over_mouth += elapsed
            else:
                self._at_head += elapsed
            self.engaged = self._at_head >= self._lasting or self._over_mouth >= _LONGEST_YAWN
        else:
            self._gap += elapsed
            self.engaged = False
            if self._gap >= _LONGEST_GAP:
                self._at_head = self._over_mouth = 0
