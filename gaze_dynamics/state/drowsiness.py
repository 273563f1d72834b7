"""The slow signs of drowsiness, taken together as one level. See docs/driver_state.md."""

from math import exp, inf, nan

from gaze_dynamics.core.stamps import nanoseconds, seconds
from gaze_dynamics.state import reasons
from gaze_dynamics.state.parameters import DrowsinessParameters, StateParameters
from gaze_dynamics.state.sensing import Sample
from gaze_dynamics.state.timers import Spell, WindowSum

_HIDDEN_PER_SEEN = 2  # a closure needs the eyes to be seen shut for about a third of its time
# Lids that rise this far, for this long, were no flicker of the measurement.
_PLAIN_OPENING, _PLAINLY_OPEN = 0.6, nanoseconds(0.065)
# Rising lids read as unknown or lowered for a moment. After longer, a blink's length is not known.
_MOST_UNSEEN = nanoseconds(0.35)

# The eyes often open only after the mouth has shut, or after a hand has come to cover it.
_AFTERMATH = nanoseconds(1.0)

# Trackers differ in how deep a blink reads, and much less in its length at half height.
_LOW = 0.5
_RECENT = nanoseconds(3.0)  # the time over which the opening between blinks is averaged
_SQUINT = nanoseconds(1.0)  # lids that stay low for longer without shutting are a squint
_FULLY_SLOW = nanoseconds(0.6)  # how much too long a blink must be to count as a whole one

DROWSY_LEVEL = 0.5
_LEAST_WATCHED = nanoseconds(10.0)  # before this, a low level would only say that little was seen


# One closure of the eyes: blink, microsleep, sleep or unresponsive. After Euro NCAP.


class Closure:
    """A yawn excuses a closure only for a while, since a sleeper's mouth may be open too.

    Neither lowered eyes nor a vanished face end a closure that is already more than a blink. They
    lengthen it, as when a sleeper's head drops or they slump out of view.
    """

    def __init__(self, parameters: StateParameters) -> None:
        self._blink = nanoseconds(parameters.blink_s)
        self._microsleep = nanoseconds(parameters.microsleep_s)
        self._sleep = nanoseconds(parameters.sleep_s)
        self._unresponsive = nanoseconds(parameters.unresponsive_s)
        self._longest_excuse = nanoseconds(parameters.yawn_closure_s)
        self._flicker = nanoseconds(parameters.flicker_s)
        self._spell = Spell(self._flicker)
        self._beyond_doubt = self._microsleep  # from here only open eyes end it
        self._bridge = nanoseconds(parameters.bridge_s)
        self._hidden = 0  # since the eyes were last seen
        self._plainly_open = 0
        self._shut_lately = 0  # time with shut eyes, less twice the open time since
        self._credit = 0  # how much longer they may be hidden, beyond a flicker
        self._unseen = 0
        self._measurable = True
        self.duration = 0
        self.lowered = 0  # the part of it with the eyes lowered or out of view
        self.unexcused = 0  # the part of it that no yawn excuses
        self.long = False  # more than a blink
        self.findings: tuple[str, ...] = ()
        self.finished_blink = 0  # the duration of one that ended in the last step

    def advance(self, sample: Sample, elapsed: int, gaping: bool, opening: float) -> None:
        self.finished_blink = 0
        is_wide = sample.eyes and not sample.shut and opening >= _PLAIN_OPENING
        self._plainly_open = self._plainly_open + elapsed if is_wide else 0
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
            growth, self._hidden = self._spell.extend(elapsed + bridged), 0
            self.duration = self._spell.duration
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
            # A flurry of blinks is no microsleep, unless the eyes are shut for most of it.
            only_blinks = self._shut_lately <= self._blink and self.unexcused < self._microsleep
            reopened = only_blinks and self._plainly_open >= _PLAINLY_OPEN
            if self._spell.contradict(elapsed) or reopened:
                self._spell.clear()
                self._end()
        elif self.duration and sample.lowered:
            self._hidden = 0
        elif self.duration:
            self._hidden += elapsed
            self._credit -= elapsed
            # Glimpses of shut eyes must not grow into sleep, but a loss wakes no sleeper.
            if self._credit < -self._flicker and self.unexcused < self._beyond_doubt:
                self._measurable = False
                self._spell.clear()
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

    def __init__(self, parameters: StateParameters) -> None:
        super().__init__(parameters)
        self._beyond_doubt = self._sleep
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
    """Yawns: a mouth held wider, and for longer, than in speech."""

    def __init__(self, parameters: StateParameters) -> None:
        self._opening = parameters.yawn_opening
        self._peak = parameters.yawn_peak
        # In poor light a yawn may measure short of its peak. Shut eyes then make up for it.
        self._nearly = (self._opening + self._peak) / 2
        self._shortest = nanoseconds(parameters.yawn_s)
        self._longest = nanoseconds(parameters.longest_yawn_s)
        self._spell = Spell(nanoseconds(parameters.flicker_s))
        self._widest = 0.0
        self._counted = False
        self.count = WindowSum(nanoseconds(parameters.yawn_window_s))
        self._gaping = False
        self._yawned_at: float = -inf
        self.excuses = False  # what may be a yawn is under way, or a yawn has only just ended

    def advance(self, mouth_opening: float, eyes_shut: bool, elapsed: int, now: int) -> None:
        spell = self._spell
        if mouth_opening >= self._opening:
            spell.extend(elapsed)
            self._widest = max(self._widest, mouth_opening)
            self._gaping = self._widest >= self._nearly and spell.duration <= self._longest
            wide = self._widest >= (self._nearly if eyes_shut else self._peak)
            if wide and not self._counted and spell.duration >= self._shortest:
                self._counted = True
                self.count.add(now, 1)
        elif spell.duration and spell.contradict(elapsed):
            self._gaping = self._counted = False
            self._widest = 0.0
        if self._gaping and self._counted:
            self._yawned_at = now
        self.excuses = self._gaping or now - self._yawned_at < _AFTERMATH
        if self.count.total:
            self.count.expire(now)


# Closures short of a microsleep: their mean length, and whether they come too thickly.


class Blinks:
    """Runs on the same clock as PERCLOS."""

    def __init__(self, parameters: StateParameters) -> None:
        window = nanoseconds(parameters.perclos_window_s)
        self._count, self._time = WindowSum(window), WindowSum(window)
        recent = nanoseconds(parameters.closures_window_s)
        self._lately, self._too_much = WindowSum(recent), parameters.closures_limit * recent
        self.frequent = False  # each is short, yet together they hide much of the road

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


# PERCLOS: the share of the last minute with shut eyes, blinks aside.


class Perclos:
    """Runs on `watched`, a clock that stops while the eyes are not visible."""

    def __init__(self, parameters: StateParameters) -> None:
        self._window = nanoseconds(parameters.perclos_window_s)
        self._blink = nanoseconds(parameters.blink_s)
        # Of the whole window even before it has filled: one early closure is no trend.
        self._limit = parameters.perclos_limit * self._window
        self._shut = WindowSum(self._window)
        self._counted = 0  # of the present closure
        self.high = False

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


# A fading count of slow blinks, which of the lids' measures best follows sleep loss.


class SlowBlinks:
    """A blink lasts while the lids are shut, or under half of this driver's recent opening.

    None counts for more than one, since a single closure is no trend.
    """

    def __init__(self, parameters: DrowsinessParameters) -> None:
        self._normal = nanoseconds(parameters.slow_blink_from_s)
        self._memory = nanoseconds(parameters.slow_blink_memory_s)
        self._recent_opening = 1.0
        self._shut = self._low = 0  # the two parts of the blink under way
        self._yawned = False
        self.count = 0.0

    def advance(
        self, sample: Sample, elapsed: int, opening: float, closure: Closure, yawning: bool
    ) -> None:
        if not sample.eyes:
            if not closure.long:  # glare may hide some frames of a long one
                self._end()
            return
        self.count *= exp(-elapsed / self._memory)
        # A look down lowers the lids too. An opening of 0 in open eyes is a field left unset.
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
            # The lids' fall into a look down may read as a blink.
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
    """Runs on `watched`, a clock that stops while the eyes are not visible."""

    def __init__(self, parameters: StateParameters) -> None:
        self._window = nanoseconds(parameters.perclos_window_s)
        self._hold = nanoseconds(parameters.drowsy_hold_s)
        self._drowsy_blinks, self._drowsy_yawns = parameters.drowsy_blinks, parameters.drowsy_yawns
        self.watched = 0
        self.perclos = Perclos(parameters)
        self.blinks = Blinks(parameters)
        self.slow_blinks = SlowBlinks(parameters)
        self._evidence = 0.0  # from slow blinks and yawns together; 1 is drowsy
        self.findings: dict[str, int] = {}  # each sign, and when it last held

    @property
    def level(self) -> float:
        """From 0 to 1, and at least `DROWSY_LEVEL` exactly while there are findings."""
        if self.watched < _LEAST_WATCHED and not self.findings:
            return nan
        level = self._evidence / (1 + self._evidence)
        return max(level, DROWSY_LEVEL) if self.findings else level

    def inherit(self, signs: frozenset[str], slow_blinks: float) -> None:
        """Hold the signs that an earlier monitor found, until this one has watched for itself."""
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
        # The count misses one very long closure, and a flutter of many short ones.
        if self.perclos.high:
            self.findings[reasons.HIGH_PERCLOS] = watched
        if self.blinks.frequent:
            self.findings[reasons.FREQUENT_CLOSURES] = watched
        if self.findings:
            oldest = watched - self._hold
            self.findings = {sign: at for sign, at in self.findings.items() if at > oldest}
