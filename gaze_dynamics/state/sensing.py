"""One moment of the cabin input, reduced to what the rules need."""

from dataclasses import dataclass, replace
from functools import cache
from math import inf

from gaze_dynamics.core.records import GazeBasis, GazeZone, Zone, ZoneReason
from gaze_dynamics.core.records.gaze import ROAD_ZONES
from gaze_dynamics.core.stamps import nanoseconds
from gaze_dynamics.state import reasons
from gaze_dynamics.state.parameters import StateParameters
from gaze_dynamics.state.timers import Spell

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


# How well the driver is seen: no driver, degraded sensing, and enough evidence to be ready.


class Sight:
    """Both balances run down as well as up, so that glimpses of the eyes hide no poor view."""

    def __init__(self, parameters: StateParameters) -> None:
        self._settle = nanoseconds(parameters.settle_s)
        # The surplus pays for a brief loss, after which the driver need not settle again.
        self._most_trust = self._settle + 2 * nanoseconds(parameters.bridge_s)
        self._degraded = nanoseconds(parameters.degraded_s)
        self._no_driver = nanoseconds(parameters.no_driver_s)
        self._trust = self._poor = self._faceless = self._on_road = 0
        self.eyes_hidden = 0  # for how long, without a break
        self.seen_for = 0  # in all
        self.unopened = 0  # since they were last seen open
        self.settled = self.degraded = self.no_driver = False
        self.road_seen = False  # the driver has watched the road for as long as it takes to settle

    def advance(self, sample: Sample, elapsed: int) -> None:
        if not sample.loss:
            self.seen_for += elapsed
        if sample.road and not self.road_seen:
            self._on_road += elapsed
            self.road_seen = self._on_road >= self._settle
        self.unopened = 0 if sample.eyes and not sample.shut else self.unopened + elapsed
        if sample.eyes:
            self.eyes_hidden = 0
            if self._trust == self._most_trust and not self._poor:
                return
            self._trust = min(self._trust + elapsed, self._most_trust)
            self._poor = max(self._poor - elapsed, 0)
        elif not sample.lowered:  # which is no fault of the view
            self.eyes_hidden += elapsed
            self._trust = max(self._trust - 2 * elapsed, 0)
            if sample is not MISSING:
                self._poor = min(self._poor + elapsed, self._degraded)
        self._faceless = self._faceless + elapsed if sample is NO_FACE else 0
        self.no_driver = self._faceless >= self._no_driver
        self.settled = self._trust >= self._settle
        self.degraded = self._poor == self._degraded or (self.degraded and not self.settled)


# A driver who cannot be seen: out of view, behind a dead camera, or with only a picture left.


class Absence:
    """Glimpses of a face do not end an absence, and neither do those of the eyes hide a lens."""

    def __init__(self, parameters: StateParameters) -> None:
        self._unseen = nanoseconds(parameters.unseen_s)
        self._unseen_long = nanoseconds(parameters.unseen_long_s)
        self._left = nanoseconds(parameters.left_seat_s)
        self._spell = Spell(nanoseconds(parameters.alert_hold_s))
        self._eyes_hidden = 0  # less the time in which they were seen
        self.met = False  # a driver has been seen in this seat
        self.absent = False
        self.may_have_left = False
        self.eyes_hidden = False
        self.findings: tuple[str, ...] = ()

    def advance(self, sample: Sample, elapsed: int) -> None:
        is_picture = sample.lifeless and sample.eyes and not sample.shut
        if sample.gone or sample is FROZEN or is_picture:
            self._spell.extend(elapsed)
        elif self.absent:
            self._spell.contradict(elapsed)
        elif sample.eyes and self.met and not self._eyes_hidden:
            return
        duration = self._spell.duration
        self.absent = duration > 0
        self.met = self.met or not (self.absent or sample.loss)
        self.may_have_left = duration >= self._left and bool(sample.loss)
        if duration >= self._unseen_long:
            self.findings = reasons.DRIVER_UNSEEN_LONG, reasons.DRIVER_UNSEEN
        else:
            self.findings = (reasons.DRIVER_UNSEEN,) if duration >= self._unseen else ()
        self._time_hidden_eyes(sample, elapsed)

    def _time_hidden_eyes(self, sample: Sample, elapsed: int) -> None:
        if self.findings or (self.absent and not self.met):
            self._eyes_hidden = 0
        elif sample.eyes:
            self._eyes_hidden = max(self._eyes_hidden - elapsed, 0)
        elif not sample.lowered:  # which is no fault of the view
            self._eyes_hidden = min(self._eyes_hidden + elapsed, self._unseen)
        self.eyes_hidden = self._eyes_hidden == self._unseen and not sample.loss
