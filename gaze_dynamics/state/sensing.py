"""What the cabin camera shows, as the rules need it.

`Sample` reduces one `GazeZone` to a few flags. `Sight` tracks how well the eyes are seen, and
`Absence` times how long the driver has not been seen. Times are in nanoseconds.
"""

from dataclasses import dataclass, replace
from functools import cache
from math import inf

from gaze_dynamics.core.records import GazeBasis, GazeZone, Posture, Zone, ZoneReason
from gaze_dynamics.core.records.gaze import ROAD_ZONES
from gaze_dynamics.core.stamps import nanoseconds
from gaze_dynamics.state import reasons
from gaze_dynamics.state.parameters import StateParameters
from gaze_dynamics.state.timers import DebouncedTimer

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
_SHORTEST_BLINK = nanoseconds(0.06)  # noise can make a single frame read as shut
_NEVER_LOWERED = ROAD_ZONES | {Zone.UNKNOWN, Zone.EYES_CLOSED}


@dataclass(frozen=True, slots=True)
class Sample:
    """One moment of the cabin input. Exactly one of `road`, `off_road`, `shut` and `loss` holds."""

    zone: Zone = Zone.UNKNOWN
    road: bool = False
    off_road: bool = False
    check: bool = False  # off the road, but part of driving
    shut: bool = False
    eyes: bool = False  # the eyes are visible, open or shut
    loss: str = ""  # why the driver is not seen
    gone: bool = False  # no face or no input; closure and look-away timers may keep running
    lowered: bool = False  # off the road, with eyes that may be shut or may look down
    lifeless: bool = False  # the face has given no sign of life lately
    cause: str = ""  # why there is no face, where the body stage can tell
    turned: bool = False  # the face is lost because the driver turned away, leaned or slumped


def _seen(zone: Zone, eyes: bool) -> Sample:
    road, shut = zone == Zone.FRONT, zone == Zone.EYES_CLOSED
    return Sample(zone, road, not road and not shut, zone in _CHECKS, shut, eyes or shut)


MISSING = Sample(loss=reasons.NO_CABIN_INPUT, gone=True)
NO_FACE = Sample(loss=reasons.NO_FACE, gone=True)  # and nothing says that the seat is taken
_FACELESS = {
    Posture.UPRIGHT: replace(NO_FACE),
    Posture.LENS_BLOCKED: replace(NO_FACE, cause=reasons.LENS_BLOCKED),
    Posture.TURNED_AWAY: replace(NO_FACE, cause=reasons.TURNED_AWAY, turned=True),
    Posture.LEANING: replace(NO_FACE, cause=reasons.LEANING, turned=True),
    Posture.SLUMPED: replace(NO_FACE, cause=reasons.SLUMPED, turned=True),
}
# A frozen picture is not `gone`, because a blink or a glance in it only seems to last.
FROZEN = Sample(loss=reasons.FROZEN_CAMERA)
LEARNING_FRONT = Sample(loss=reasons.LEARNING_FRONT)
_LOSSES = {
    ZoneReason.NO_INPUT: MISSING,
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
    """Reduce a zone record to a `Sample`. One that is inconsistent, or has no basis, is `MISSING`.

    The sample is `lifeless` if the last sign of life is more than `life_s` seconds old. `bend` is
    the side windshield toward which the car is steered, and counts as the road.
    """
    if record.reason == ZoneReason.EYES_LOWERED:
        return _LOWERED.get(record.zone, MISSING)
    if record.reason == ZoneReason.NO_FACE:
        return _FACELESS.get(record.posture, NO_FACE)
    zone = Zone.FRONT if record.zone == bend else record.zone
    sample = _LOSSES.get(record.reason) or _SEEN.get((zone, record.basis), MISSING)
    return _without_life(sample) if record.since_life > life_s and not sample.loss else sample


@cache
def _without_life(sample: Sample) -> Sample:
    return replace(sample, lifeless=True)


class Sight:
    """How well the driver is seen: an empty seat, degraded sensing, or well enough to be ready.

    `settled` and `degraded` each come from a counter that runs both up and down, so that brief
    glimpses of the eyes do not mask a poor view.
    """

    def __init__(self, parameters: StateParameters) -> None:
        self._trust = self._poor = self._faceless = self._on_road = 0
        self.eyes_hidden = 0  # how long the eyes have been hidden without a break
        self.seen_for = 0  # total time in which the driver was seen
        self.unopened = 0  # time since the eyes were last seen open
        self.settled = self.degraded = self.no_driver = False
        self.road_seen = False  # the driver has watched the road for as long as it takes to settle
        self.tune(parameters)

    def tune(self, parameters: StateParameters) -> None:
        self._settle = nanoseconds(parameters.settle_s)
        # The counter may exceed its threshold, so that the driver need not settle again after a
        # brief loss.
        self._most_trust = self._settle + 2 * nanoseconds(parameters.bridge_s)
        self._degraded = nanoseconds(parameters.degraded_s)
        self._no_driver = nanoseconds(parameters.no_driver_s)
        self._trust = min(self._trust, self._most_trust)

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
        elif not sample.lowered:  # lowered eyes do not mean a poor view
            self.eyes_hidden += elapsed
            self._trust = max(self._trust - 2 * elapsed, 0)
            if sample is not MISSING:
                self._poor = min(self._poor + elapsed, self._degraded)
        self._faceless = self._faceless + elapsed if sample is NO_FACE else 0
        self.no_driver = self._faceless >= self._no_driver
        self.settled = self._trust >= self._settle
        self.degraded = self._poor == self._degraded or (self.degraded and not self.settled)


class Absence:
    """Times how long the driver is unseen: out of view, behind a dead camera, or only a picture.

    It also times hidden eyes in a visible face. Both timers are debounced, so that a glimpse of the
    face or the eyes does not reset them.
    """

    def __init__(self, parameters: StateParameters) -> None:
        self._timer = DebouncedTimer()
        self._eyes_hidden = 0  # time with hidden eyes, minus the time in which they were seen
        self._since_blink: float = inf
        self.met = False  # a driver has been seen in this seat
        self.glimpsed = False  # a living face has been seen, if too briefly for `met`
        self.absent = False
        self.may_have_left = False
        self.eyes_hidden = False
        self.findings: tuple[str, ...] = ()
        self.tune(parameters)

    def tune(self, parameters: StateParameters) -> None:
        self._unseen = nanoseconds(parameters.unseen_s)
        self._unseen_long = nanoseconds(parameters.unseen_long_s)
        self._left = nanoseconds(parameters.left_seat_s)
        self._life = nanoseconds(parameters.life_s)
        self._timer.flicker = nanoseconds(parameters.alert_hold_s)

    def is_picture(self, sample: Sample) -> bool:
        """Whether visible eyes have neither given a sign of life nor seemed to blink lately.

        In poor light the pixels may not confirm a real blink. That withholds `ready`, but it is no
        cause to alert a driver who is watching the road.
        """
        return sample.lifeless and sample.eyes and self._since_blink > self._life

    def advance(self, sample: Sample, elapsed: int, finished_blink: int) -> None:
        self._since_blink = 0 if finished_blink >= _SHORTEST_BLINK else self._since_blink + elapsed
        if sample.gone or sample is FROZEN or (self.is_picture(sample) and not sample.shut):
            self._timer.extend(elapsed)
        elif self.absent:
            self._timer.contradict(elapsed)
        elif sample.eyes and self.met and not self._eyes_hidden:
            return
        duration = self._timer.duration
        self.absent = duration > 0
        self.met = self.met or not (self.absent or sample.loss)
        self.may_have_left = duration >= self._left and bool(sample.loss)
        if self.may_have_left or not (sample.loss or sample.lifeless):
            self.glimpsed = not self.may_have_left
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
        elif not sample.lowered:  # lowered eyes do not mean a poor view
            self._eyes_hidden = min(self._eyes_hidden + elapsed, self._unseen)
        self.eyes_hidden = self._eyes_hidden == self._unseen and not sample.loss
