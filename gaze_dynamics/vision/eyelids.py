"""Open or shut, on the scale of one driver's own eyes."""

from math import exp, inf, radians

import numpy as np

from gaze_dynamics.core.records import EyeState

# Lid gaps are over the eye's width. The landmarks of a shut eye may stay a third as far apart.
_TYPICAL_GAP = 0.28
_SHUT_SHARE = 1 / 3
_LEAST_OPEN_GAP = 0.15  # narrower gaps teach nothing: they may be some drivers' shut eyes
_GAPS = np.arange(_LEAST_OPEN_GAP, 0.5, 0.0025)
_USUAL_QUANTILE = 0.75  # above the median, so that hours of drooping or looking down barely count
_PRIOR_S = 0.3
_MEMORY_S = 900.0
_LEARNING_STEP_S = 0.2
_LONGEST_STEP_S = 0.2  # a frame that follows a gap stands for no more than this
# Seen from this far above, the lids of a downward look cover the eyes just as shut ones do.
_STEEP = radians(20)
_SHUT_FIRST_S = 0.5  # in a downward look the lids lead the head by less than this
_POSTURE_S = 30.0  # the time over which the usual head elevation follows the driver
_LASH_SHARE = 0.95
_THICKEST_LASHES = 0.24
_LASH_BRIGHTNESS = 0.55
_CLEAR_CONTRAST = 0.25  # only where the white lately stood out can its absence mean anything
_CONTRAST_S = 0.5
_LONGEST_BLINK_S = 0.4
_REOPEN_S = 0.4  # for a few frames, the skin beside a line of lashes can pass for the white


class Eyelids:
    """Learns the driver's usual opening from open eyes only, so no closure becomes usual."""

    def __init__(self, closed_below: float) -> None:
        self._closed_below = closed_below
        self._usual_gap = _TYPICAL_GAP
        self._usual_elevation = 0.0
        self._usual_contrast = 0.0
        self._seconds_at = np.zeros(len(_GAPS))
        self._seconds_at[_GAPS.searchsorted(_TYPICAL_GAP)] = _PRIOR_S
        self._unlearned_s = 0.0
        self._closed_s = 0.0
        self._since_lashes_s = inf

    def judge(
        self, gap: float, iris: float, white: float, head_elevation: float, elapsed_s: float
    ) -> tuple[EyeState, float]:
        """The state and the opening (0 shut, 1 usual), `elapsed_s` after the frame before.

        `iris` and `white` are the brightness of those parts of the eye against the skin's.
        """
        opening = max((gap / self._usual_gap - _SHUT_SHARE) / (1 - _SHUT_SHARE), 0.0)
        self._since_lashes_s += elapsed_s
        narrowed = gap < min(_LASH_SHARE * self._usual_gap, _THICKEST_LASHES)
        if narrowed and self._shows_only_lashes(iris, white):
            if opening >= self._closed_below:
                self._since_lashes_s = 0.0
            opening = 0.0
        elif self._lately_shut_behind_lashes() and (narrowed or white < _LASH_BRIGHTNESS):
            opening = 0.0
        if opening >= self._closed_below:
            share = min(elapsed_s, _LONGEST_STEP_S) / _CONTRAST_S
            self._usual_contrast += share * (min(white - iris, 1.0) - self._usual_contrast)
            self._closed_s = 0.0
            self._learn(gap, head_elevation, elapsed_s)
            return EyeState.OPEN, opening
        if head_elevation > min(self._usual_elevation, 0.0) - _STEEP:
            self._closed_s += min(elapsed_s, _LONGEST_STEP_S)
        elif self._closed_s < _SHUT_FIRST_S:
            return EyeState.UNKNOWN, opening
        return EyeState.CLOSED, opening

    def _shows_only_lashes(self, iris: float, white: float) -> bool:
        """The network can take the thick dark lashes of a shut eye for a slightly narrowed one."""
        return (
            white < _LASH_BRIGHTNESS
            and self._usual_contrast > _CLEAR_CONTRAST
            and white - iris < self._usual_contrast / 2
        )

    def _lately_shut_behind_lashes(self) -> bool:
        return self._closed_s >= _LONGEST_BLINK_S and self._since_lashes_s < _REOPEN_S

    def _learn(self, gap: float, head_elevation: float, elapsed_s: float) -> None:
        self._unlearned_s += min(elapsed_s, _LONGEST_STEP_S)
        if self._unlearned_s < _LEARNING_STEP_S:
            return
        seconds, self._unlearned_s = self._unlearned_s, 0.0
        self._usual_elevation += (head_elevation - self._usual_elevation) * seconds / _POSTURE_S
        if _GAPS[0] <= gap <= _GAPS[-1]:
            self._seconds_at *= exp(-seconds / _MEMORY_S)
            self._seconds_at[_GAPS.searchsorted(gap)] += seconds
            below = self._seconds_at.cumsum()
            self._usual_gap = float(_GAPS[below.searchsorted(_USUAL_QUANTILE * below[-1])])
