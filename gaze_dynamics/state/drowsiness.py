"""The rules for sleep and drowsiness, in the order in which `History.advance` runs them.

The figures are the defaults of `StateParameters`. Times in the code are in nanoseconds.

1. `Yawns`: the mouth is held wide open for 1.2 s. Yawns are counted, and shut eyes during a yawn
   are excused (not counted as sleep) for up to 4 s.
2. `Closure`: one closure of the eyes is a blink up to 0.5 s, and `eyes_closed` after that. It is
   `microsleep` from 1 s, `asleep` from 3 s and `unresponsive` from 6 s.
3. `LoweredEyes`: the eyes are either shut or looking down, and the camera cannot tell which. This
   is `eyes_lowered_long` from 3 s and `unresponsive` from 6 s.
4. `SlowBlinks` (`slow_blinks`, `frequent_yawns`): a decaying count of blinks longer than 0.4 s and
   the count of yawns together reach their limit.
5. `Perclos` (`high_perclos`): the eyes were shut, blinks aside, for 15% of the last minute.
6. `Blinks` (`frequent_closures`): closures shorter than a microsleep fill 35% of the last 10 s.

`DrowsinessSigns` runs rules 4 to 6, holds each finding for a further 10 s, and gives the drowsiness
level. See docs/driver_state.md.
"""

from math import exp, inf, nan

from gaze_dynamics.core.records import GazeZone, Hand
from gaze_dynamics.core.stamps import nanoseconds, seconds
from gaze_dynamics.state import reasons
from gaze_dynamics.state.parameters import DrowsinessParameters, StateParameters
from gaze_dynamics.state.sensing import Sample
from gaze_dynamics.state.timers import DebouncedTimer, WindowSum

_HIDDEN_PER_SEEN = 2  # a closure needs the eyes to be seen shut for about a third of its time
# Lids that open this far, for this long, have really opened; it is not measurement noise.
_CLEAR_OPENING, _CLEARLY_OPEN = 0.6, nanoseconds(0.065)
# Opening lids read as unknown or lowered for a moment. If the eyes are unseen for longer than this,
# the blink's duration is not known.
_MOST_UNSEEN = nanoseconds(0.35)

# The eyes often open only after the mouth has shut, or after a hand has come to cover it.
_AFTER_YAWN = nanoseconds(1.0)
_HAND_LEADS = nanoseconds(1.5)  # the longest that a hand is over the mouth before a yawn begins
_NARROWED = 0.6  # of the eyes' usual opening

# Slow blinks are timed at half the usual opening. Trackers disagree on how deep a blink is, but
# much less on its duration at half height.
_LOW = 0.5
_RECENT = nanoseconds(3.0)  # the time over which the opening between blinks is averaged
_SQUINT = nanoseconds(1.0)  # lids that stay low for longer without shutting are a squint
_FULLY_SLOW = nanoseconds(0.6)  # how much too long a blink must be to count as a whole one

DROWSY_LEVEL = 0.5
# With less time of visible eyes than this, the level is NaN: a low value would only mean that
# little has been seen.
_LEAST_WATCHED = nanoseconds(10.0)


class Closure:
    """Times one closure of the eyes, and grades it by Euro NCAP's limits.

    A yawn excuses a closure only for a limited time, because a sleeper's mouth may be open too.
    Once a closure is longer than a blink, the timer keeps running if the eyes read as lowered or
    the face is lost, as when a sleeper's head drops or they slump out of view.
    """

    def __init__(self, parameters: StateParameters) -> None:
        self._timer = DebouncedTimer()
        self._hidden = 0  # time since the eyes were last seen
        self._clearly_open = 0
        self._shut_lately = 0  # time with shut eyes, less twice the open time since
        self._credit = 0  # how much longer they may be hidden, beyond a flicker
        self._unseen = 0
        self._measurable = True
        self.duration = 0
        self.lowered = 0  # the part of it with the eyes lowered or out of view
        self.unexcused = 0  # the part of it that no yawn excuses
        self.long = False  # more than a blink
        self.findings: tuple[str, ...] = ()
        self.finished_blink = 0  # the duration of a blink that ended in the last step, or 0
        self.tune(parameters)

    def tune(self, parameters: StateParameters) -> None:
        self._blink = nanoseconds(parameters.blink_s)
        self._microsleep = nanoseconds(parameters.microsleep_s)
        self._sleep = nanoseconds(parameters.sleep_s)
        self._unresponsive = nanoseconds(parameters.unresponsive_s)
        self._longest_excuse = nanoseconds(parameters.yawn_closure_s)
        self._flicker = nanoseconds(parameters.flicker_s)
        self._timer.flicker = self._flicker
        self._latched_from = self._microsleep  # from this duration, only open eyes end a closure
        self._bridge = nanoseconds(parameters.bridge_s)

    def advance(self, sample: Sample, elapsed: int, gaping: bool, opening: float) -> None:
        """`gaping` is `Yawns.excuses`, and `opening` is the zone's `eye_opening`."""
        self.finished_blink = 0
        is_wide = sample.eyes and not sample.shut and opening >= _CLEAR_OPENING
        self._clearly_open = self._clearly_open + elapsed if is_wide else 0
        if sample.shut and not gaping:
            self._shut_lately = min(self._shut_lately + elapsed, self._sleep)
        elif sample.eyes and self._shut_lately:
            self._shut_lately = max(self._shut_lately - 2 * elapsed, 0)
        if self.duration and not sample.eyes:
            self._unseen += elapsed
        if self._counts(sample):
            self._credit = min(self._credit + _HIDDEN_PER_SEEN * elapsed, 2 * self._bridge)
            self.lowered += elapsed * (not sample.shut)
            bridged = self._hidden if self._hidden <= self._bridge else 0
            growth, self._hidden = self._timer.extend(elapsed + bridged), 0
            self.duration = self._timer.duration
            if gaping:
                self._measurable = False
            if not gaping:
                self.unexcused += growth
            if self.unexcused >= self._microsleep or self.duration >= self._longest_excuse:
                self.unexcused = self.duration
            self.long = self.duration > self._blink
            self.findings = self._judge()
        elif self.duration and self._contradicts(sample):
            self._hidden = 0
            # Clearly open eyes skip the debounce, so that rapid blinks do not merge into a
            # microsleep. They still merge if the eyes are shut for most of the time.
            only_blinks = self._shut_lately <= self._blink and self.unexcused < self._microsleep
            reopened = only_blinks and self._clearly_open >= _CLEARLY_OPEN
            if self._timer.contradict(elapsed) or reopened:
                self._timer.clear()
                self._end()
        elif self.duration and sample.lowered:
            self._hidden = 0
        elif self.duration:
            self._hidden += elapsed
            self._credit -= elapsed
            # The eyes are hidden. Drop a short closure once they have been hidden for too much of
            # it, so that a few frames of shut eyes cannot add up to sleep. Keep a long one, because
            # losing sight of a sleeper does not mean that they woke.
            if self._credit < -self._flicker and self.unexcused < self._latched_from:
                self._measurable = False
                self._timer.clear()
                self._end()

    def _counts(self, sample: Sample) -> bool:
        return (
            sample.shut or (sample.lowered and self.unexcused > self._blink) or self._slumps(sample)
        )

    def _slumps(self, sample: Sample) -> bool:
        return sample.gone and self.unexcused > self._blink and self._hidden <= self._bridge

    def _contradicts(self, sample: Sample) -> bool:
        return sample.eyes

    def _judge(self) -> tuple[str, ...]:
        if self.duration >= self._unresponsive:
            return reasons.UNRESPONSIVE, reasons.ASLEEP
        if self.unexcused >= self._sleep:
            return (reasons.ASLEEP,)
        if self.unexcused >= self._microsleep:
            return (reasons.MICROSLEEP,)
        return (reasons.EYES_CLOSED,) if self.long else ()

    def _end(self) -> None:
        if self._measurable and self._unseen <= _MOST_UNSEEN and self.duration < self._microsleep:
            self.finished_blink = self.duration
        self.duration = self.unexcused = self.lowered = self._hidden = self._credit = 0
        self._unseen = 0
        self._measurable, self.long, self.findings = True, False, ()


class LoweredEyes(Closure):
    """Times lowered and shut eyes together. The driver may be awake, so it is not called sleep."""

    def tune(self, parameters: StateParameters) -> None:
        super().tune(parameters)
        self._latched_from = self._sleep
        self._longest_excuse += self._microsleep  # the lids stay low a while after a long yawn

    def _counts(self, sample: Sample) -> bool:
        return sample.shut or sample.lowered or (self.lowered > 0 and self._slumps(sample))

    def _contradicts(self, sample: Sample) -> bool:
        return sample.eyes or sample.road  # behind sunglasses, only the head can come back up

    def _judge(self) -> tuple[str, ...]:
        if not self.lowered:
            return ()
        if self.duration >= self._unresponsive:
            return reasons.UNRESPONSIVE, reasons.EYES_LOWERED_LONG
        if self.unexcused >= self._sleep:
            return (reasons.EYES_LOWERED_LONG,)
        return (reasons.EYES_LOWERED,) if self.long else ()


class Yawns:
    """Detects and counts yawns: a mouth held wider, and for longer, than in speech.

    Under a hand, a yawn that has begun goes on. One also begins if the eyes narrow as the hand
    arrives. A chin that rests on a hand for longer is no yawn, and excuses no shut eyes.
    """

    def __init__(self, parameters: StateParameters) -> None:
        self._timer = DebouncedTimer()
        self._covered = 0  # how long a hand has been over the mouth
        self._widest = 0.0
        self._counted = False
        self.count = WindowSum()
        self._gaping = False
        self._yawned_at: float = -inf
        self.excuses = False  # a possible yawn is under way, or a yawn has just ended
        self.tune(parameters)

    def tune(self, parameters: StateParameters) -> None:
        self._opening = parameters.yawn_opening
        self._peak = parameters.yawn_peak
        # In poor light the measured opening may miss `yawn_peak`. This lower peak is enough if the
        # eyes are shut too.
        self._nearly = (self._opening + self._peak) / 2
        self._shortest = nanoseconds(parameters.yawn_s)
        self._longest = nanoseconds(parameters.longest_yawn_s)
        self._timer.flicker = nanoseconds(parameters.flicker_s)
        self.count.window = nanoseconds(parameters.yawn_window_s)

    def advance(self, zone: GazeZone, eyes_shut: bool, elapsed: int, now: int) -> None:
        timer, mouth_opening = self._timer, zone.mouth_opening
        self._covered = self._covered + elapsed if zone.hand == Hand.OVER_MOUTH else 0
        if self._covered:
            narrowed = eyes_shut or 0 < zone.eye_opening < _NARROWED
            goes_on = timer.duration > 0 and self._covered <= self._longest
            begins = narrowed and self._covered <= _HAND_LEADS
            # The lips cannot be measured under the hand, so the eyes say how wide the yawn is.
            mouth_opening = (self._peak if narrowed else self._opening) if goes_on or begins else 0
        if mouth_opening >= self._opening:
            timer.extend(elapsed)
            self._widest = max(self._widest, mouth_opening)
            self._gaping = self._widest >= self._nearly and timer.duration <= self._longest
            wide = self._widest >= (self._nearly if eyes_shut else self._peak)
            if wide and not self._counted and timer.duration >= self._shortest:
                self._counted = True
                self.count.add(now, 1)
        elif timer.duration and timer.contradict(elapsed):
            self._gaping = self._counted = False
            self._widest = 0.0
        if self._gaping and self._counted:
            self._yawned_at = now
        self.excuses = self._gaping or now - self._yawned_at < _AFTER_YAWN
        if self.count.total:
            self.count.expire(now)


class Blinks:
    """The mean duration of closures shorter than a microsleep, and whether they are frequent.

    Like `Perclos`, it runs on the `watched` clock.
    """

    def __init__(self, parameters: StateParameters) -> None:
        self._count, self._time, self._lately = WindowSum(), WindowSum(), WindowSum()
        self.frequent = False  # each is short, yet together they hide much of the road
        self.tune(parameters)

    def tune(self, parameters: StateParameters) -> None:
        self._count.window = self._time.window = nanoseconds(parameters.perclos_window_s)
        self._lately.window = nanoseconds(parameters.closures_window_s)
        self._too_much = parameters.closures_limit * self._lately.window

    def advance(self, finished_blink: int, watched: int) -> None:
        if finished_blink:
            self._count.add(watched, 1)
            self._time.add(watched, finished_blink)
            self._lately.add(watched, finished_blink)
        if finished_blink or self.frequent:
            self._lately.expire(watched)
            self.frequent = self._lately.total >= self._too_much

    def mean_s(self, watched: int) -> float:
        self._count.expire(watched)
        self._time.expire(watched)
        return seconds(self._time.total) / self._count.total if self._count.total else nan


class Perclos:
    """PERCLOS: the share of the last minute in which the eyes were shut, blinks aside.

    It runs on `watched`, a clock that stops while the eyes are not visible. There is no result
    until half of the window has been watched.
    """

    def __init__(self, parameters: StateParameters) -> None:
        self._shut = WindowSum()
        self._counted = 0  # how much of the current closure has been added already
        self.high = False
        self.tune(parameters)

    def tune(self, parameters: StateParameters) -> None:
        self._window = nanoseconds(parameters.perclos_window_s)
        self._blink = nanoseconds(parameters.blink_s)
        # The limit is a share of the whole window even before that has filled, so that one early
        # closure does not count as drowsiness.
        self._limit = parameters.perclos_limit * self._window
        self._shut.window = self._window

    def advance(self, closure: Closure, watched: int) -> None:
        shut = closure.unexcused - closure.lowered
        if shut <= self._blink:
            self._counted = 0
        elif shut > self._counted:
            self._shut.add(watched, shut - self._counted)
            self._counted = shut
        if self._shut.total:
            self._shut.expire(watched)
            self.high = self._shut.total >= self._limit and 2 * watched >= self._window

    def share(self, watched: int) -> float:
        if 2 * watched < self._window:
            return nan
        return min(self._shut.total / min(watched, self._window), 1.0)


class SlowBlinks:
    """An exponentially decaying count of slow blinks.

    Of the eyelid measures, this one follows sleep loss best. A blink lasts while the lids are shut,
    or under half of this driver's recent opening. It adds between 0 and 1 to the count, depending
    on its duration. The cap keeps a single long closure from counting as drowsiness.
    """

    def __init__(self, parameters: DrowsinessParameters) -> None:
        self._recent_opening = 1.0
        self._shut = self._low = 0  # the two parts of the blink under way
        self._yawned = False
        self.count = 0.0
        self.tune(parameters)

    def tune(self, parameters: DrowsinessParameters) -> None:
        self._normal = nanoseconds(parameters.slow_blink_from_s)
        self._memory = nanoseconds(parameters.slow_blink_memory_s)

    def advance(
        self, sample: Sample, elapsed: int, opening: float, closure: Closure, yawning: bool
    ) -> None:
        if not sample.eyes:
            if not closure.long:  # glare may hide some frames of a long closure
                self._end()
            return
        self.count *= exp(-elapsed / self._memory)
        # Use the opening only on the road, because a look down lowers the lids too. An opening of 0
        # with open eyes means that the publisher left the field unset.
        measured = sample.road and opening > 0
        if sample.shut:
            self._shut += elapsed
        elif measured and opening < _LOW * self._recent_opening:
            self._low += elapsed
            if self._low > _SQUINT:
                self._low, self._recent_opening = 0, opening
        else:
            if measured:
                share = min(elapsed / _RECENT, 1.0)
                self._recent_opening += share * (min(opening, 1.0) - self._recent_opening)
            # Ignore a short blink that ends off the road: lids that drop for a look down can be
            # mistaken for one.
            self._end(counts=sample.road or closure.long)
            return
        self._yawned = self._yawned or yawning

    def _end(self, counts: bool = True) -> None:
        if counts and self._shut and not self._yawned:
            excess = self._shut + self._low - self._normal
            self.count += min(max(excess / _FULLY_SLOW, 0.0), 1.0)
        self._shut = self._low = 0
        self._yawned = False


class DrowsinessSigns:
    """Combines slow blinks, yawns, PERCLOS and frequent closures into findings and a level.

    It runs on `watched`, a clock that stops while the eyes are not visible.
    """

    def __init__(self, parameters: StateParameters) -> None:
        self.watched = 0
        self.perclos = Perclos(parameters)
        self.blinks = Blinks(parameters)
        self.slow_blinks = SlowBlinks(parameters)
        self._evidence = 0.0  # from slow blinks and yawns together; 1 is drowsy
        self.findings: dict[str, int] = {}  # each sign, and when it last held
        self.tune(parameters)

    def tune(self, parameters: StateParameters) -> None:
        self._window = nanoseconds(parameters.perclos_window_s)
        self._hold = nanoseconds(parameters.drowsy_hold_s)
        self._drowsy_blinks, self._drowsy_yawns = parameters.drowsy_blinks, parameters.drowsy_yawns
        for rule in (self.perclos, self.blinks, self.slow_blinks):
            rule.tune(parameters)

    @property
    def level(self) -> float:
        """From 0 to 1, and at least `DROWSY_LEVEL` exactly while there are findings."""
        if self.watched < _LEAST_WATCHED and not self.findings:
            return nan
        level = self._evidence / (1 + self._evidence)
        return max(level, DROWSY_LEVEL) if self.findings else level

    def inherit(self, signs: frozenset[str], slow_blinks: float) -> None:
        """Take over an earlier monitor's signs, and hold them for one more PERCLOS window."""
        self.findings |= dict.fromkeys(signs, self.watched + self._window)
        if 0 < slow_blinks < inf:
            self.slow_blinks.count = slow_blinks

    def advance(
        self, sample: Sample, elapsed: int, opening: float, closure: Closure, yawns: Yawns
    ) -> None:
        """`opening` is the zone's `eye_opening`."""
        self.slow_blinks.advance(sample, elapsed, opening, closure, yawns.excuses)
        if not sample.eyes:
            return
        watched = self.watched = self.watched + elapsed
        self.perclos.advance(closure, watched)
        self.blinks.advance(closure.finished_blink, watched)
        from_blinks = self.slow_blinks.count / self._drowsy_blinks
        from_yawns = yawns.count.total / self._drowsy_yawns
        self._evidence = from_blinks + from_yawns
        if self._evidence >= 1:
            sign = reasons.SLOW_BLINKS if from_blinks > from_yawns else reasons.FREQUENT_YAWNS
            self.findings[sign] = watched
        # The slow-blink count misses one very long closure, and many short ones in quick
        # succession. These two rules catch them.
        if self.perclos.high:
            self.findings[reasons.HIGH_PERCLOS] = watched
        if self.blinks.frequent:
            self.findings[reasons.FREQUENT_CLOSURES] = watched
        if self.findings:
            oldest = watched - self._hold
            self.findings = {sign: at for sign, at in self.findings.items() if at > oldest}
