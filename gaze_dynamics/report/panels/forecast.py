"""The forecast of maneuvers over time, and the glances before each alarm."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from gaze_dynamics.core.records import (
    Maneuver,
    Zone,
)
from gaze_dynamics.core.stamps import seconds
from gaze_dynamics.report.charts import WIDTH, x_of
from gaze_dynamics.report.panel import MAX_ROWS, Figure, Panel
from gaze_dynamics.report.style import maneuver_colour
from gaze_dynamics.report.timeline import RECENT_S

_TEMPLATE = """
{% set curves, alarms, label_colours = panel.curves(), panel.alarms, panel.colours() %}
{% set alarm_count = summary.alarm_counts.values()|sum %}
{% if timeline.length and timeline.labels %}
<section>
  <h2>Maneuver forecast{% for curve in curves %}<span class="key">{{ dot(curve.colour) }}{{ curve.label }}</span>{% endfor %}</h2>
  {% call chart(panel.height) %}
  {% for level in (0, 0.5, 1) %}
  <path class="grid" d="M0 {{ panel.height * (1 - level) }}h{{ width }}"/>
  <text x="-10" y="{{ panel.height * (1 - level) + 4 }}" text-anchor="end">{{ level|percent }}</text>
  {% endfor %}
  {% for alarm in alarms %}
  <rect x="{{ alarm.position|x }}" width="{{ [(alarm.end - alarm.start)|x, 1.5]|max }}" height="{{ panel.height }}" fill="{{ label_colours[alarm.label] }}" opacity=".2"/>
  {% endfor %}
  {% for curve in curves %}
  <path d="{{ curve.path }}" fill="none" stroke="{{ curve.colour }}" stroke-width="{{ 1.8 if summary.duration_s < 600 else 0.8 }}" stroke-linejoin="round"/>
  {% endfor %}
  {% endcall %}
  <p class="note">
    The probability of each maneuver, from gaze and any context. Alarms are shaded{{ " (the first %d)"|format(alarms|length) if alarm_count > alarms|length }}.
    There is no line where too little of the gaze was known.
  </p>
</section>
{% endif %}

{% if alarms %}
<section>
  <h2>Maneuver alarms</h2>
  <table>
    <tr><th>At</th><th>Maneuver</th><th class="number">Lasts</th><th class="wide">The {{ panel.recent_s }} s before</th></tr>
    {% for alarm in alarms[:max_rows] %}
    <tr>
      <td title="t = {{ alarm.start|seconds }} s">{{ alarm.position|seconds|clock }}</td>
      <td>{{ dot(label_colours[alarm.label]) }}{{ alarm.label }}</td>
      <td class="number">{{ (alarm.end - alarm.start)|seconds|round(1) }} s</td>
      <td><svg viewBox="0 0 1 1" height="14" preserveAspectRatio="none" role="img">
        {% for start, end, zone in alarm.glances[-100:] %}
        <rect x="{{ start|round(4) }}" width="{{ (end - start)|round(4) }}" height="1" fill="{{ zone_colours[zone.label] }}"><title>{{ zone.label }}</title></rect>
        {% endfor %}
      </svg></td>
    </tr>
    {% endfor %}
  </table>
  {% if alarm_count > max_rows %}
  <p class="note">The first {{ max_rows }} of {{ alarm_count }}; maneuvers.csv has them all.</p>
  {% endif %}
</section>
{% endif %}
"""
MAX_LISTED_ALARMS = 1000
_RESTING_LABEL = "keep"


@dataclass
class Alarm:
    label: str
    start: int
    end: int
    position: int  # on the timeline
    # The zones before the alarm; kept only for the first `MAX_ROWS` alarms.
    glances: list[tuple[float, float, Zone]]


class Curve(NamedTuple):
    label: str
    colour: str
    path: str


class ForecastPanel(Panel):
    template = _TEMPLATE
    height = 130
    recent_s = RECENT_S

    def start(self) -> None:
        self.takes = {Maneuver: self._add}
        self.alarms: list[Alarm] = []
        self._alarm_counts: Counter[str] = Counter()
        self._alarm: Alarm | None = None

    def _add(self, maneuver: Maneuver) -> None:
        self.timeline.add_forecast(maneuver)
        stamp, alarm = maneuver.stamp, self._alarm
        if not maneuver.alarm:
            self._alarm = None
        elif alarm and alarm.label == maneuver.alarm and stamp >= alarm.end:
            alarm.end = stamp
        else:
            glances = self.timeline.scanpath.recent(stamp) if len(self.alarms) < MAX_ROWS else []
            position = self.timeline.position(stamp)
            self._alarm = Alarm(maneuver.alarm, stamp, stamp, position, glances)
            self._alarm_counts[maneuver.alarm] += 1
            if len(self.alarms) < MAX_LISTED_ALARMS:
                self.alarms.append(self._alarm)

    def summary(self) -> dict[str, Any]:
        return {
            "alarm_counts": dict(self._alarm_counts),
            "alarms": [
                {"start": seconds(alarm.start), "end": seconds(alarm.end), "label": alarm.label}
                for alarm in self.alarms
            ],
        }

    def figures(self, summary: Mapping[str, Any]) -> Iterator[Figure]:
        if self.timeline.labels:
            yield "Maneuver alarms", self._alarm_counts.total()

    def colours(self) -> dict[str, str]:
        return {label: maneuver_colour(label, i) for i, label in enumerate(self.timeline.labels)}

    def curves(self) -> list[Curve]:
        """Each maneuver's probability over time. The line breaks where it was unknown."""
        timeline, drawn = self.timeline, []
        for index, label in enumerate(timeline.labels):
            if label == _RESTING_LABEL:
                continue
            peaks, steps, pen = timeline.peaks[:, index], [], "M"
            for at in np.flatnonzero(~np.isnan(peaks)).tolist():
                if peaks[at] >= 0:
                    x = min(x_of(timeline, (at + 0.5) * timeline.width), WIDTH)
                    steps.append(f"{pen}{x:.1f} {self.height * (1 - peaks[at]):.1f}")
                pen = "L" if peaks[at] >= 0 else "M"
            drawn.append(Curve(label, maneuver_colour(label, index), "".join(steps)))
        return drawn
