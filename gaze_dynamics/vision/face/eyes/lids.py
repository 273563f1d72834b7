"""Open, closed or unknown, from the network's readings of both eyes over time.

A blink is a sudden fall of the lids, and is decided within a frame. Sleep is evidence of shut eyes
that adds up over a few frames. Evidence is the log odds of shut against open.
"""

from collections.abc import Sequence
from math import exp, inf, log, nan, radians
from typing import NamedTuple

import numpy as np

from gaze_dynamics.core.records import EyeState
from gaze_dynamics.vision.face.eyes.network import EyeReading
from gaze_dynamics.vision.face.parameters import FaceParameters

# Gaps are over the eye's width.
_TYPICAL_GAP = 0.26
_GAPS = np.arange(0.14, 0.5, 0.0025)  # narrower gaps are not learned: they may be lashes
_USUAL_QUANTILE = 0.75  # above the median, so that hours of drooping or looking down barely count
_PRIOR_S = 0.2
_KNOWN_S = 0.6
_NEW_S = 5.0
# Time constants of the baseline evidence. It follows changes of light, but not lids that sink
# within a few seconds.
_STRENGTHENING_S, _WEAKENING_S = 1.5, 6.0
_MEMORY_S = 900.0
_LEARNING_STEP_S = 0.2
# The first pose is taken for the usual one, unless no camera sits so high.
_LOWEST_FIRST_ELEVATION = radians(-25)
_SLOWEST_POSTURE_RATE = radians(0.3)  # each second
_RELEARNING_RATE = radians(5)
_FIRST_POSTURE_STEP = radians(8)
_SLIT = 0.35  # a smaller opening is never accepted as open, whatever the evidence
# After a closure, or uncertain readings for longer than a blink, the eyes must stay open for a
# moment to count as open. After a closure they need longer, unless the evidence is clear.
_CLOSURE_S, _MOMENT_S, _STAY_OPEN_S = 0.25, 0.09, 0.3
_PLAIN_EVIDENCE, _PLAIN_SHARE = -2.9, 0.8
_LONG_CLOSURE_S = 1.0  # after this, uncertain readings count as part of the closure

_LONGEST_STEP_S = 0.2  # a frame that follows a gap stands for no more than this
# Reflections on a lens now and then look like an eye. So an eye must be visible in this frame, and
# must have been so over the last moments.
_VISIBILITY_S = 0.4
# If the other eye is hidden, one eye needs a higher visibility until it has been seen clearly open.
_HIDDEN, _POWER_FOR_LONE_EYE = 0.1, 4.0

_SURELY_SHUT = 3.0  # one frame with this much evidence is enough
_OPEN = -0.85
_SURELY_OPEN = -2.5
_LEAST_OPEN_GAP = 0.07
# In one picture, thick lashes look like a narrow eye. This driver's usual opening tells them apart.
_EVEN_OPENING = 0.55
_EVIDENCE_PER_OPENING = 8.0
_MOST_OPENING_EVIDENCE = 2.0  # toward open; the lids' gap alone never outweighs the network
_STRANGER_WEIGHT = 0.25  # of that evidence, while the usual opening is only a typical one

_SLEEP_S = 0.2  # the time over which evidence is averaged
_MOST_EVIDENCE = 3.5  # of one frame
_SLEEP_STARTS, _SLEEP_ENDS = 1.0, -0.5
_BLINK_DEPTH = 0.65  # of the opening just before
_RECENT_S = 0.4
# Lids that fall for a look down stay there, and still show the iris.
_LONGEST_BLINK_S, _LONGEST_SHALLOW_BLINK_S = 0.4, 0.1

# From the side, an open eye that looks away shows no iris, and its gap says little. Only the
# network can then call it closed, and needs this much more evidence.
_SIDE_ON = radians(50)
_SIDE_ON_MARGIN = 2.0
_LONGEST_SIDE_ON_SHUT_S = 1.5  # eyes that seem shut for longer are reported as lowered

# With the head this far below its usual pitch, a look down lowers the lids as a closure does.
_STEEP = radians(20)
_SHUT_FIRST_S = 0.5  # in a look down, the lids lead the head by less than this
# A head that turns from side to side is awake. If it seems bowed, the baseline pitch is wrong.
_SCAN, _TURN_S = radians(12), 1.0


class Baseline:
    """One driver's usual lids and head pitch."""

    def __init__(self, head_elevation: float) -> None:
        self.gap = _TYPICAL_GAP
        self.head_elevation = max(head_elevation, _LOWEST_FIRST_ELEVATION)
        self.evidence = 0.0  # the network's usual log odds of shut, when these eyes are open
        self.known = 0.0  # rises to 1 as `gap` becomes this driver's own
        self._seconds_at = np.zeros(len(_GAPS))
        self._seconds_at[_GAPS.searchsorted(_TYPICAL_GAP)] = _PRIOR_S
        self._unlearned_s = self._seen_s = 0.0

    @property
    def is_new(self) -> bool:
        return self._seen_s < _NEW_S

    def relearn_pitch(self, head_elevation: float, duration_s: float) -> None:
        """Lower the usual pitch quickly, toward that of a driver who is plainly awake."""
        lowered = self.head_elevation - _RELEARNING_RATE * duration_s
        self.head_elevation = max(lowered, head_elevation)

    def learn_evidence(self, evidence: float, duration_s: float) -> None:
        time_s = _STRENGTHENING_S if evidence < self.evidence else _WEAKENING_S
        self.evidence += (evidence - self.evidence) * (1 - exp(-duration_s / time_s))

    def learn(self, head_elevation: float, duration_s: float, gap: float = nan) -> None:
        """`gap` is that of eyes that are plainly open. Hidden eyes have none."""
        self._unlearned_s += duration_s
        if self._unlearned_s < _LEARNING_STEP_S:
            return
        seconds, self._unlearned_s = self._unlearned_s, 0.0
        self._seen_s += seconds
        # Steps of a limited size follow the median, which looks down do not pull along.
        step = seconds * max(_FIRST_POSTURE_STEP / self._seen_s, _SLOWEST_POSTURE_RATE)
        self.head_elevation += min(max(head_elevation - self.head_elevation, -step), step)
        if _GAPS[0] <= gap <= _GAPS[-1]:
            self.known = min(self.known + seconds / _KNOWN_S, 1.0)
            self._seconds_at *= exp(-seconds / _MEMORY_S)
            self._seconds_at[_GAPS.searchsorted(gap)] += seconds
            below = self._seconds_at.cumsum()
            self.gap = float(_GAPS[below.searchsorted(_USUAL_QUANTILE * below[-1])])


class _Shortfall(NamedTuple):
    """Eyes fall short if they are narrower than this, and also give too little evidence."""

    opening: float
    share_of_usual_evidence: float
    enough_evidence: float  # for any driver


_DOUBTFUL = _Shortfall(0.95, 0.65, -3.0)  # not called open
_FAINT = _Shortfall(0.72, 0.4, -2.2)  # more likely still shut than squinting


class Reopening:
    """Decides whether eyes that seem open really are, above all after a closure.

    Glints and shadows on shut lashes can look like a narrow eye. But they give weaker evidence than
    this driver's open eyes do, and seldom for long.
    """

    def __init__(self, usual: Baseline) -> None:
        self._usual = usual
        self._open_s = self._short_s = 0.0
        self.closed_s = 0.0  # time with closed eyes since they were last open
        self.still_shut = False  # the closure is taken to go on, though the eyes do not read closed

    def confirms(self, seem_open: bool, shut: float, opening: float, step_s: float) -> bool:
        """Take one frame, which lasts `step_s` seconds, and return whether the eyes are open."""
        doubtful = self._falls_short(_DOUBTFUL, shut, opening)
        self._open_s = self._open_s + step_s if seem_open and not doubtful else 0.0
        self._short_s += step_s * doubtful
        after_closure, long = self.closed_s >= _CLOSURE_S, self.closed_s >= _LONG_CLOSURE_S
        plain = shut < min(_PLAIN_EVIDENCE, long * _PLAIN_SHARE * self._usual.evidence)
        wait_s = _MOMENT_S if after_closure or self._short_s >= _CLOSURE_S else 0.0
        if after_closure and not plain:
            wait_s = _STAY_OPEN_S
        if seem_open and not doubtful and self._open_s >= wait_s:
            self.closed_s = self._short_s = 0.0
            return True
        self.still_shut = long or (after_closure and self._falls_short(_FAINT, shut, opening))
        return False

    def _falls_short(self, limit: _Shortfall, shut: float, opening: float) -> bool:
        if self._usual.known < 1:
            return False
        enough = max(limit.share_of_usual_evidence * self._usual.evidence, limit.enough_evidence)
        return opening < _SLIT or (opening < limit.opening and shut > enough)


class Lids(NamedTuple):
    state: EyeState
    opening: float  # 0 shut, 1 this driver's usual
    visibility: float
    lowered: bool  # looking down or shut; the state is then unknown


class Eyelids:
    """Judges one driver's eyes in frames that follow each other."""

    def __init__(self, parameters: FaceParameters, head_elevation: float) -> None:
        self._parameters = parameters
        self._usual = Baseline(head_elevation)
        self._lately_visible = [0.0, 0.0]
        self._evidence = self._recent_opening = 0.0
        self._reopening = Reopening(self._usual)
        self._blink_s = self._side_on_shut_s = 0.0
        self._turn = 0.0  # the head's, over the last moments
        self._asleep = False

    def judge(self, eyes: Sequence[EyeReading], head_elevation: float, elapsed_s: float) -> Lids:
        """`elapsed_s` is the time since the frame before, and infinite for the first."""
        step_s = min(elapsed_s, _LONGEST_STEP_S)
        visibility, (shut, gap) = self._visibility(eyes, elapsed_s), _both(eyes)
        opening = gap / self._usual.gap
        if elapsed_s > _LONGEST_BLINK_S:
            self._forget_closure()

        state, visible = EyeState.UNKNOWN, visibility >= self._parameters.min_eye_visibility
        side_on = abs(eyes[0].facing) > _SIDE_ON
        self._turn = _toward(self._turn, eyes[0].facing, elapsed_s / _TURN_S)
        scanning = abs(eyes[0].facing - self._turn) > _SCAN
        if visible:
            since_s = 0.0 if elapsed_s > _LONGEST_BLINK_S else step_s
            state = self._decide(shut, gap, side_on, since_s)
        if self._reopening.confirms(state is EyeState.OPEN, shut, opening, step_s):
            self._side_on_shut_s = 0.0
            if shut < _SURELY_OPEN:
                self._usual.learn(head_elevation, step_s, gap)
            self._usual.learn_evidence(shut, step_s)
            return Lids(state, opening, visibility, False)

        # A single picture has no baseline, so its pitch is measured from the camera's direction.
        steep = head_elevation < (self._usual.head_elevation if elapsed_s < inf else 0.0) - _STEEP
        if not visible and elapsed_s < inf:  # as behind sunglasses
            if self._usual.is_new or not steep:
                self._usual.learn(head_elevation, step_s)
            elif scanning:
                self._usual.relearn_pitch(head_elevation, step_s)
        seems_shut = side_on and visible and (shut > 0 or opening < self._parameters.closed_below)
        self._side_on_shut_s = max(self._side_on_shut_s + (step_s if seems_shut else -step_s), 0.0)
        if state is not EyeState.CLOSED:
            lasting = seems_shut and self._side_on_shut_s > _LONGEST_SIDE_ON_SHUT_S
            still_shut = visible and not side_on and self._reopening.still_shut
            return Lids(EyeState.UNKNOWN, opening, visibility, steep or lasting or still_shut)
        if steep and self._reopening.closed_s < _SHUT_FIRST_S:
            return Lids(EyeState.UNKNOWN, opening, visibility, True)
        self._reopening.closed_s += step_s
        return Lids(state, opening, visibility, False)

    def _visibility(self, eyes: Sequence[EyeReading], elapsed_s: float) -> float:
        """The better eye's, since one is enough."""
        lately = self._lately_visible = [
            _toward(before, eye.visible, elapsed_s / _VISIBILITY_S)
            for before, eye in zip(self._lately_visible, eyes, strict=True)
        ]
        power = _POWER_FOR_LONE_EYE if min(lately) < _HIDDEN and self._usual.known < 1 else 1.0
        return max(min(eye.visible, mean**power) for eye, mean in zip(eyes, lately, strict=True))

    def _forget_closure(self) -> None:
        self._evidence = self._recent_opening = self._blink_s = 0.0
        self._asleep = False

    def _decide(self, shut: float, gap: float, side_on: bool, step_s: float) -> EyeState:
        opening, known = gap / self._usual.gap, self._usual.known
        narrowing = max(_EVIDENCE_PER_OPENING * (_EVEN_OPENING - opening), -_MOST_OPENING_EVIDENCE)
        evidence = shut + max(known, _STRANGER_WEIGHT) * narrowing
        if side_on and evidence > 0:
            evidence = max(shut - _SIDE_ON_MARGIN, 0.0)
        asleep, blinks = self._sleeps(evidence, step_s), self._blinks(shut, opening, step_s)
        narrow = opening < self._parameters.closed_below
        closed = asleep and evidence > 0 if side_on else asleep or blinks or (narrow and known == 1)
        if closed or evidence > _SURELY_SHUT:
            return EyeState.CLOSED
        is_open = evidence < _OPEN and gap >= _LEAST_OPEN_GAP and not narrow
        return EyeState.OPEN if is_open else EyeState.UNKNOWN

    def _sleeps(self, evidence: float, step_s: float) -> bool:
        limited = min(max(evidence, _SURELY_OPEN), _MOST_EVIDENCE)
        self._evidence = _toward(self._evidence, limited, step_s / _SLEEP_S)
        if evidence < _SURELY_OPEN:  # so that a blink ends when the lids rise
            self._evidence = min(self._evidence, 0.0)
            self._asleep = False
        else:
            self._asleep = self._evidence > (_SLEEP_ENDS if self._asleep else _SLEEP_STARTS)
        return self._asleep

    def _blinks(self, shut: float, opening: float, step_s: float) -> bool:
        if opening < _BLINK_DEPTH * self._recent_opening:
            longest = _LONGEST_SHALLOW_BLINK_S if shut < _SURELY_OPEN else _LONGEST_BLINK_S
            if self._blink_s < longest:
                self._blink_s += step_s
                return True
            self._recent_opening = opening  # lids that stay low are left to `_sleeps`
        self._blink_s = 0.0
        recent = self._recent_opening or opening
        self._recent_opening = _toward(recent, opening, step_s / _RECENT_S)
        return False


def _both(eyes: Sequence[EyeReading]) -> tuple[float, float]:
    """The evidence and the gap of both eyes together."""
    total = shut = gap = 0.0
    for eye in eyes:
        total += eye.weight
        shut += eye.weight * log(eye.closed / eye.open)
        gap += eye.weight * eye.gap
    return shut / total, gap / total


def _toward(value: float, target: float, time_constants: float) -> float:
    return target + (value - target) * exp(-time_constants)
