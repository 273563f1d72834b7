"""The secondary task over time."""

from collections import Counter
from typing import Any

from gaze_dynamics.core.records import SecondaryTask, TaskBasis
from gaze_dynamics.core.records.eyes import NO_TASK, UNKNOWN_TASK, VISUAL_TASK
from gaze_dynamics.report.panel import Panel, shares_of
from gaze_dynamics.report.style import task_colour
from gaze_dynamics.report.timeline import Track

_TEMPLATE = """
{% set task_colours = panel.colours() %}
{% if summary.tasks and (summary.eye_events or summary.tasks.shares.unknown < 1) %}
{% set shares = summary.tasks.shares|dictsort(by="value", reverse=true)|selectattr(1)|list %}
<section>
  <h2>Secondary task</h2>
  {% if summary.tasks.shares.unknown < 1 %}
  {% call chart(22 * shares|length) %}
  {% for label, share in shares %}
  {% set y = 22 * loop.index0 + 11 %}
  <text x="-10" y="{{ y + 4 }}" text-anchor="end">{{ label|truncate(17, true, "…", 0) }}</text>
  <path class="grid" d="M0 {{ y }}h{{ width }}"/>
  <path stroke="{{ task_colours[label] }}" stroke-width="16" d="{% for run in panel.track.runs if run.label == label %}M{{ run.start|x }} {{ y }}h{{ (run.end - run.start)|x }}{% endfor %}"/>
  {% endfor %}
  {% endcall %}
  <p class="note">
    Task:{% for label, share in shares %}<span class="key">{{ dot(task_colours[label]) }}{{ label }} {{ share|percent }}</span>{% endfor %}<br>
    Each answer is about the seconds before it.
    {% if summary.tasks.basis_shares.eye_movements %}
    {{ summary.tasks.basis_shares.eye_movements|percent }} of the time is based on eye movements{{ ", and %s on zones"|format(summary.tasks.basis_shares.zones|percent) if summary.tasks.basis_shares.zones }}.
    {% else %}
    Without eye movements, only a visual task or a hand at the head can be told.
    {% endif %}
  </p>
  {% else %}
  <p class="note">Unknown throughout: the gaze is too short, too noisy, too slow or too broken to name a task.</p>
  {% endif %}
</section>
{% endif %}
"""
MAX_LABELS = 32  # further labels are drawn as the generic visual task


class TaskPanel(Panel):
    template = _TEMPLATE

    def start(self) -> None:
        self.takes = {SecondaryTask: self._add}
        self.track = Track(NO_TASK, UNKNOWN_TASK, VISUAL_TASK)
        self._bases: Counter[TaskBasis] = Counter()
        self._basis, self._position = TaskBasis.UNKNOWN, 0

    def _add(self, record: SecondaryTask) -> None:
        track, position = self.track, self.timeline.follow(record.stamp, self._position)
        if record.task not in track.labels and len(track.labels) < MAX_LABELS:
            track.labels += (record.task,)
        track.add(position, record.task if record.task in track.labels else VISUAL_TASK)
        self._bases[self._basis] += position - self._position
        self._basis, self._position = record.basis, position

    def summary(self) -> dict[str, Any]:
        held = self.track.held
        if not (total := held.total()):
            return {"tasks": {}}
        shares = {label: round(held[label] / total, 4) for label in self.track.labels}
        return {"tasks": {"shares": shares, "basis_shares": shares_of(self._bases, TaskBasis)}}

    def colours(self) -> dict[str, str]:
        return {label: task_colour(label, index) for index, label in enumerate(self.track.labels)}
