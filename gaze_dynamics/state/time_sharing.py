"""Short distraction: looks away that add up (visual attention time sharing). After Euro NCAP."""

from gaze_dynamics.core.stamps import nanoseconds
from gaze_dynamics.state.long_glance import LongGlance
from gaze_dynamics.state.parameters import StateParameters
from gaze_dynamics.state.sample import Sample
from gaze_dynamics.state.window import WindowSum

# Rounded stamps must not leave a sum just short, to wait for the next glance.
_ROUNDING = nanoseconds(0.01)


class TimeSharing:
    def __init__(self, parameters: StateParameters) -> None:
        self._limit = nanoseconds(parameters.time_sharing_s) - _ROUNDING
        self._reset = nanoseconds(parameters.time_sharing_reset_s)
        self._check_discount = 1 - parameters.check_weight
        self._discounted = 0  # of this look, and owed if it turns out to be no check
        self.sum = WindowSum(nanoseconds(parameters.time_sharing_window_s))
        self.too_much = False

    def advance(self, sample: Sample, glance: LongGlance, now: int) -> None:
        if amount := glance.growth:
            if amount == glance.duration:
                self._discounted = 0
            if not glance.excused:
                amount, self._discounted = amount + self._discounted, 0
            elif sample.check or not sample.off_road:
                discount = round(amount * self._check_discount)
                amount -= discount
                self._discounted += discount
            self.sum.add(now, amount)
        if self.sum.total:
            if sample.road and glance.steady >= self._reset:
                self.sum.clear()
            self.sum.expire(now)
            self.too_much = self.sum.total >= self._limit
