"""One closure of the eyes: blink, microsleep, sleep or unresponsive. After Euro NCAP."""

from gaze_dynamics.core.stamps import nanoseconds
from gaze_dynamics.state import reasons
from gaze_dynamics.state.parameters import StateParameters
from gaze_dynamics.state.sensing import Sample
from gaze_dynamics.state.timers import Spell

_HIDDEN_PER_SEEN = 2  # a closure needs the eyes to be seen shut for about a third of its time
# Lids that rise this far, for this long, were no flicker of the measurement.
_PLAIN_OPENING, _PLAINLY_OPEN = 0.6, nanoseconds(0.065)
# Rising lids read as unknown or lowered for a moment. After longer, a blink's length is not known.
_MOST_UNSEEN = nanoseconds(0.35)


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
