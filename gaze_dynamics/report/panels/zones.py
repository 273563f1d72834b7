"""The scanpath, and the share of each zone."""

from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Any

from gaze_dynamics.core.records import (
    FrontStatus,
    GazeBasis,
    GazeZone,
    Zone,
)
from gaze_dynamics.core.records.base import Choice
from gaze_dynamics.report.charts import Lane, lanes
from gaze_dynamics.report.panel import Figure, Panel, shares_of
from gaze_dynamics.report.style import ZONE_COLOURS
from gaze_dynamics.report.templates import percent

_TEMPLATE = """
{% set lanes = panel.lanes() %}
{% if timeline.length and timeline.has_zones %}
<section>
  <h2>Scanpath</h2>
  {% call chart(22 * lanes|length) %}
  {{ draw_lanes(lanes) }}
  {% endcall %}
  <p class="note">
    {{ axis_note() }}
    {% if timeline.width|seconds > 0.1 %}Each step is {{ timeline.width|seconds }} s, and paler where the zone took less of it. {% endif %}
    {% if marks %}Dashed lines are the true maneuvers. {% endif %}
    {% if summary.front == "provisional" %}
    Front is provisional: it is where this driver mostly looked, which may not be the road. A camera mount in the settings confirms it.
    {% endif %}
  </p>
</section>
{% endif %}

{% if summary.zone_shares %}
<section>
  <h2>Share of each zone</h2>
  <table>
    {% for zone, share in summary.zone_shares|dictsort(by="value", reverse=true) if share %}
    <tr>
      <td>{{ zone }}</td>
      <td class="number">{{ share|percent }}</td>
      <td class="wide"><div class="bar" style="width:{{ share|percent }};background:{{ zone_colours[zone] }}"></div></td>
    </tr>
    {% endfor %}
  </table>
  {% if summary.basis_shares.head %}
  <p class="note">{{ summary.basis_shares.head|percent }} of the zones are based on the head pose alone, which is less exact, because the eyes could not be seen.</p>
  {% endif %}
</section>
{% endif %}
"""


class ZonesPanel(Panel):
    template = _TEMPLATE

    def start(self) -> None:
        self.takes = {GazeZone: self._add}
        self._front = FrontStatus.UNKNOWN
        self._zones: Counter[Choice] = Counter()
        self._bases: Counter[Choice] = Counter()

    def _add(self, sample: GazeZone) -> None:
        self._front = sample.front
        self._zones[sample.zone] += 1
        self._bases[sample.basis] += 1
        if self.timed:
            self.timeline.add_zone(sample)

    def summary(self) -> dict[str, Any]:
        times = Counter(dict(zip(Zone, self.timeline.zones.sum(axis=0).tolist(), strict=True)))
        return {
            "front": self._front.label,
            "zone_shares": shares_of(times if times.total() else self._zones, Zone),
            "basis_shares": shares_of(self._bases, GazeBasis),
        }

    def figures(self, summary: Mapping[str, Any]) -> Iterator[Figure]:
        if summary["zone_shares"]:
            yield "Gaze at Front", percent(summary["zone_shares"]["front"])
        if summary["cameras"] or self._front:
            yield "Front", self._front.label

    def lanes(self) -> list[Lane]:
        return lanes(self.timeline.zones, ZONE_COLOURS, always=Zone.FRONT)
