"""Decides which signal the driver should hear, and when. Times are seconds on a steady clock."""

from enum import Enum
from math import inf

from gaze_dynamics.core.records import DriverState, VehicleState
from gaze_dynamics.state.alerts import STANDING_KMH
from gaze_dynamics.state.parameters import KMH

# The state's arrival counts, and not its stamp: a warning that is late must still be heard.
_LOST_S = 1.0
_START_UP_S = 30.0
_HOLD_S = 10.0  # an alert outlasts the monitor by this long, which is enough for a restart
_FAULT_SIGNALS = 3
# An alert falls silent once neither it has risen nor the car has moved for this long.
_LONGEST_STANDING_S, _LONGEST_WITHOUT_SPEED_S = 30.0, 300.0


class Signal(Enum):
    """The values are the alert levels."""

    FAULT = 0  # the monitor has stopped
    NOTICE = 1
    WARNING = 2
    EMERGENCY = 3


_PERIOD_S = {Signal.FAULT: 2.0, Signal.NOTICE: 2.0, Signal.WARNING: 1.0, Signal.EMERGENCY: 0.0}


class Sounding:
    def __init__(self, now: float) -> None:
        self._level = 0
        self._lost_at = now + _START_UP_S
        self._urgent_at = now  # when the alert last rose, or the car last moved
        self._standing = False  # by the last known speed
        self._faults_left = _FAULT_SIGNALS
        self._last: Signal | None = None
        self._last_at = -inf

    def hear_state(self, state: DriverState, now: float) -> None:
        level = min(max(state.alert, 0), Signal.EMERGENCY.value)
        if level > self._level:
            self._urgent_at = now
        self._level, self._lost_at, self._faults_left = level, now + _LOST_S, _FAULT_SIGNALS

    def hear_vehicle(self, vehicle: VehicleState, now: float) -> None:
        speed_kmh = abs(vehicle.speed) * KMH
        if speed_kmh >= STANDING_KMH:
            self._standing, self._urgent_at = False, now
        elif speed_kmh < STANDING_KMH:  # an unknown speed is neither
            self._standing = True

    def take(self, now: float) -> Signal | None:
        """The signal to begin now, if any. Ask only while the speaker is free."""
        signal = self._wanted(now)
        if signal is None or (signal is self._last and now - self._last_at < _PERIOD_S[signal]):
            return None
        self._last, self._last_at = signal, now
        self._faults_left -= signal is Signal.FAULT
        return signal

    def _wanted(self, now: float) -> Signal | None:
        longest_s = _LONGEST_STANDING_S if self._standing else _LONGEST_WITHOUT_SPEED_S
        if self._level and now - self._urgent_at < longest_s and now < self._lost_at + _HOLD_S:
            return Signal(self._level)
        return Signal.FAULT if now >= self._lost_at and self._faults_left else None
