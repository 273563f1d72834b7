"""Each takeover request, and how the driver responded."""

from collections.abc import Iterator, Mapping
from typing import Any

from gaze_dynamics.core.records import Progress, TakeoverResponse
from gaze_dynamics.report.panel import MAX_ROWS, Figure, Panel

_TEMPLATE = """
{% if summary.takeovers %}
<section>
  <h2>Takeovers</h2>
  <table>
    <tr><th>Request at</th><th>Driver</th><th class="number">Road</th><th class="number">Mirror</th><th class="number">Hands on</th><th class="number">Ended</th><th class="number">Given</th><th class="wide">Outcome</th></tr>
    {% for position, takeover in panel.listed %}
    <tr>
      <td title="t = {{ takeover.requested|seconds }} s">{{ position|seconds|clock }}</td>
      <td>{{ takeover.condition }}</td>
      {% for after_s in (takeover.first_road_glance, takeover.first_mirror_glance, takeover.hands_on, takeover.elapsed, takeover.time_budget) %}
      <td class="number">{{ "%.1f s"|format(after_s) if after_s >= 0 else "" }}</td>
      {% endfor %}
      <td class="wide">{{ "in control" if takeover.progress.label == "in_control" else "not completed" }}</td>
    </tr>
    {% endfor %}
  </table>
  <p class="note">Times count from the request.{% if summary.takeovers.requests > max_rows %} These are the first {{ max_rows }}; takeovers.csv has them all.{% endif %}</p>
</section>
{% endif %}
"""


class TakeoversPanel(Panel):
    template = _TEMPLATE

    def start(self) -> None:
        self.takes = {TakeoverResponse: self._add}
        self.listed: list[tuple[int, TakeoverResponse]] = []
        self._requests = self._completed = 0

    def _add(self, takeover: TakeoverResponse) -> None:
        self._requests += 1
        self._completed += takeover.progress == Progress.IN_CONTROL
        if len(self.listed) < MAX_ROWS:
            since_request = takeover.stamp - takeover.requested
            position = max(self.timeline.position(takeover.stamp) - since_request, 0)
            self.listed.append((position, takeover))

    def summary(self) -> dict[str, Any]:
        counts = {"requests": self._requests, "completed": self._completed}
        return {"takeovers": counts if self._requests else {}}

    def figures(self, summary: Mapping[str, Any]) -> Iterator[Figure]:
        if self._requests:
            yield "Takeovers completed", f"{self._completed} of {self._requests}"
