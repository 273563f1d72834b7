"""How the driver is, and whether they can take over."""

from dataclasses import dataclass
from math import nan

from gaze_dynamics.core.records.base import Choice, Record, Stamp
from gaze_dynamics.core.records.gaze import Zone


class Attention(Choice):
    UNKNOWN = 0
    ATTENTIVE = 1
    DISTRACTED = 2
    UNRESPONSIVE = 3


class Drowsiness(Choice):
    UNKNOWN = 0
    AWAKE = 1
    DROWSY = 2
    MICROSLEEP = 3
    ASLEEP = 4


class Readiness(Choice):
    UNKNOWN = 0
    NOT_READY = 1
    READY = 2


@dataclass(slots=True, kw_only=True, eq=False)
class DriverState(Record):
    attention: Attention = Attention.UNKNOWN
    drowsiness: Drowsiness = Drowsiness.UNKNOWN
    alert: int = 0  # 0 to 3
    reasons: tuple[str, ...] = ()
    missing_inputs: tuple[str, ...] = ()


@dataclass(slots=True, kw_only=True, eq=False)
class TakeoverReadiness(Record):
    """Past `valid_until` it means unknown, whatever it says."""

    readiness: Readiness = Readiness.UNKNOWN
    reasons: tuple[str, ...] = ()
    takeover_time: float = nan
    takeover_time_p95: float = nan
    look_next: Zone = Zone.UNKNOWN
    valid_until: Stamp = Stamp(0)
