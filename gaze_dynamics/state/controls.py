"""What the driver does with the wheel, the pedals, the turn signal and the belt."""

from math import inf

from gaze_dynamics.core.records import Belt, ControlMode, Grip, VehicleState
from gaze_dynamics.core.stamps import nanoseconds

# A pedal's sensor seldom rests at exactly zero, and a foot may lie on it.
_PRESSED = 0.05
# A resting hand makes a torque or touch sensor flicker. Taking the wheel differs from that in that
# the hands were clearly off before, and stay on.
CLEARLY_OFF, CLEARLY_ON = nanoseconds(1.0), nanoseconds(0.3)


def presses_a_pedal(vehicle: VehicleState) -> bool:
    return vehicle.accelerator >= _PRESSED or vehicle.brake >= _PRESSED


def gives_input(vehicle: VehicleState) -> bool:
    """Whether the driver holds the wheel or presses a pedal."""
    return vehicle.grip == Grip.HANDS_ON or presses_a_pedal(vehicle)


class Controls:
    """Times are in nanoseconds. A `since` is infinite while its condition does not hold."""

    def __init__(self) -> None:
        self._before = VehicleState(stamp=0)
        self._hands_off_since: float = inf
        self._was_clearly_off = False
        self._heard_at: float = -inf
        self.used_at: float = -inf
        self.hands_on_since: float = inf
        self.manual_since: float = inf
        # It stays open through a gap in the signal, because only the buckle can show that it shut.
        self.belt_open = False

    def hear(self, vehicle: VehicleState, stamp: int) -> None:
        """`stamp` is the state's time on the monitor's clock."""
        self._heard_at = stamp
        if gives_input(vehicle) or self._moves_the_stalk(vehicle):
            self.used_at = stamp
        if vehicle.grip != Grip.HANDS_ON:
            self.hands_on_since = inf
        elif self.hands_on_since == inf:
            self.hands_on_since = stamp
            self._was_clearly_off = stamp - self._hands_off_since >= CLEARLY_OFF
        off, manual = vehicle.grip == Grip.HANDS_OFF, vehicle.control_mode == ControlMode.MANUAL
        self._hands_off_since = min(self._hands_off_since, stamp) if off else inf
        self.manual_since = min(self.manual_since, stamp) if manual else inf
        if vehicle.belt:
            self.belt_open = vehicle.belt == Belt.OPEN
        self._before = vehicle

    def forget_if_silent(self, since: int) -> None:
        """With no state since that time, nobody knows who drives or where the hands have been."""
        if self._heard_at < since:
            self._hands_off_since = self.hands_on_since = self.manual_since = inf

    def took_the_wheel(self, after: int, now: int) -> bool:
        """Whether the driver deliberately took hold of the wheel after that time, and holds it."""
        return self._was_clearly_off and after < self.hands_on_since <= now - CLEARLY_ON

    def _moves_the_stalk(self, vehicle: VehicleState) -> bool:
        before, signal = self._before.turn_signal, vehicle.turn_signal
        automated = vehicle.control_mode == ControlMode.AUTOMATED
        return bool(before and signal) and signal != before and not automated
