"""What the vehicle, the lane and the surroundings say about a lane change to each side."""

from collections import deque
from dataclasses import dataclass
from math import isfinite, nan
from typing import Generic

from gaze_dynamics.core.records import (
    LaneState,
    Marking,
    Occupancy,
    Surroundings,
    VehicleState,
)
from gaze_dynamics.core.records.base import AnyRecord
from gaze_dynamics.core.stamps import JUMP
from gaze_dynamics.core.timing import fresh

SIDES = ("left", "right")
_MAX_KEPT = 2000  # 2 s of the fastest vehicle bus, for gaze that arrives later than its context


@dataclass(slots=True)
class Cues:
    """The vehicle's context at one moment. Each side is `left`, `right` or empty."""

    speed: float = nan
    steering: float = nan
    signal: str = ""
    drift: str = ""
    solid: tuple[str, ...] = ()
    occupied: tuple[str, ...] = ()
    free: tuple[str, ...] = ()  # a side that is neither free nor occupied is unknown

    @property
    def sided(self) -> bool:
        """Whether any cue makes a maneuver to one side more or less likely."""
        return bool(self.signal or self.drift or self.solid or self.occupied)

    def names(self) -> tuple[str, ...]:
        """Return the active cues as `Maneuver.cues` names them, such as `signal_left`."""
        speed = ("speed",) if isfinite(self.speed) else ()
        if not self.sided:
            return speed
        sided = {
            "signal": [self.signal],
            "drift": [self.drift],
            "solid": self.solid,
            "occupied": self.occupied,
        }
        names = [f"{cue}_{side}" for cue, sides in sided.items() for side in sides if side]
        return *speed, *names


class Context:
    """Buffers the context inputs, and looks up each one's latest record at or before a stamp.

    A record that is older than `timeout` nanoseconds is left out.
    """

    def __init__(self, timeout: int, drift_horizon_s: float) -> None:
        self._vehicle = _Stream[VehicleState](timeout)
        self._lane = _Stream[LaneState](timeout)
        self._surroundings = _Stream[Surroundings](timeout)
        self._drift_horizon_s = drift_horizon_s

    def add(self, record: VehicleState | LaneState | Surroundings) -> None:
        if isinstance(record, VehicleState):
            self._vehicle.add(record)
        elif isinstance(record, LaneState):
            self._lane.add(record)
        else:
            self._surroundings.add(record)

    def at(self, stamp: int) -> Cues:
        """Return the cues at a stamp in nanoseconds. An input that is missing gives no cue."""
        cues = Cues()
        if vehicle := self._vehicle.at(stamp):
            cues.speed, cues.steering = vehicle.speed, vehicle.steering_wheel_angle
            cues.signal = _side(vehicle.turn_signal.label)
        if lane := self._lane.at(stamp):
            if lane.time_to_crossing <= self._drift_horizon_s:
                cues.drift = _side(lane.drift.label)
            markings = zip(SIDES, (lane.left_marking, lane.right_marking), strict=True)
            cues.solid = tuple(side for side, marking in markings if marking == Marking.SOLID)
        if around := self._surroundings.at(stamp):
            seen = {
                "left": {around.left_lane, around.left_blind_spot},
                "right": {around.right_lane, around.right_blind_spot},
            }
            cues.occupied = tuple(side for side in SIDES if Occupancy.OCCUPIED in seen[side])
            cues.free = tuple(side for side in SIDES if seen[side] == {Occupancy.FREE})
        return cues


def _side(label: str) -> str:
    return label if label in SIDES else ""


class _Stream(Generic[AnyRecord]):
    def __init__(self, timeout: int) -> None:
        self._timeout = timeout
        self._records: deque[AnyRecord] = deque(maxlen=_MAX_KEPT)

    def add(self, record: AnyRecord) -> None:
        records = self._records
        if not records or record.stamp >= records[-1].stamp:
            records.append(record)
        elif record.stamp < records[-1].stamp - JUMP:
            records.clear()
            records.append(record)

    def at(self, stamp: int) -> AnyRecord | None:
        records = self._records
        while len(records) > 1 and records[1].stamp <= stamp:
            records.popleft()
        earlier = records[0] if records and records[0].stamp <= stamp else None
        return fresh(earlier, stamp, self._timeout)
