"""The glance measures of a recording, and of each secondary task that was detected in it."""

from dataclasses import dataclass, field
from typing import Any

from gaze_dynamics.core.records import (
    Glance,
    SecondaryTask,
    Zone,
)
from gaze_dynamics.core.records.eyes import NO_TASK, UNKNOWN_TASK
from gaze_dynamics.core.stamps import JUMP, SECOND, TICK, nanoseconds, seconds
from gaze_dynamics.dynamics.windower.measures import GlanceMeasures
from gaze_dynamics.report.panel import Panel
from gaze_dynamics.report.timeline import LONGEST_EVENT

_TEMPLATE = """
{% macro measures(of) %}
<td class="number">{{ of.count }}</td>
<td class="number">{{ of.per_minute|round(1) }}</td>
<td class="number">{{ "%.2f s"|format(of.mean_s) if of.count else "–" }}</td>
<td class="number">{{ "%.2f s"|format(of.longest_s) if of.count else "–" }}</td>
<td class="number">{{ of.over_2s }}</td>
<td class="number">{{ of.total_s|round(1) }} s</td>
<td class="number">{{ of.time_share|percent }}</td>
{% endmacro %}
{% macro verdict(word) %}{{ dot(state_colours[{"pass": "attentive", "fail": "unresponsive"}.get(word, word)]) }}{{ word }}{% endmacro %}
{% macro criteria(of, whole=false) %}
<td class="number">{{ of.duration_s|round(1) }} s</td>
<td class="number">{{ of.unknown_share|percent }}</td>
<td>{{ verdict(of.nhtsa.mean) }}{{ ", %.2f s"|format(of.off_road.mean_s) if of.off_road.count }}</td>
<td>{{ verdict(of.nhtsa.long_glances) }}, {{ of.off_road.over_2s }} of {{ of.off_road.count }}</td>
<td>{% if not whole %}{{ verdict(of.nhtsa.total) }}, {% endif %}{{ of.off_road.total_s|round(1) }} s</td>
<td>{% if whole %}if one task: {% endif %}{{ verdict(of.nhtsa.verdict) }}</td>
{% endmacro %}
{% set glances = summary.glances %}
{% if glances and glances.zones %}
<section>
  <h2>Glance measures (ISO 15007)</h2>
  <table>
    <tr><th class="wide">Zone</th>{% for heading in ("Glances", "A minute", "Mean", "Longest", "Over 2 s", "Total", "Of the time") %}<th class="number">{{ heading }}</th>{% endfor %}<th>Mostly followed by</th></tr>
    {% for zone, each in glances.zones.items() %}
    <tr>
      <td>{{ dot(zone_colours[zone]) }}{{ zone }}</td>{{ measures(each) }}
      <td>{% for next, share in (glances.transitions.get(zone, {})|dictsort(by="value", reverse=true))[:1] %}{{ next }}, {{ share|percent }}{% endfor %}</td>
    </tr>
    {% endfor %}
    <tr><td><b>Off the road</b></td>{{ measures(glances.off_road) }}<td></td></tr>
    {% if glances.unknown_share %}
    <tr><td><b>Off the road or unknown</b></td>{{ measures(glances.off_road_or_unknown) }}<td></td></tr>
    {% endif %}
  </table>
  <p class="note">
    The road is Front and the two windshield zones; mirrors are off it. A glance off the road lasts until the road is seen again, through any number of zones.
    A blink belongs to the glance that it interrupts. Gaze was unknown for {{ glances.unknown_share|percent }} of the time, which never counts as on the road.
  </p>
</section>

<section>
  <h2>NHTSA visual-manual test</h2>
  <table>
    <tr><th class="wide">Over</th><th class="number">Length</th><th class="number">Unknown</th><th>Mean glance, at most 2 s</th><th>Over 2 s, at most 15%</th><th>Total, at most 12 s</th><th>All three</th></tr>
    <tr><td>The whole recording</td>{{ criteria(glances, whole=true) }}</tr>
    {% for task in glances.tasks[:max_rows] %}
    <tr><td class="wide">{{ task.task }}, from t = {{ task.start|round(1) }} s</td>{{ criteria(task) }}</tr>
    {% endfor %}
  </table>
  <p class="note">
    The test grades one performance of one task. Over a whole recording the first two criteria only describe the driver's usual behaviour, and the 12 s total means nothing unless the recording is that one task.
    {% if glances.tasks %}The tasks are those that were detected{{ " (the first %d of %d)"|format(max_rows, glances.task_count) if glances.tasks|length > max_rows }}: each is found some seconds after it began, so its total is too low. For exact spans, annotate them and run <code>evaluate task</code>.
    {% else %}No secondary task was detected, so there is no row for one.{% endif %}
    A criterion is unknown where the unknown time could break it. NHTSA accepts a task when 21 of 24 drivers meet each criterion, in a simulator.
  </p>
</section>
{% endif %}
"""

MAX_LISTED_TASKS = 200
_ROUNDING = SECOND // 100  # tolerance, as a glance's duration may have been stored as float32


@dataclass
class TaskGlances:
    label: str
    start: int
    end: int
    measures: GlanceMeasures = field(default_factory=GlanceMeasures)

    def add(self, zone: Zone, start: int, end: int) -> None:
        """Take the part of a glance that lies inside the task."""
        if (inside := min(end, self.end) - max(start, self.start)) > 0:
            self.measures.add(zone, inside)

    def summary(self) -> dict[str, Any]:
        if (uncovered := self.end - self.start - self.measures.length) > 0:
            self.measures.add(Zone.UNKNOWN, uncovered)
        measures = self.measures.summary()
        kept = ("duration_s", "unknown_share", "off_road", "off_road_or_unknown", "nhtsa")
        span = {"task": self.label, "start": seconds(self.start), "end": seconds(self.end)}
        return span | {name: measures[name] for name in kept}


class GlancesPanel(Panel):
    template = _TEMPLATE

    def start(self) -> None:
        self.takes = {Glance: self._add_glance, SecondaryTask: self._add_task}
        self._whole = GlanceMeasures()
        self._end: int | None = None
        self._tasks: list[TaskGlances] = []
        # Tasks that may still get a glance, which arrives only when it ends.
        self._waiting: list[TaskGlances] = []
        self._task: TaskGlances | None = None
        self._task_count = 0

    def _add_glance(self, glance: Glance) -> None:
        duration = nanoseconds(glance.duration)
        start = glance.stamp - duration
        if self._end is not None and abs(start - self._end) > _ROUNDING:
            self._whole.interrupt()
        self._end = glance.stamp
        if glance.zone == Zone.UNKNOWN and duration > LONGEST_EVENT:
            self._whole.interrupt()  # the time between two recordings
        else:
            self._whole.add(glance.zone, duration)
        if self._task:  # the task's next record may be up to a tick behind
            self._task.end = max(self._task.end, min(glance.stamp, self._task.end + TICK))
        for task in self._waiting:
            task.add(glance.zone, start, glance.stamp)
        self._waiting = [t for t in self._waiting if t is self._task or t.end > glance.stamp]

    def _add_task(self, record: SecondaryTask) -> None:
        """A task continues while any task is reported, and keeps the label that it began with."""
        task = self._task
        if task:
            task.end = max(task.end, record.stamp)
        if record.task in (NO_TASK, UNKNOWN_TASK):
            self._task = None
        elif task is None or record.stamp < task.end - JUMP:
            self._task = TaskGlances(record.task, record.stamp, record.stamp)
            self._task_count += 1
            if len(self._tasks) < MAX_LISTED_TASKS:
                self._tasks.append(self._task)
                self._waiting.append(self._task)

    def summary(self) -> dict[str, Any]:
        if not (whole := self._whole.summary()):
            return {"glances": {}}
        tasks = [task.summary() for task in self._tasks if task.end > task.start]
        return {"glances": whole | {"task_count": self._task_count, "tasks": tasks}}
