"""The parts of `TakeoverReadiness` beyond the verdict.

`takeover_times` says how long a takeover takes, from the literature or from the user's own fit.
`Scanning` says where the driver should look next, and `Activities` whether they are available.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from math import inf, nan
from typing import Literal, NamedTuple, get_args

from gaze_dynamics.core.parameters import DriveSide
from gaze_dynamics.core.records import Availability, Sector, Surroundings, TimeSource, Zone
from gaze_dynamics.core.stamps import nanoseconds, seconds
from gaze_dynamics.state.distraction import LongGlance
from gaze_dynamics.state.parameters import StateParameters
from gaze_dynamics.state.sensing import Sample

Condition = Literal["attentive", "distracted", "drowsy", "asleep"]
CONDITIONS: tuple[Condition, ...] = get_args(Condition)
_MILDER: dict[Condition, tuple[Condition, ...]] = {
    "attentive": (),
    "distracted": ("attentive",),
    "drowsy": ("attentive",),
    "asleep": ("distracted", "drowsy"),
}

_SEEN_THROUGH = {
    Sector.AHEAD: Zone.FRONT,
    Sector.AHEAD_LEFT: Zone.FRONT,
    Sector.AHEAD_RIGHT: Zone.FRONT,
    Sector.BLIND_SPOT_LEFT: Zone.LEFT_SHOULDER,
    Sector.BLIND_SPOT_RIGHT: Zone.RIGHT_SHOULDER,
    Sector.BEHIND: Zone.REARVIEW,
    Sector.BEHIND_LEFT: Zone.LEFT,
    Sector.BEHIND_RIGHT: Zone.RIGHT,
}

# A sign of life this close to shut eyes is the blink itself, and must not count as a second
# activity.
_AROUND_A_BLINK_S = 0.5
_AROUND_A_BLINK = nanoseconds(_AROUND_A_BLINK_S)


class TakeoverTime(NamedTuple):
    expected_s: float
    bound_s: float
    source: TimeSource


@dataclass(frozen=True)
class TakeoverModel:
    """Fitted times, for those conditions that had enough takeovers in the user's table.

    Takeovers that were too few or too urgent to fit still give `least_bounds_s`, which only raise.
    """

    fitted: Mapping[Condition, TakeoverTime]
    least_bounds_s: Mapping[Condition, float] = field(default_factory=dict)


def takeover_times(
    parameters: StateParameters, model: TakeoverModel | None
) -> dict[Condition, TakeoverTime]:
    """The takeover time for each condition, raised where needed to that of any milder condition."""
    prior: dict[Condition, tuple[float, float]] = {
        "attentive": (parameters.attentive_time_s, parameters.attentive_bound_s),
        "distracted": (parameters.distracted_time_s, parameters.distracted_bound_s),
        "drowsy": (parameters.drowsy_time_s, parameters.drowsy_bound_s),
        "asleep": (parameters.asleep_time_s, parameters.asleep_bound_s),
    }
    times = {name: TakeoverTime(*pair, TimeSource.LITERATURE) for name, pair in prior.items()}
    if model:
        times |= model.fitted
        for name, least_s in model.least_bounds_s.items():
            if least_s > times[name].bound_s:
                times[name] = TakeoverTime(times[name].expected_s, least_s, TimeSource.FIT)
    for condition, milder in _MILDER.items():
        expected, bound, source = times[condition]
        for other in map(times.__getitem__, milder):
            if other.expected_s > expected or other.bound_s > bound:
                source = max(source, other.source)  # report a fit if either part is fitted
            expected, bound = max(expected, other.expected_s), max(bound, other.bound_s)
        floor = parameters.least_fitted_bound_s if milder else 0.0
        times[condition] = TakeoverTime(expected, max(bound, floor, expected), source)
    return times


class Scanning:
    """Tracks when the road, each mirror and each blind spot was last looked at.

    `Zone.FRONT` stands for the whole road. A look shorter than `flicker_s` is ignored.
    """

    def __init__(self, parameters: StateParameters, drive_side: DriveSide) -> None:
        near = Zone.LEFT if drive_side == "left" else Zone.RIGHT
        self._mirrors = Zone.REARVIEW, near, near.mirrored
        self._zone, self._run, self._now = Zone.UNKNOWN, 0, 0
        self._seen: dict[Zone, int] = {}
        self.road_known_until: float = -inf
        self.tune(parameters)

    def tune(self, parameters: StateParameters) -> None:
        self._flicker = nanoseconds(parameters.flicker_s)
        self._road_lately = nanoseconds(parameters.road_look_s)
        self._mirror_lately = nanoseconds(parameters.mirror_look_s)

    def advance(self, sample: Sample, elapsed: int, glance: LongGlance, now: int) -> None:
        self._run = self._run + elapsed if sample.zone is self._zone else elapsed
        self._zone, self._now = sample.zone, now
        if sample.road:
            if glance.on_road >= self._flicker:
                self._seen[Zone.FRONT] = now
                self.road_known_until = now + self._road_lately
        elif sample.check and self._run >= self._flicker:
            self._seen[sample.zone] = now

    def look(self, after: int, settled: bool = True) -> tuple[Zone, int] | None:
        """The zone that is looked at, and since when, if the look is known to go on `after` a time.

        A `settled` look has outlasted a flicker.
        """
        if self._zone and self._now > after and (self._run >= self._flicker or not settled):
            return self._zone, self._now - self._run
        return None

    def since(self, zone: Zone, now: int) -> float:
        """Seconds since the last look at `zone`, or NaN if there has been none."""
        return seconds(now - self._seen[zone]) if zone in self._seen else nan

    def look_next(self, surroundings: Surroundings | None, now: int) -> tuple[Zone, float]:
        """The zone to look at next, and the gap to the vehicle there (NaN if there is none).

        The nearest vehicle in a zone that was not looked at lately comes first. Next is the road,
        if it was not looked at lately, and then the most neglected mirror. The default is the road.
        """
        if surroundings:
            gaps = surroundings.gaps.tolist()
            unseen = [
                (abs(gaps[sector]), zone)
                for sector, zone in _SEEN_THROUGH.items()
                if abs(gaps[sector]) < inf and self._is_neglected(zone, now)
            ]
            if unseen:
                gap, zone = min(unseen)
                return zone, gap
        if not self._is_neglected(Zone.FRONT, now):
            mirror = min(self._mirrors, key=self._last_look)
            if self._is_neglected(mirror, now):
                return mirror, nan
        return Zone.FRONT, nan

    def _last_look(self, zone: Zone) -> float:
        return self._seen.get(zone, -inf)

    def _is_neglected(self, zone: Zone, now: int) -> bool:
        lately = self._road_lately if zone is Zone.FRONT else self._mirror_lately
        return now - self._last_look(zone) > lately


class Activities:
    """Driver availability after UN R157: whether the driver is present and awake.

    It takes two of three activities within the window: blinking, moving and using a control. Open
    eyes alone are not an activity, and the driver need not be attentive.
    """

    def __init__(self, parameters: StateParameters, start: int) -> None:
        self._start = self._eyes_seen_at = start
        self._shut_at: float = -inf
        self._sign_at: float = inf  # a sign of life that may yet turn out to be a blink
        self._blinked_at: float = -inf
        self._moved_at: float = -inf
        self.tune(parameters)

    def tune(self, parameters: StateParameters) -> None:
        self._window = nanoseconds(parameters.availability_window_s)
        self._life = nanoseconds(parameters.life_s)

    def advance(
        self, sample: Sample, since_life: float, blinked: bool, glance: LongGlance, now: int
    ) -> None:
        if sample.eyes:
            self._eyes_seen_at = now
        if blinked:
            self._blinked_at = now
        if sample.shut:
            self._shut_at, self._sign_at = now, inf
        elif now - self._sign_at >= _AROUND_A_BLINK:
            self._moved_at, self._sign_at = now, inf
        # Zero is also what a message holds if its publisher never set the field.
        elif 0 < since_life < _AROUND_A_BLINK_S and now - self._shut_at > 3 * _AROUND_A_BLINK:
            self._sign_at = min(self._sign_at, now)
        # Only the start of a look away is a movement: a head that stays down is not moving.
        if glance.away and not glance.too_long and sample.off_road and not sample.lowered:
            self._moved_at = now

    def is_still_and_hidden(self, now: int) -> bool:
        """Whether no eyes and no movement were seen lately, as with a sleeper in sunglasses."""
        return now - max(self._eyes_seen_at, self._moved_at) > self._life

    def availability(self, now: int, controlled_at: float, seems_awake: bool) -> Availability:
        """With too few activities, a driver who `seems_awake` is unknown, not unavailable.

        The input may not show all that they do, as with a log that has no blinks.
        """
        oldest = now - self._window
        _, second_latest, _ = sorted((self._blinked_at, self._moved_at, controlled_at))
        if second_latest >= oldest:
            return Availability.AVAILABLE
        undecided = seems_awake or self._start > oldest
        return Availability.UNKNOWN if undecided else Availability.UNAVAILABLE
