"""The stage that keeps the vehicle's state, from CAN frames or Autoware's reports."""

from collections import defaultdict
from collections.abc import Mapping
from math import inf, isnan, nan
from typing import TYPE_CHECKING

from gaze_dynamics.context.vehicle.grip import TorqueGrip
from gaze_dynamics.context.vehicle.parameters import VehicleParameters
from gaze_dynamics.context.vehicle.signals import Rule, Sum
from gaze_dynamics.core.records import (
    Belt,
    CanFrame,
    ControlMode,
    Grip,
    TurnSignal,
    VehicleReport,
    VehicleState,
)
from gaze_dynamics.core.stage import Stage
from gaze_dynamics.core.stamps import TICK, Order, StampOrder, nanoseconds

if TYPE_CHECKING:  # cantools is slow to import, and Autoware's reports do not need it
    from gaze_dynamics.context.vehicle.can import CanDecoder

_NUMBERS = {"speed", "steering_wheel_angle"}
_TORQUE = "steering_torque"
_REVERSE = "reverse"  # it has a value only while its condition holds


class VehicleStage(Stage):
    """Keeps the latest value of each signal, and publishes them as a VehicleState.

    A state is given for each new speed or steering angle (up to `max_rate_hz`), when an enum
    changes or a pedal is pressed or released, and on ticks while the input is silent. A field that
    the decoder has no rule for is taken from Autoware's reports, or for the grip, from the torque.
    Different signals share stamps and arrive out of order, so a repeated or late stamp is used and
    not dropped.
    """

    def __init__(self, parameters: VehicleParameters, decoder: "CanDecoder | None" = None) -> None:
        self._decoder = decoder
        self._rules = {**_report_rules(parameters), **(decoder.rules if decoder else {})}
        self._fields_of: dict[str, list[str]] = defaultdict(list)
        for field, rule in self._rules.items():
            for name in rule.readings:
                self._fields_of[name].append(field)
        self._never_read = {
            name for rule in (decoder.rules.values() if decoder else ()) for name in rule.readings
        }
        self._period = nanoseconds(1 / parameters.max_rate_hz) if parameters.max_rate_hz else 0
        self._torque_grip = TorqueGrip(parameters)
        self._order = StampOrder()
        self._readings: dict[str, tuple[float, int]] = {}  # value and stamp
        self._fields: dict[str, tuple[float, int]] = {}  # value and the stamp at which it expires
        self._last: VehicleState | None = None
        self._can_rules = decoder.rules if decoder else {}
        self._bus_expiry: float = inf  # when the bus times out, unless another frame comes

    def step(self, record: CanFrame | VehicleReport) -> list[VehicleState]:
        readings = self._read(record)
        if not readings:
            return []
        now = self._advance(record.stamp)
        updated = self._store(readings, record.stamp)
        if type(record) is CanFrame:
            timeouts = (r.timeout for field, r in self._can_rules.items() if field in self._fields)
            self._bus_expiry = now + min(timeouts, default=inf)
        if _TORQUE in updated and _TORQUE in self._fields:
            self._torque_grip.hear(self._fields[_TORQUE][0], now)
        state, last = self._state(now), self._last
        if (
            last is None
            or _choices(state) != _choices(last)
            or (updated & _NUMBERS and now - last.stamp >= self._period)
        ):
            self._last = state
            return [state]
        return []

    def tick(self, now: int) -> list[VehicleState]:
        if self._last and abs(now - self._last.stamp) < TICK:
            return []
        state = self._state(self._advance(now))
        if self._last and state.stamp == self._last.stamp:
            return []
        self._last = state
        return [state]

    def status(self) -> Mapping[str, object]:
        known = self._fresh(self._last.stamp) if self._last else {}
        unknown = (field for field in self._rules if field not in (*known, _REVERSE))
        return {
            "unknown_signals": ", ".join(unknown),
            "bad_frames": self._decoder.bad_frames if self._decoder else 0,
        }

    def problems(self) -> list[str]:
        problems = []
        if self._decoder and self._decoder.bad_frames:
            problems.append(
                f"skipped {self._decoder.bad_frames:,} CAN frames that were shorter than the DBC "
                "says, failed their checksum, or had a multiplexer value that it lacks"
            )
        if self._never_read:
            problems.append(f"no CAN frame carried {', '.join(sorted(self._never_read))}")
        return problems

    def _read(self, record: CanFrame | VehicleReport) -> Mapping[str, float]:
        if isinstance(record, VehicleReport):
            return {record.signal: record.value}
        return self._decoder.read(record) if self._decoder else {}

    def _advance(self, stamp: int) -> int:
        """Advance the clock and return it. It runs backward only on a jump, which resets all."""
        if self._order.check(stamp) is Order.JUMP:
            self._readings, self._fields, self._last = {}, {}, None
        now = stamp if self._order.newest is None else self._order.newest
        if now > self._bus_expiry:
            self._forget_bus()
        return now

    def _forget_bus(self) -> None:
        """Drop all CAN values. The fastest has timed out, so slower ones may be stale too."""
        self._bus_expiry = inf
        for field, rule in self._can_rules.items():
            self._fields.pop(field, None)
            for name in rule.readings:
                self._readings.pop(name, None)

    def _store(self, readings: Mapping[str, float], stamp: int) -> set[str]:
        """Store readings, and return the fields that they affect.

        A field expires a timeout after its oldest reading.
        """
        held, updated = self._readings, set()
        for name, value in readings.items():
            if name in self._fields_of and (name not in held or held[name][1] <= stamp):
                held[name] = value, stamp
                self._never_read.discard(name)
                updated.update(self._fields_of[name])
        for field in updated:
            rule = self._rules[field]
            if all(name in held for name in rule.readings):
                values, stamps = zip(*(held[name] for name in rule.readings), strict=True)
                self._fields[field] = rule.value(values), min(stamps) + rule.timeout
        return updated

    def _fresh(self, now: int) -> dict[str, float]:
        return {
            field: value
            for field, (value, end) in self._fields.items()
            if now <= end and not isnan(value)
        }

    def _state(self, now: int) -> VehicleState:
        fresh = self._fresh(now)
        speed = fresh.get("speed", nan)
        felt = _TORQUE in fresh and "grip" not in self._rules
        return VehicleState(
            stamp=now,
            speed=-abs(speed) if speed and _REVERSE in fresh else speed,
            steering_wheel_angle=fresh.get("steering_wheel_angle", nan),
            turn_signal=TurnSignal(int(fresh.get("turn_signal", 0))),
            control_mode=ControlMode(int(fresh.get("control_mode", 0))),
            steering_torque=fresh.get(_TORQUE, nan),
            grip=self._torque_grip.grip if felt else Grip(int(fresh.get("grip", 0))),
            accelerator=float(fresh.get("accelerator", nan)),
            brake=float(fresh.get("brake", nan)),
            belt=Belt(int(fresh.get("belt", 0))),
        )


def _choices(state: VehicleState) -> tuple[int, ...]:
    pedals = state.accelerator > 0, state.brake > 0
    return state.turn_signal, state.control_mode, state.grip, state.belt, *pedals


def _report_rules(parameters: VehicleParameters) -> dict[str, Rule]:
    return {
        "speed": Sum(("speed",), nanoseconds(parameters.speed_timeout_s)),
        "steering_wheel_angle": Sum(
            ("tyre_angle",), nanoseconds(parameters.steering_timeout_s), parameters.steering_ratio
        ),
        "turn_signal": Sum(("turn_signal",), nanoseconds(parameters.turn_signal_timeout_s)),
        "control_mode": Sum(("control_mode",), nanoseconds(parameters.control_mode_timeout_s)),
    }
