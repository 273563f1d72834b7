"""Gaze over time, and the forecast made from it."""

from dataclasses import dataclass
from math import nan

from gaze_dynamics.core.records.base import Floats, Record, Trait, floats
from gaze_dynamics.core.records.gaze import Zone
from gaze_dynamics.core.records.lane import Side

TIME_CONSTANTS = (0.5, 1.5, 4.0, 15.0)  # seconds; the rows of `GazeDynamics.recent`


@dataclass(slots=True, kw_only=True, eq=False)
class Glance(Record):
    """A finished glance. `stamp` is its end, and the start of the next."""

    traits = Trait.SPORADIC

    zone: Zone = Zone.UNKNOWN
    duration: float = 0.0


@dataclass(slots=True, kw_only=True, eq=False)
class GazeDynamics(Record):
    """Descriptors of the window that ends at `stamp`, and histories, indexed by zone."""

    window: float = 0.0
    coverage: float = 0.0  # share of the window since the input began; gaps count as `unknown`
    accumulation: Floats = floats(len(Zone))  # share of the covered time
    frequency: Floats = floats(len(Zone))  # glances per second
    duration: Floats = floats(len(Zone))  # of the longest glance, in seconds
    recent: Floats = floats(len(TIME_CONSTANTS), len(Zone))  # exponentially weighted shares
    since_seen: Floats = floats(len(Zone))  # NaN before the first glance there
    road_azimuth: float = nan  # the newest sample's, if it is through the windshield


@dataclass(slots=True, kw_only=True, eq=False)
class Maneuver(Record):
    """A maneuver forecast. The arrays follow `labels`, and are NaN if there is no forecast."""

    labels: tuple[str, ...] = ()
    probabilities: Floats = floats(-1)
    fitness: Floats = floats(-1)
    alarm: str = ""  # one of `labels` for as long as its probability is high enough, or empty
    gaze_probabilities: Floats = floats(-1)  # these two leave the context out
    gaze_alarm: str = ""
    cues: tuple[str, ...] = ()  # the context that went into `probabilities`
    # An occupied side that the driver heads for without having looked.
    unchecked_side: Side = Side.UNKNOWN
