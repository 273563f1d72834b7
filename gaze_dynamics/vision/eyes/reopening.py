"""Whether eyes that seem open can be believed, most of all after a closure.

Glints and shadows on shut lashes pass for a narrow eye. But they give less evidence than this
driver's open eyes do, and seldom give it for long. Evidence is the log odds of shut against open.
"""

from typing import NamedTuple

from gaze_dynamics.vision.eyes.baseline import Baseline


class _Shortfall(NamedTuple):
    """Eyes fall short if they are narrower than this, and also give too little evidence."""

    opening: float
    share_of_usual_evidence: float
    enough_evidence: float  # for any driver


_DOUBTFUL = _Shortfall(0.95, 0.65, -3.0)  # not called open
_FAINT = _Shortfall(0.72, 0.4, -2.2)  # more likely still shut than squinting
_SLIT = 0.35  # an opening that falls short whatever the evidence
# After a closure, or more doubt than a blink's, the eyes must stay open a moment. A closure needs
# longer, unless the evidence is plain.
_CLOSURE_S, _MOMENT_S, _STAY_OPEN_S = 0.25, 0.09, 0.3
_PLAIN_EVIDENCE, _PLAIN_SHARE = -2.9, 0.8
_LONG_CLOSURE_S = 1.0  # after this, any doubt counts as part of the closure


class Reopening:
    def __init__(self, usual: Baseline) -> None:
        self._usual = usual
        self._open_s = self._short_s = 0.0
        self.closed_s = 0.0  # time with closed eyes since they were last open
        self.still_shut = False  # the closure is taken to go on, though the eyes do not read closed

    def confirms(self, seem_open: bool, shut: float, opening: float, step_s: float) -> bool:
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
