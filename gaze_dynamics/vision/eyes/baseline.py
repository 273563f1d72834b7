"""One driver's usual lids and head pitch."""

from math import exp, nan, radians

import numpy as np

# Gaps are over the eye's width.
_TYPICAL_GAP = 0.26
_GAPS = np.arange(0.14, 0.5, 0.0025)  # narrower gaps teach nothing: they may be lashes
_USUAL_QUANTILE = 0.75  # above the median, so that hours of drooping or looking down barely count
_PRIOR_S = 0.2
_KNOWN_S = 0.6
_NEW_S = 5.0
# The usual evidence follows the light, but not lids that sink within a few seconds.
_STRENGTHENING_S, _WEAKENING_S = 1.5, 6.0
_MEMORY_S = 900.0
_LEARNING_STEP_S = 0.2
# The first pose is taken for the usual one, unless no camera sits so high.
_LOWEST_FIRST_ELEVATION = radians(-25)
_SLOWEST_POSTURE_RATE = radians(0.3)  # each second
_RELEARNING_RATE = radians(5)
_FIRST_POSTURE_STEP = radians(8)


class Baseline:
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
