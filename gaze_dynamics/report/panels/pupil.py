"""What the eye camera's pictures showed."""

from collections import Counter
from collections.abc import Iterator, Mapping
from math import isfinite
from typing import Any

from gaze_dynamics.core.records import (
    EyeState,
    Pupil,
)
from gaze_dynamics.report.panel import Figure, Panel, shares_of
from gaze_dynamics.report.templates import percent

_TEMPLATE = """
{% if summary.pupils %}
{% set pupils = summary.pupils %}
<section>
  <h2>Pupil</h2>
  <table>
    <tr>{% for heading in ("Pictures", "Pupil found", "Eye closed", "Eye unknown", "Mean confidence", "Mean diameter") %}<th>{{ heading }}</th>{% endfor %}</tr>
    <tr>
      <td>{{ pupils.frames }}</td>
      {% for share in (pupils.found_share, pupils.eye_shares.closed, pupils.eye_shares.unknown) %}<td>{{ share|percent }}</td>{% endfor %}
      <td>{{ "" if pupils.mean_confidence is none else pupils.mean_confidence|round(2) }}</td>
      <td>{{ "" if pupils.mean_diameter_px is none else "%.1f px"|format(pupils.mean_diameter_px) }}</td>
    </tr>
  </table>
  <p class="note">pupils.csv has the ellipse in each picture.</p>
</section>
{% endif %}
"""


class PupilPanel(Panel):
    template = _TEMPLATE

    def start(self) -> None:
        self.takes = {Pupil: self._add}
        self._eyes: Counter[EyeState] = Counter()
        self._found = 0
        self._confidence = self._diameter = 0.0

    def _add(self, pupil: Pupil) -> None:
        self._eyes[pupil.eye] += 1
        if pupil.found and isfinite(pupil.confidence + pupil.major_axis):
            self._found += 1
            self._confidence += float(pupil.confidence)
            self._diameter += float(pupil.major_axis)

    def summary(self) -> dict[str, Any]:
        if not (frames := self._eyes.total()):
            return {"pupils": {}}
        found = self._found
        pupils = {
            "frames": frames,
            "found_share": round(found / frames, 4),
            "eye_shares": shares_of(self._eyes, EyeState),
            "mean_confidence": round(self._confidence / found, 4) if found else None,
            "mean_diameter_px": round(self._diameter / found, 2) if found else None,
        }
        return {"pupils": pupils}

    def figures(self, summary: Mapping[str, Any]) -> Iterator[Figure]:
        if summary["pupils"]:
            yield "Pupil found", percent(summary["pupils"]["found_share"])
