"""A filter that keeps the zone steady during one look, despite noise and blinks.

The zone changes in two ways. If the gaze clearly moves, it changes after a debounce of at most
`switch_delay_s`. If the gaze stays near a border, another zone's lead in probability must first add
up over time (hysteresis). Lids that fall or rise in a blink make the gaze read too low, and such
dips are ignored.
"""

from math import exp, hypot, inf, isnan, radians

from gaze_dynamics.core.parameters import Parameters, parameter
from gaze_dynamics.core.records import Face, GazeBasis, GazeZone, Zone, ZoneReason
from gaze_dynamics.core.records.gaze import ROAD_ZONES
from gaze_dynamics.core.stamps import nanoseconds, seconds

_MEMORY = nanoseconds(1.0)  # a look is kept this long, enough for a whole blink
# After this long with the head alone, a held zone may not be reported as measured from the eyes.
_EYES_REMEMBERED_S = 0.25
_CENTRE_S = 0.3  # the time constant of a look's mean direction
# A move of this size is more than noise, and starts a new look.
_REACH = {GazeBasis.EYES: radians(10), GazeBasis.HEAD: radians(18)}
_LOW_LIDS = 0.75  # of the usual opening; under it the gaze may read too low
# A frame rules the held zone out if it gives it a lower probability than this. The limit for
# `front` is much higher, so that a look away is not hidden.
_LEAST, _LEAST_FOR_FRONT = 0.001, 0.1
# Without a move, another zone's lead in probability, less this margin, must add up over time.
_LEAD_MARGIN, _LEAD_NEEDED_S = 0.2, 0.4
_LONGEST_OUTVOTED_S = 1.0  # however small the lead, a zone that no frame favours is given up
_WIDER = 0.03  # a rise of the lid that is more than noise
_RISE_PAUSE, _LONGEST_RISE = nanoseconds(0.07), nanoseconds(0.3)
_TURNED_AWAY = radians(28)  # without eyes, a head turned this far is not looking ahead
_STILL_HEAD = radians(4)


class SteadyParameters(Parameters):
    switch_delay_s: float = parameter(
        0.11,
        "Longest wait before a move of the gaze changes the zone; 0 turns the filter off",
        unit="s",
        low=0,
        high=0.5,
    )


class _Look:
    """The zone that is held, and the evidence against it."""

    def __init__(self, first: GazeZone, face: Face) -> None:
        self.zone = first.zone
        self.probabilities = first.probabilities  # of the last frame that agreed
        self.angles = self.centre = first.azimuth, first.elevation
        self.head_elevation = face.head_elevation
        self.began_at = self.seen_at = first.stamp
        self.head_only_s = 0.0 if first.basis == GazeBasis.EYES else inf
        self.left_at: int | None = None  # when the gaze moved away, if it has not come back
        self.lead_s = self.outvoted_s = 0.0

    def may_replace(self, frame: GazeZone) -> bool:
        """Whether the held zone's evidence is recent and good enough to overrule the frame."""
        if frame.reason == ZoneReason.EYES_LOWERED and self.zone in ROAD_ZONES:
            return False
        turned_away = frame.basis == GazeBasis.HEAD and abs(frame.azimuth) > _TURNED_AWAY
        if turned_away and self.zone == Zone.FRONT:
            return False
        if frame.basis == GazeBasis.EYES and self.head_only_s > _EYES_REMEMBERED_S:
            return False
        return frame.stamp - self.seen_at <= _MEMORY

    def is_left_by(self, frame: GazeZone, face: Face) -> bool:
        least = _LEAST_FOR_FRONT if self.zone == Zone.FRONT else _LEAST
        if frame.probabilities[self.zone] < least:
            return True
        across, up = frame.azimuth - self.centre[0], frame.elevation - self.centre[1]
        if up < 0 and face.eye_opening < _LOW_LIDS:
            up /= 2
        return hypot(across, up) > _REACH[frame.basis]

    def follow(self, frame: GazeZone, face: Face, elapsed_s: float) -> None:
        """Take a frame that belongs to this look, whichever zone it favours."""
        (azimuth, elevation), share = self.centre, 1 - exp(-elapsed_s / _CENTRE_S)
        self.angles, self.head_elevation = (frame.azimuth, frame.elevation), face.head_elevation
        self.centre = (
            azimuth + share * (frame.azimuth - azimuth),
            elevation + share * (frame.elevation - elevation),
        )
        self.seen_at = frame.stamp
        self.head_only_s = 0.0 if frame.basis == GazeBasis.EYES else self.head_only_s + elapsed_s
        self.outvoted_s = 0.0 if frame.zone == self.zone else self.outvoted_s + elapsed_s
        if frame.zone == self.zone:
            self.probabilities, self.left_at = frame.probabilities, None
            self.lead_s = max(self.lead_s - elapsed_s * (1 - _LEAD_MARGIN), 0.0)
        else:
            lead = frame.probabilities.item(frame.zone) - frame.probabilities.item(self.zone)
            self.lead_s = max(self.lead_s + elapsed_s * (lead - _LEAD_MARGIN), 0.0)


class _Lids:
    """Follows the lids as they rise after a blink."""

    def __init__(self) -> None:
        self.shut_at = self._widened_at = -inf
        self._opening = 0.0

    def watch(self, face: Face, shut: bool) -> None:
        if shut:
            self.shut_at, self._opening = face.stamp, 0.0
        elif face.eye_opening > self._opening + _WIDER:
            self._widened_at, self._opening = face.stamp, face.eye_opening

    def are_rising(self, now: int) -> bool:
        return now - self.shut_at <= _LONGEST_RISE and now - self._widened_at < _RISE_PAUSE


class ZoneFilter:
    """Gives each frame, without delay, either its own zone or that of the current look.

    Only frames that have a direction are changed, and a frame's `basis` never is.
    """

    def __init__(self, parameters: SteadyParameters) -> None:
        self._delay = nanoseconds(parameters.switch_delay_s)
        self._look: _Look | None = None
        self._lids = _Lids()
        self._stamp = 0

    def steady(self, frame: GazeZone, face: Face) -> GazeZone:
        """`frame` is the zone of `face` by itself, and is changed in place. Stamps must rise."""
        now, look, shut = frame.stamp, self._look, frame.zone == Zone.EYES_CLOSED
        interval, self._stamp = now - self._stamp, now
        self._lids.watch(face, shut)
        if shut or not self._delay:
            return frame
        if isnan(frame.azimuth):
            self._look = None
        elif look and look.may_replace(frame) and not self._ends(look, frame, face, interval):
            frame.zone, frame.probabilities = look.zone, look.probabilities
            frame.azimuth, frame.elevation = look.angles
        else:
            self._look = _Look(frame, face)
        return frame

    def _ends(self, look: _Look, frame: GazeZone, face: Face, interval: int) -> bool:
        # A look that began while the lids were rising was measured too low, so do not hold it.
        shut_at = self._lids.shut_at
        hasty = shut_at < look.began_at and frame.stamp - shut_at <= 2 * _LONGEST_RISE
        if hasty and frame.zone != look.zone and frame.elevation > look.centre[1]:
            return True
        if frame.zone == look.zone or (look.left_at is None and not look.is_left_by(frame, face)):
            look.follow(frame, face, seconds(interval))
            return look.lead_s >= _LEAD_NEEDED_S or look.outvoted_s > _LONGEST_OUTVOTED_S
        if look.left_at is None:
            look.left_at = frame.stamp
        only_the_lids = (
            frame.elevation < look.centre[1]
            and abs(frame.azimuth - look.centre[0]) < _REACH[GazeBasis.EYES]
            and face.head_elevation > look.head_elevation - _STILL_HEAD
        )
        if only_the_lids and self._lids.are_rising(frame.stamp):
            return False
        # A dip of the gaze just before a blink was caused by the falling lids, so the debounce
        # starts after the blink.
        since = max(look.left_at, shut_at) if only_the_lids else look.left_at
        # Switch now if the next frame would come too late, so that the delay is met at any frame
        # rate.
        return frame.stamp + interval - since > self._delay
