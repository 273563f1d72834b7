"""One closure of the eyes: blink, microsleep, sleep or unresponsive. After Euro NCAP."""

from gaze_dynamics.core.stamps import nanoseconds
from gaze_dynamics.state import reasons
from gaze_dynamics.state.parameters import StateParameters
from gaze_dynamics.state.sample import Sample
from gaze_dynamics.state.spell import Spell


class Closure:
    """A yawn excuses a closure only for a while, since a sleeper's mouth may be open too."""

    def __init__(self, parameters: StateParameters) -> None:
        self._blink = nanoseconds(parameters.blink_s)
        self._microsleep = nanoseconds(parameters.microsleep_s)
        self._sleep = nanoseconds(parameters.sleep_s)
        self._unresponsive = nanoseconds(parameters.unresponsive_s)
        self._longest_excuse = nanoseconds(parameters.yawn_closure_s)
        self._spell = Spell(nanoseconds(parameters.flicker_s))
        self._bridge = nanoseconds(parameters.bridge_s)
        self._hidden = 0  # since the eyes were last seen
        self._measurable = True
        self.duration = 0
        self.unexcused = 0  # the part of it that no yawn excuses
        self.long = False  # more than a blink
        self.findings: tuple[str, ...] = ()
        self.finished_blink = 0  # the duration of one that ended in the last step

    def advance(self, sample: Sample, elapsed: int, gaping: bool) -> None:
        self.finished_blink = 0
        if sample.shut:
            bridged = self._hidden if self._hidden <= self._bridge else 0
            growth, self._hidden = self._spell.extend(elapsed + bridged), 0
            self.duration = self._spell.duration
            if gaping:
                self._measurable = False
            else:
                self.unexcused += growth
            if self.unexcused >= self._microsleep or self.duration >= self._longest_excuse:
                self.unexcused = self.duration
            self.long = self.duration > self._blink
            self.findings = self._judge()
        elif self.duration and sample.eyes:
            self._hidden = 0
            if self._spell.contradict(elapsed):
                self._end()
        elif self.duration:
            self._hidden += elapsed
            self._measurable = False
            # A long loss ends a blink, which must not grow into sleep, but it wakes no sleeper.
            if self._hidden > self._bridge and self.unexcused < self._microsleep:
                self._spell.clear()
                self._end()

    def _judge(self) -> tuple[str, ...]:
        if self.duration >= self._unresponsive:
            return reasons.UNRESPONSIVE, reasons.ASLEEP
        if self.unexcused >= self._sleep:
            return (reasons.ASLEEP,)
        if self.unexcused >= self._microsleep:
            return (reasons.MICROSLEEP,)
        return (reasons.EYES_CLOSED,) if self.long else ()

    def _end(self) -> None:
        if self._measurable and self.duration < self._microsleep:
            self.finished_blink = self.duration
        self.duration = self.unexcused = self._hidden = 0
        self._measurable, self.long, self.findings = True, False, ()
