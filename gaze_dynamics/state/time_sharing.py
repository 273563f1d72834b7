"""Short distraction: looks away that add up (visual attention time sharing). After Euro NCAP."""

from gaze_dynamics.core.freshness import fresh
from gaze_dynamics.core.records import ControlMode, VehicleState
from gaze_dynamics.core.stamps import nanoseconds
from gaze_dynamics.state.distraction import LongGlance
from gaze_dynamics.state.parameters import KMH, StateParameters
from gaze_dynamics.state.sensing import Sample
from gaze_dynamics.state.window import WindowSum

# Rounded stamps must not leave a sum just short, to wait for the next glance.
_ROUNDING = nanoseconds(0.01)


class TimeSharing:
    """Checks made while driving slowly, as at a junction, count toward the state but no alert."""

    def __init__(self, parameters: StateParameters) -> None:
        self._limit = nanoseconds(parameters.time_sharing_s) - _ROUNDING
        self._reset = nanoseconds(parameters.time_sharing_reset_s)
        self._check_discount = 1 - parameters.check_weight
        self._discounted = 0  # of this look, and owed if it turns out to be no check
        self.sum = WindowSum(nanoseconds(parameters.time_sharing_window_s))
        self._slow_checks = WindowSum(nanoseconds(parameters.time_sharing_window_s))
        self._slow_below = parameters.alert_speed_kmh / KMH
        self._timeout = nanoseconds(parameters.context_timeout_s)
        self._slow: VehicleState | None = None
        self.too_much = self.too_much_at_speed = False

    def hear(self, vehicle: VehicleState) -> None:
        driven = vehicle.control_mode != ControlMode.AUTOMATED
        self._slow = vehicle if driven and abs(vehicle.speed) < self._slow_below else None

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
            if glance.excused and fresh(self._slow, now, self._timeout):
                self._slow_checks.add(now, amount)
        if self.sum.total:
            if sample.road and glance.steady >= self._reset:
                self.sum.clear()
                self._slow_checks.clear()
            self.sum.expire(now)
            self._slow_checks.expire(now)
            self.too_much = self.sum.total >= self._limit
            self.too_much_at_speed = self.sum.total - self._slow_checks.total >= self._limit
