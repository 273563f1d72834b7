"""AttenD: Kircher and Ahlström, "Issues related to the driver distraction detection algorithm
AttenD" (2009)."""

from gaze_dynamics.core.stamps import nanoseconds
from gaze_dynamics.state.distraction import LongGlance
from gaze_dynamics.state.parameters import StateParameters
from gaze_dynamics.state.sensing import Sample


class AttentionBuffer:
    """Drains off the road and refills on it. A blink on the road or a long loss does neither."""

    def __init__(self, parameters: StateParameters) -> None:
        self._size = self.level = nanoseconds(parameters.buffer_s)
        self._latency = nanoseconds(parameters.buffer_latency_s)
        self._grace = nanoseconds(parameters.buffer_grace_s)
        self._in_check = False
        self.empty = False  # until it is half full again, so that the state does not chatter

    def advance(self, sample: Sample, elapsed: int, glance: LongGlance, long_closure: bool) -> None:
        if sample.road:
            if self.level < self._size and glance.on_road > self._latency:
                refill = min(elapsed, glance.on_road - self._latency)
                self.level = min(self.level + refill, self._size)
                self.empty = self.empty and 2 * self.level < self._size
        elif drain := glance.growth:
            if sample.off_road:
                self._in_check = sample.check
            if self._in_check:
                drain = min(drain, max(glance.duration - self._grace, 0))
            self.level = max(self.level - drain, 0)
            self.empty = self.empty or (glance.away and drain > 0 and not self.level)
        elif long_closure and sample.shut:
            self.level = max(self.level - elapsed, 0)
