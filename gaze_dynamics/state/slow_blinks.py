"""A fading count of slow blinks, which of the lids' measures best follows sleep loss."""

from math import exp

from gaze_dynamics.core.stamps import nanoseconds
from gaze_dynamics.state.closure import Closure
from gaze_dynamics.state.drowsiness_parameters import DrowsinessParameters
from gaze_dynamics.state.sensing import Sample

# Trackers differ in how deep a blink reads, and much less in its length at half height.
_LOW = 0.5
_RECENT = nanoseconds(3.0)  # the time over which the opening between blinks is averaged
_SQUINT = nanoseconds(1.0)  # lids that stay low for longer without shutting are a squint
_FULLY_SLOW = nanoseconds(0.6)  # how much too long a blink must be to count as a whole one


class SlowBlinks:
    """A blink lasts while the lids are shut, or under half of this driver's recent opening.

    None counts for more than one, since a single closure is no trend.
    """

    def __init__(self, parameters: DrowsinessParameters) -> None:
        self._normal = nanoseconds(parameters.slow_blink_from_s)
        self._memory = nanoseconds(parameters.slow_blink_memory_s)
        self._recent_opening = 1.0
        self._shut = self._low = 0  # the two parts of the blink under way
        self._yawned = False
        self.count = 0.0

    def advance(
        self, sample: Sample, elapsed: int, opening: float, closure: Closure, yawning: bool
    ) -> None:
        if not sample.eyes:
            if not closure.long:  # glare may hide some frames of a long one
                self._end()
            return
        self.count *= exp(-elapsed / self._memory)
        # A look down lowers the lids too. An opening of 0 in open eyes is a field left unset.
        measured = sample.road and opening > 0
        if sample.shut:
            self._shut += elapsed
        elif measured and opening < _LOW * self._recent_opening:
            self._low += elapsed
            if self._low > _SQUINT:
                self._low, self._recent_opening = 0, opening
        else:
            if measured:
                share = min(elapsed / _RECENT, 1.0)
                self._recent_opening += share * (min(opening, 1.0) - self._recent_opening)
            # The lids' fall into a look down may read as a blink.
            self._end(counts=sample.road or closure.long)
            return
        self._yawned = self._yawned or yawning

    def _end(self, counts: bool = True) -> None:
        if counts and self._shut and not self._yawned:
            excess = self._shut + self._low - self._normal
            self.count += min(max(excess / _FULLY_SLOW, 0.0), 1.0)
        self._shut = self._low = 0
        self._yawned = False
