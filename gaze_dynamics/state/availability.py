"""Whether the driver is there and awake, attentive or not. After UN R157."""

from math import inf

from gaze_dynamics.core.records import Availability
from gaze_dynamics.core.stamps import nanoseconds
from gaze_dynamics.state.distraction import LongGlance
from gaze_dynamics.state.parameters import StateParameters
from gaze_dynamics.state.sensing import Sample

# A sign of life this near to shut eyes is the blink itself, and no second activity.
_AROUND_A_BLINK_S = 0.5
_AROUND_A_BLINK = nanoseconds(_AROUND_A_BLINK_S)


class Activities:
    """When the driver last blinked, moved and used a control. Open eyes are no activity."""

    def __init__(self, parameters: StateParameters, start: int) -> None:
        self._window = nanoseconds(parameters.availability_window_s)
        self._life = nanoseconds(parameters.life_s)
        self._start = self._eyes_seen_at = start
        self._shut_at: float = -inf
        self._sign_at: float = inf  # a sign of life that may yet turn out to be a blink
        self._blinked_at: float = -inf
        self._moved_at: float = -inf
        self.controlled_at: float = -inf

    def advance(
        self, sample: Sample, since_life: float, blinked: bool, glance: LongGlance, now: int
    ) -> None:
        if sample.eyes:
            self._eyes_seen_at = now
        if blinked:
            self._blinked_at = now
        if sample.shut:
            self._shut_at, self._sign_at = now, inf
        elif now - self._sign_at >= _AROUND_A_BLINK:
            self._moved_at, self._sign_at = now, inf
        # Zero is also what a message holds if its publisher never set the field.
        elif 0 < since_life < _AROUND_A_BLINK_S and now - self._shut_at > 3 * _AROUND_A_BLINK:
            self._sign_at = min(self._sign_at, now)
        # Only as it sets out: a head that stays down is not moving.
        if glance.away and not glance.too_long and sample.off_road and not sample.lowered:
            self._moved_at = now

    def is_still_and_hidden(self, now: int) -> bool:
        """As a sleeper behind sunglasses would be."""
        return now - max(self._eyes_seen_at, self._moved_at) > self._life

    def availability(self, now: int, seems_awake: bool) -> Availability:
        """One who `seems_awake` may do more than the input shows, as in a log without blinks."""
        oldest = now - self._window
        _, second_latest, _ = sorted((self._blinked_at, self._moved_at, self.controlled_at))
        if second_latest >= oldest:
            return Availability.AVAILABLE
        undecided = seems_awake or self._start > oldest
        return Availability.UNKNOWN if undecided else Availability.UNAVAILABLE
