"""Long distraction: one look away from the road. After Euro NCAP."""

from gaze_dynamics.core.records import Zone
from gaze_dynamics.core.stamps import nanoseconds
from gaze_dynamics.state.parameters import StateParameters
from gaze_dynamics.state.sensing import NO_FACE, SIDE_WINDSHIELDS, Sample
from gaze_dynamics.state.timers import Spell


class LongGlance:
    """Times the present look away, through flicker, blinks and losses of tracking.

    The look is excused for as long as it is made of short checks. Once it is not, all of it counts.
    """

    def __init__(self, parameters: StateParameters) -> None:
        self._flicker = nanoseconds(parameters.flicker_s)
        self._bridge = nanoseconds(parameters.bridge_s)
        self._limit = nanoseconds(parameters.long_glance_s)
        self._stare = nanoseconds(parameters.check_s)
        self._chain = nanoseconds(parameters.check_chain_s)
        self._spell = Spell(self._flicker)
        enough = max(parameters.alert_hold_s, parameters.time_sharing_reset_s)
        self._most_steady = nanoseconds(enough + parameters.bridge_s)
        self._lost = 0
        self.dwell: dict[Zone, int] = {}  # time in each zone during this look
        self.duration = 0
        self.growth = 0  # of `duration`, in the last step
        self.excused = True
        self.away = False  # for longer than a flicker
        self.too_long = False
        self.on_road = 0  # time seen on the road since the last look away, closure or loss
        self.steady = 0  # the same, worn down by flicker and blinks: mere snatches never add up

    def advance(self, sample: Sample, elapsed: int, long_closure: bool) -> None:
        self.growth = 0
        self._lost = self._lost + elapsed if sample.loss else 0
        if sample.road:
            self.on_road += elapsed
            if self.duration and self._spell.contradict(elapsed):
                self._end()
        elif sample.off_road:
            self._dwell_in(sample, elapsed)
            self._extend(elapsed)
        elif self.away:
            # A driver who vanishes while looking away has not come back to the road. After a
            # mere check, that takes a working camera to show.
            vanished = sample is NO_FACE or (sample.gone and not self.excused)
            if vanished or self._lost <= self._bridge:
                self._extend(elapsed)
        elif long_closure or self._lost > self._bridge:
            self.on_road = 0
        change = elapsed * (sample.road - sample.shut - 2 * sample.off_road)
        self.steady = max(min(self.steady + change, self.on_road, self._most_steady), 0)

    def _dwell_in(self, sample: Sample, elapsed: int) -> None:
        dwell = self.dwell[sample.zone] = self.dwell.get(sample.zone, 0) + elapsed
        longest = self._stare if sample.check else self._flicker
        if dwell >= longest and sample.zone not in SIDE_WINDSHIELDS:
            self.excused = False

    def _extend(self, elapsed: int) -> None:
        self.growth = self._spell.extend(elapsed)
        self.duration = self._spell.duration
        if self.duration >= self._flicker:
            self.away, self.on_road = True, 0
            self.excused = self.excused and self.duration < self._chain
            self.too_long = not self.excused and self.duration >= self._limit

    def _end(self) -> None:
        self.dwell.clear()
        self.duration = 0
        self.excused, self.away, self.too_long = True, False, False
