"""Attention, drowsiness, alerts and readiness over time."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from gaze_dynamics.core.records import (
    DriverState,
    Drowsiness,
    TakeoverReadiness,
)
from gaze_dynamics.core.stamps import seconds
from gaze_dynamics.report.panel import Figure, Panel
from gaze_dynamics.report.timeline import Track

_TEMPLATE = """
{% set tracks, alerts = panel.drawn_tracks(), panel.alerts %}
{% if summary.state_shares and tracks %}
<section>
  <h2>Driver state</h2>
  {% call chart(26 * tracks|length) %}
  {% for name, track in tracks.items() %}
  {% set y = 26 * loop.index0 + 3 %}
  <text x="-10" y="{{ y + 14 }}" text-anchor="end">{{ name }}</text>
  {% for run in track.runs if run.label != "none" %}
  {% set length = (run.end - run.start)|x %}
  <rect x="{{ run.start|x }}" y="{{ y }}" width="{{ length }}" height="20" fill="{{ state_colours[run.label] }}"><title>{{ run.label }}</title></rect>
  {% if length > 6.5 * run.label|length + 8 %}
  <text class="inside" x="{{ run.start|x + 4 }}" y="{{ y + 14 }}">{{ run.label }}</text>
  {% endif %}
  {% endfor %}
  {% endfor %}
  {% endcall %}
  <p class="note">
    {% for name, shares in summary.state_shares.items() if name != "alert" and name in tracks %}
    {{ name|capitalize }}:{% for label, share in shares.items() if share %}<span class="key">{{ dot(state_colours[label]) }}{{ label }} {{ share|percent }}</span>{% endfor %}<br>
    {% endfor %}
    {% if summary.front in ("provisional", "disputed") %}The driver is never ready while Front is {{ summary.front }}.{% endif %}
  </p>
  {% if alerts %}
  <table>
    <tr><th>Alert at</th><th>Level</th><th class="number">Lasts</th><th class="wide">Reasons</th></tr>
    {% for alert in alerts[:max_rows] %}
    <tr>
      <td title="t = {{ alert.start|seconds }} s">{{ alert.position|seconds|clock }}</td>
      <td>{{ dot(state_colours["level %d"|format(alert.level)]) }}{{ alert.level }}</td>
      <td class="number">{{ (alert.end - alert.start)|seconds|round(1) }} s</td>
      <td class="wide">{{ alert.reasons|join(", ") }}</td>
    </tr>
    {% endfor %}
  </table>
  {% if summary.alert_count > max_rows %}
  <p class="note">The first {{ max_rows }} of {{ summary.alert_count }}; state.csv has them all.</p>
  {% endif %}
  {% endif %}
</section>
{% endif %}
"""
MAX_LISTED_ALERTS = 1000


@dataclass
class Alert:
    start: int
    end: int
    position: int  # on the timeline
    level: int  # the highest reached
    reasons: tuple[str, ...]  # at that level


class StatePanel(Panel):
    template = _TEMPLATE

    def start(self) -> None:
        self.takes = {DriverState: self._add, TakeoverReadiness: self._add}
        self.tracks = {
            "attention": Track("attentive", "unknown", "distracted", "unresponsive"),
            "drowsiness": Track("awake", "unknown", "drowsy", "microsleep", "asleep"),
            "alert": Track("none", "level 1", "level 2", "level 3"),
            "readiness": Track("ready", "unknown", "not_ready"),
        }
        self.alerts: list[Alert] = []
        self._alert_count = 0
        self._alert: Alert | None = None

    def _add(self, record: DriverState | TakeoverReadiness) -> None:
        self.timeline.extend_to(record.stamp)
        position = self.timeline.position(record.stamp)
        if isinstance(record, TakeoverReadiness):
            self.tracks["readiness"].add(position, record.readiness.label)
            return
        self.tracks["attention"].add(position, record.attention.label)
        self.tracks["drowsiness"].add(position, record.drowsiness.label)
        self.tracks["alert"].add(position, self.tracks["alert"].labels[record.alert])
        self._follow_alert(record, position)

    def summary(self) -> dict[str, Any]:
        return {
            "state_shares": {
                name: {label: round(track.held[label] / total, 4) for label in track.labels}
                for name, track in self.tracks.items()
                if (total := track.held.total())
            },
            "alert_count": self._alert_count,
            "alerts": [
                {
                    "start": seconds(alert.start),
                    "end": seconds(alert.end),
                    "level": alert.level,
                    "reasons": list(alert.reasons),
                }
                for alert in self.alerts
            ],
        }

    def figures(self, summary: Mapping[str, Any]) -> Iterator[Figure]:
        if summary["state_shares"] and "alert" in self.drawn_tracks():
            yield "Driver alerts", self._alert_count

    def drawn_tracks(self) -> dict[str, Track]:
        """The tracks to draw. Without zones, one that is always unknown or none is left out."""
        return {
            name: track
            for name, track in self.tracks.items()
            if self.timeline.has_zones or track.held.keys() - {"unknown", "none"}
        }

    def _follow_alert(self, state: DriverState, position: int) -> None:
        alert = self._alert
        if not state.alert:
            self._alert = None
        elif alert is None or state.stamp < alert.end:
            self._alert = Alert(state.stamp, state.stamp, position, state.alert, state.reasons)
            self._alert_count += 1
            if len(self.alerts) < MAX_LISTED_ALERTS:
                self.alerts.append(self._alert)
        else:
            alert.end = state.stamp
            if state.alert > alert.level:
                alert.level, alert.reasons = state.alert, state.reasons
            elif state.alert == alert.level and state.drowsiness == Drowsiness.ASLEEP:
                alert.reasons = state.reasons  # it began as a microsleep, at the same level
