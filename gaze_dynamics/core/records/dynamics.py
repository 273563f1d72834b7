"""Gaze over time, and the forecast made from it."""

from dataclasses import dataclass

from gaze_dynamics.core.records.base import Floats, Record, floats
from gaze_dynamics.core.records.gaze import Zone


@dataclass(slots=True, kw_only=True, eq=False)
class Glance(Record):
    """A finished glance. `stamp` is its end."""

    zone: Zone = Zone.UNKNOWN
    duration: float = 0.0


@dataclass(slots=True, kw_only=True, eq=False)
class GazeDynamics(Record):
    """Descriptors of the window that ends at `stamp`, indexed by zone."""

    window: float = 0.0
    accumulation: Floats = floats(len(Zone))
    frequency: Floats = floats(len(Zone))
    duration: Floats = floats(len(Zone))


@dataclass(slots=True, kw_only=True, eq=False)
class Maneuver(Record):
    """`probabilities` and `fitness` follow `labels`, and are NaN when nothing can be said."""

    labels: tuple[str, ...] = ()
    probabilities: Floats = floats(-1)
    fitness: Floats = floats(-1)
    alarm: str = ""  # one of `labels`, or empty
