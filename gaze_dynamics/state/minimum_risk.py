"""Decides when to ask the driving stack for a minimum-risk maneuver, and when to withdraw that.

An unresponsive driver starts the request. Only positive evidence ends it: a lasting `ready`,
together with a control that the driver has newly taken hold of. All times are in nanoseconds, on
the clock by which the messages expire.
"""

from enum import Enum, auto
from math import inf, isnan

from gaze_dynamics.core.records import DriverState, Grip, Readiness, TakeoverReadiness, VehicleState
from gaze_dynamics.core.stamps import SECOND
from gaze_dynamics.state import reasons
from gaze_dynamics.state.alerts import LEVELS
from gaze_dynamics.state.contract import is_valid
from gaze_dynamics.state.controls import CLEARLY_OFF, CLEARLY_ON, presses_a_pedal

READY_FOR = 3 * SECOND
# A driver who wakes grabs the wheel at once, but is ready only after 2 s of watching the road.
_BEFORE_READY = 3 * SECOND
_VEHICLE_TIMEOUT = SECOND


class Ask(Enum):
    REQUEST = auto()
    CANCEL = auto()


class _Control:
    """The wheel or the pedals. A hand or a foot that was there all along is no act."""

    def __init__(self) -> None:
        self._off_since: float = inf
        self.taken_at: float = inf  # infinite unless it is held, and was clearly free before

    def hear(self, now: int, *, held: bool, free: bool) -> None:
        if not held:
            self.taken_at = inf
        elif now - self._off_since >= CLEARLY_OFF:
            self.taken_at = now
        self._off_since = min(self._off_since, now) if free else inf


class MinimumRisk:
    """`requested` says that the maneuver should stand, and `confirmed` that the stack has it."""

    def __init__(self) -> None:
        self.requested = self.confirmed = False
        self._state: DriverState | None = None
        self._readiness: TakeoverReadiness | None = None
        self._ready_since: float = inf
        self._ready_at = self._vehicle_at = 0
        self._wheel, self._pedals = _Control(), _Control()

    def hear_state(self, state: DriverState, now: int) -> None:
        self._state = state
        if state.alert:
            self._ready_since = inf
        if self._is_unresponsive(now) and not self.requested:
            self.requested, self.confirmed = True, False
            self._wheel.taken_at = self._pedals.taken_at = inf

    def hear_readiness(self, readiness: TakeoverReadiness, now: int) -> None:
        unbroken = self._is_ready(now)
        self._readiness, self._ready_at = readiness, now
        if not (unbroken and self._is_ready(now)):
            self._ready_since = inf
        if self._is_ready(now):
            self._ready_since = min(self._ready_since, now)

    def hear_vehicle(self, vehicle: VehicleState, now: int) -> None:
        if abs(now - vehicle.stamp) > _VEHICLE_TIMEOUT:
            return
        if abs(now - self._vehicle_at) > _VEHICLE_TIMEOUT:  # nobody saw what happened meanwhile
            self._wheel, self._pedals = _Control(), _Control()
        self._vehicle_at, grip = now, vehicle.grip
        self._wheel.hear(now, held=grip == Grip.HANDS_ON, free=grip == Grip.HANDS_OFF)
        pressed = presses_a_pedal(vehicle)
        known = not (isnan(vehicle.accelerator) and isnan(vehicle.brake))
        self._pedals.hear(now, held=pressed, free=known and not pressed)

    def hear_list(self, now: int, *, listed: bool) -> None:
        """Take the stack's own word on whether it holds our request.

        A request from before a restart is adopted. One that somebody else has cancelled is made
        again, unless the driver is lastingly ready.
        """
        if listed:
            self.requested = True
        elif self.confirmed and self._is_lastingly_ready(now):
            self.requested = False
        self.confirmed = listed

    def lose_contact(self) -> None:
        """The stack has gone, and will have forgotten the request when it is back."""
        self.confirmed = False

    def confirm(self, ask: Ask, now: int) -> None:
        """The stack has answered that it did as asked."""
        self.confirmed = ask is Ask.REQUEST
        self.requested = self.confirmed or self._is_unresponsive(now)

    def due(self, now: int) -> Ask | None:
        """What to send now. It stays due until it is confirmed, or its grounds are gone."""
        if not self.requested:
            return None
        if self._is_lastingly_ready(now) and self._has_taken_a_control(now):
            return Ask.CANCEL
        return None if self.confirmed else Ask.REQUEST

    def knows_the_driver(self, now: int) -> bool:
        return self._state is not None and is_valid(self._state, now)

    def _is_unresponsive(self, now: int) -> bool:
        state = self._state
        return bool(state and is_valid(state, now) and state.alert == LEVELS[reasons.UNRESPONSIVE])

    def _is_ready(self, now: int) -> bool:
        last = self._readiness
        return bool(last and is_valid(last, now) and last.readiness == Readiness.READY)

    def _is_lastingly_ready(self, now: int) -> bool:
        # Only the time between messages counts, so that the last word of a dead monitor cannot.
        lasted = self._ready_at - self._ready_since
        return lasted >= READY_FOR and self._is_ready(now) and self.knows_the_driver(now)

    def _has_taken_a_control(self, now: int) -> bool:
        return abs(now - self._vehicle_at) <= _VEHICLE_TIMEOUT and any(
            self._ready_since - _BEFORE_READY <= control.taken_at <= self._vehicle_at - CLEARLY_ON
            for control in (self._wheel, self._pedals)
        )
