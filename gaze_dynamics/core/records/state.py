"""The driver's state, and whether they can take over."""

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


class ReadyBasis(Choice):
    UNKNOWN = 0  # the driver is not ready
    EYES = 1
    HEAD_AND_HANDS = 2  # the eyes are hidden, and the driver took the wheel on request


class Availability(Choice):
    UNKNOWN = 0
    UNAVAILABLE = 1
    AVAILABLE = 2


class TimeSource(Choice):
    """Whether a takeover time comes from published studies or from a fitted model."""

    UNKNOWN = 0
    LITERATURE = 1
    FIT = 2


@dataclass(slots=True, kw_only=True, eq=False)
class DriverState(Record):
    """The driver's attention and drowsiness, the alert, and the measures behind them.

    Durations and `attention_buffer` are in seconds. `perclos` is the share of recent time with shut
    eyes, leaving out blinks. `reasons` lists the gravest first.
    """

    attention: Attention = Attention.UNKNOWN
    drowsiness: Drowsiness = Drowsiness.UNKNOWN
    alert: int = 0  # 0 to 3
    reasons: tuple[str, ...] = ()
    missing_inputs: tuple[str, ...] = ()
    attention_buffer: float = nan  # AttenD
    off_road_time: float = nan  # in the present look away
    time_sharing: float = nan  # recent time off the road without a proper look back
    eyes_closed_time: float = nan  # in the present closure
    perclos: float = nan
    blink_duration: float = nan  # the recent mean
    yawns: int = 0  # recent ones
    drowsiness_level: float = nan  # 0 to 1, from the movement of the lids
    valid_until: Stamp = Stamp(0)


@dataclass(slots=True, kw_only=True, eq=False)
class TakeoverReadiness(Record):
    """Whether the driver can take over. After `valid_until`, treat it as unknown."""

    readiness: Readiness = Readiness.UNKNOWN
    reasons: tuple[str, ...] = ()
    takeover_time: float = nan
    takeover_time_p95: float = nan
    time_source: TimeSource = TimeSource.UNKNOWN
    availability: Availability = Availability.UNKNOWN
    since_road: float = nan  # NaN before the first look there
    since_left_mirror: float = nan
    since_right_mirror: float = nan
    since_rearview_mirror: float = nan
    look_next: Zone = Zone.UNKNOWN
    look_next_gap: float = nan  # to the vehicle there; NaN if none is the cause
    valid_until: Stamp = Stamp(0)
    basis: ReadyBasis = ReadyBasis.UNKNOWN
