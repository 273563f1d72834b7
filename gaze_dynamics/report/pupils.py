"""What the eye camera's pictures came to."""

from collections import Counter
from math import isfinite
from typing import Any

from gaze_dynamics.core.records import EyeState, Pupil
from gaze_dynamics.report.shares import shares_of


class PupilTally:
    def __init__(self) -> None:
        self._eyes: Counter[EyeState] = Counter()
        self._found = 0
        self._confidence = self._diameter = 0.0

    def add(self, pupil: Pupil) -> None:
        self._eyes[pupil.eye] += 1
        if pupil.found and isfinite(pupil.confidence + pupil.major_axis):
            self._found += 1
            self._confidence += float(pupil.confidence)
            self._diameter += float(pupil.major_axis)

    def summary(self) -> dict[str, Any]:
        if not (frames := self._eyes.total()):
            return {}
        found = self._found
        return {
            "frames": frames,
            "found_share": round(found / frames, 4),
            "eye_shares": shares_of(self._eyes, EyeState),
            "mean_confidence": round(self._confidence / found, 4) if found else None,
            "mean_diameter_px": round(self._diameter / found, 2) if found else None,
        }
