"""What the monitor is told, and how the driver responds to a request to take over."""

from dataclasses import dataclass
from math import nan

from gaze_dynamics.core.records.base import Choice, Record, Stamp, Trait
from gaze_dynamics.core.records.gaze import Zone


@dataclass(slots=True, kw_only=True, eq=False)
class TakeoverRequest(Record):
    """From the planner. The first active one begins a takeover, and repeats change nothing."""

    traits = Trait.SPORADIC

    active: bool = False
    time_budget: float = nan  # the seconds that the driver is given; 0 or NaN for no limit


class Progress(Choice):
    """How far the driver has got. Up to `IN_CONTROL`, a higher value is further."""

    UNKNOWN = 0
    REQUESTED = 1
    LOOKED_AT_ROAD = 2
    LOOKED_AT_MIRROR = 3
    LOOKED_AT_VEHICLE = 4
    HANDS_ON = 5
    IN_CONTROL = 6
    NO_RESPONSE = 7  # the time is up, and the driver is not in control


@dataclass(slots=True, kw_only=True, eq=False)
class TakeoverResponse(Record):
    """One takeover so far. Durations are seconds from the request, and NaN until they happen."""

    traits = Trait.SPORADIC

    requested: Stamp = Stamp(0)
    progress: Progress = Progress.UNKNOWN
    ended: bool = False  # this is the last record of the takeover
    condition: str = "unknown"  # the driver's at the request
    first_road_glance: float = nan
    first_mirror_glance: float = nan
    first_vehicle_glance: float = nan
    vehicle_zone: Zone = Zone.UNKNOWN  # where `look_next` named a vehicle, if it has
    hands_on: float = nan
    elapsed: float = nan  # until now, or until the takeover ended
    time_budget: float = nan


class Action(Choice):
    UNKNOWN = 0
    NEW_DRIVER = 1
    LEARN_FRONT = 2
    ACKNOWLEDGE = 3


@dataclass(slots=True, kw_only=True, eq=False)
class Command(Record):
    """Something that the driver or an operator asks of the stages."""

    traits = Trait.SPORADIC

    action: Action = Action.UNKNOWN
