"""One moment of the cabin input, reduced to what the rules need."""

from dataclasses import dataclass, replace
from functools import cache
from math import inf

from gaze_dynamics.core.records import GazeBasis, GazeZone, Zone, ZoneReason
from gaze_dynamics.core.records.gaze import ROAD_ZONES
from gaze_dynamics.state import reasons

# The road is seen through them in a bend and at a junction, but phones are mounted there too.
SIDE_WINDSHIELDS = ROAD_ZONES - {Zone.FRONT}
_CHECKS = SIDE_WINDSHIELDS | {
    Zone.LEFT,
    Zone.RIGHT,
    Zone.REARVIEW,
    Zone.LEFT_SHOULDER,
    Zone.RIGHT_SHOULDER,
    Zone.SPEEDOMETER,
}
_NEVER_LOWERED = ROAD_ZONES | {Zone.UNKNOWN, Zone.EYES_CLOSED}


@dataclass(frozen=True, slots=True)
class Sample:
    """Exactly one of `road`, `off_road`, `shut` and `loss` holds."""

    zone: Zone = Zone.UNKNOWN
    road: bool = False
    off_road: bool = False
    check: bool = False  # off the road, but part of driving
    shut: bool = False
    eyes: bool = False  # they are visible, open or shut
    loss: str = ""  # why the driver is not seen
    gone: bool = False  # a loss through which a closure or a look away counts on
    lowered: bool = False  # off the road, with eyes that may be shut or may look down
    lifeless: bool = False  # the face has given no sign of life lately


def _seen(zone: Zone, eyes: bool) -> Sample:
    road, shut = zone == Zone.FRONT, zone == Zone.EYES_CLOSED
    return Sample(zone, road, not road and not shut, zone in _CHECKS, shut, eyes or shut)


MISSING = Sample(loss=reasons.NO_CABIN_INPUT, gone=True)
NO_FACE = Sample(loss=reasons.NO_FACE, gone=True)
# Nothing counts on through a freeze, because a frozen blink or glance only seemed to last.
FROZEN = Sample(loss=reasons.FROZEN_CAMERA)
LEARNING_FRONT = Sample(loss=reasons.LEARNING_FRONT)
_LOSSES = {
    ZoneReason.NO_INPUT: MISSING,
    ZoneReason.NO_FACE: NO_FACE,
    ZoneReason.FROZEN: FROZEN,
    ZoneReason.LEARNING_FRONT: LEARNING_FRONT,
}
_SEEN: dict[tuple[Zone, GazeBasis], Sample] = {
    (zone, basis): _seen(zone, basis == GazeBasis.EYES)
    for zone in Zone
    for basis in (GazeBasis.HEAD, GazeBasis.EYES)
    if zone != Zone.UNKNOWN
}
_LOWERED = {
    zone: replace(_seen(zone if zone not in _NEVER_LOWERED else Zone.OTHER, False), lowered=True)
    for zone in Zone
}


def sample_of(record: GazeZone, life_s: float = inf, bend: Zone | None = None) -> Sample:
    """A record that contradicts itself, or names no basis, is missing input.

    `bend` is the side windshield toward which the car is steered, and counts as the road.
    """
    if record.reason == ZoneReason.EYES_LOWERED:
        return _LOWERED.get(record.zone, MISSING)
    zone = Zone.FRONT if record.zone == bend else record.zone
    sample = _LOSSES.get(record.reason) or _SEEN.get((zone, record.basis), MISSING)
    return _without_life(sample) if record.since_life > life_s and not sample.loss else sample


@cache
def _without_life(sample: Sample) -> Sample:
    return replace(sample, lifeless=True)
