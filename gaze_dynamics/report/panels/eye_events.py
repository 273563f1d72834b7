"""The gaze and its events over time, a close-up of ten seconds, and a plot of the saccades."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from math import degrees, floor, hypot, log10
from typing import Any, NamedTuple

import numpy as np

from gaze_dynamics.core.records import (
    EyeEvent,
    GazeSource,
    GazeUnit,
    Movement,
)
from gaze_dynamics.core.records.base import Floats
from gaze_dynamics.core.stamps import SECOND, nanoseconds, seconds
from gaze_dynamics.eyes.task.control_glances import (
    OUTWARD,
    RETURN,
    find_control_glances,
    way_to_road,
)
from gaze_dynamics.pipeline.config import Config
from gaze_dynamics.pipeline.rig import load_zone_map
from gaze_dynamics.report.charts import WIDTH, Lane, clock_time, lanes
from gaze_dynamics.report.panel import Figure, Panel, shares_of
from gaze_dynamics.report.style import MOVEMENT_COLOURS
from gaze_dynamics.report.timeline import LONGEST_EVENT, Timeline

_TEMPLATE = """
{% set overview, close_up, scatter = panel.charts() %}
{% set movement_lanes, trace_height = panel.lanes(), panel.trace_height %}
{% set events = summary.eye_events %}
{% set degree = "°" if events.get("unit") == "deg" else "" %}
{% set pitch = trace_height + 12 %}
{% macro draw_traces(traces) %}
  {% for trace in traces %}
  <g transform="translate(0 {{ pitch * loop.index0 }})">
    <text x="-116" y="{{ trace_height / 2 + 4 }}">{{ trace.label }}</text>
    <rect class="frame" width="{{ width }}" height="{{ trace_height }}"/>
    {% for y, level in trace.levels %}
    <path class="grid" d="M0 {{ y }}h{{ width }}"/>
    <text x="-10" y="{{ y + 4 }}" text-anchor="end">{{ level }}{{ degree }}</text>
    {% endfor %}
    {% for label, path in trace.paths.items() %}
    {% if label %}
    <path class="gaze" stroke="{{ movement_colours[label] }}" stroke-width="1.6" d="{{ path }}"/>
    {% else %}
    <path class="range" d="{{ path }}"/>
    {% endif %}
    {% endfor %}
  </g>
  {% endfor %}
{% endmacro %}

{% if movement_lanes and timeline.length %}
<section>
  <h2>Gaze and eye events</h2>
  {% call chart(pitch * overview|length + 22 * movement_lanes|length) %}
  {{ draw_traces(overview) }}
  {{ draw_lanes(movement_lanes, pitch * overview|length) }}
  {% endcall %}
  <p class="note">
    {{ axis_note() }}
    {% if overview %}
    The band is the range of the gaze in each step of {{ timeline.width|seconds }} s{{ "" if degree else ", in the input's own unit" }}; the most extreme values are drawn at the edge.
    {% endif %}
    A lane is paler where its event took less of a step.
  </p>
</section>
{% endif %}

{% if close_up %}
<section>
  <h2>Close-up{% for label in movement_colours if label in close_up.spans|map(attribute=2) %}<span class="key">{{ dot(movement_colours[label]) }}{{ label }}</span>{% endfor %}</h2>
  <svg class="chart" viewBox="-120 -8 {{ width + 144 }} {{ 2 * pitch + 46 }}" role="img">
    {% for x, label in close_up.ticks %}
    <path class="grid" d="M{{ x }} 0v{{ 2 * pitch + 20 }}"/>
    <text x="{{ x }}" y="{{ 2 * pitch + 34 }}" text-anchor="middle">{{ label }}</text>
    {% endfor %}
    {{ draw_traces(close_up.traces) }}
    <text x="-10" y="{{ 2 * pitch + 12 }}" text-anchor="end">event</text>
    {% for x, length, label in close_up.spans %}
    <rect x="{{ x }}" y="{{ 2 * pitch }}" width="{{ length }}" height="16" fill="{{ movement_colours[label] }}"/>
    {% endfor %}
  </svg>
  <p class="note">The samples of the first ten seconds that mostly have gaze, or else of those that have the most.</p>
</section>
{% endif %}

{% if events %}
<div class="pair">
{% if scatter %}
{% set r = panel.scatter_radius %}
{% set clusters = (("other", movement_colours.loss), ("to the road", zone_colours.front), ("back", zone_colours.center_stack)) %}
<section>
  <h2>Saccades{% for cluster in scatter.groups if events.control_glances %}<span class="key">{{ dot(clusters[cluster][1]) }}{{ clusters[cluster][0] }}</span>{% endfor %}</h2>
  <svg class="chart" viewBox="{{ -r - 40 }} {{ -r - 20 }} {{ 2 * r + 80 }} {{ 2 * r + 40 }}" role="img">
    <rect class="frame" x="{{ -r }}" y="{{ -r }}" width="{{ 2 * r }}" height="{{ 2 * r }}"/>
    <path class="grid" d="M{{ -r }} 0H{{ r }}M0 {{ -r }}V{{ r }}"/>
    <circle class="frame" r="{{ scatter.ring[0] }}"/>
    <text x="4" y="{{ -scatter.ring[0] - 4 }}">{{ scatter.ring[1] }}{{ degree }}</text>
    <text x="{{ -r - 6 }}" y="4" text-anchor="end">left</text>
    <text x="{{ r + 6 }}" y="4">right</text>
    <text y="{{ -r - 6 }}" text-anchor="middle">up</text>
    <text y="{{ r + 15 }}" text-anchor="middle">down</text>
    {% if scatter.way %}
    <path class="jump" d="M{{ scatter.way[0] }} {{ scatter.way[1] }}L{{ -scatter.way[0] }} {{ -scatter.way[1] }}"/>
    {% endif %}
    {% for cluster, path in scatter.groups.items() %}
    <path class="gaze" stroke="{{ clusters[cluster][1] if events.control_glances else movement_colours.saccade }}" stroke-width="{{ 5 if cluster or scatter.drawn < 300 else 3 }}" opacity=".8" d="{{ path }}"/>
    {% endfor %}
  </svg>
  <p class="note">
    Each dot is where one saccade ends, from its start in the middle{{ "; %d of them are drawn"|format(scatter.drawn) if scatter.drawn < events.counts.saccade }}.
    {% if scatter.way %}The dotted line is the direction between display and road in this cabin. {% endif %}
    {% if events.control_glances %}
    The two clusters hold {{ events.control_glances }} control glances: short looks at the road and back.
    {% else %}
    No pattern of control glances was found.
    {% endif %}
  </p>
</section>
{% endif %}
<section>
  <h2>Eye events</h2>
  <table>
    <tr><th class="wide">Event</th>{% for heading in ("Count", "Share of time", "Mean length") %}<th class="number">{{ heading }}</th>{% endfor %}</tr>
    {% for label, colour in movement_colours.items() if events.counts[label] %}
    {% set length = events.mean_duration_s[label] %}
    <tr>
      <td class="wide">{{ dot(colour) }}{{ label }}</td>
      <td class="number">{{ events.counts[label] }}</td>
      <td class="number">{{ events.shares.get(label, 0)|percent }}</td>
      <td class="number">{{ "%.0f ms"|format(1000 * length) if length < 1 else "%.1f s"|format(length) }}</td>
    </tr>
    {% endfor %}
  </table>
  <p class="note">
    {% if events.mean_saccade_amplitude %}The mean saccade spans {{ "%.3g"|format(events.mean_saccade_amplitude) }}{{ degree or " of the input's units" }}. {% endif %}
    {% if events.source == "cabin" %}The gaze is a cabin camera's, which is too coarse to show small saccades. {% endif %}
    {% if events.source == "tracker" %}An eye tracker may not tell a blink from a loss. {% endif %}
    {% if events.long_gaps %}Gaps of over an hour, which the table leaves out: {{ events.long_gaps }}, {{ events.long_gaps_s|clock }} in all.{% endif %}
  </p>
</section>
</div>
{% endif %}
"""
CLOSE_UP = 10 * SECOND
# The close-up shows the first window with this much gaze, or else the one with the most.
_GOOD_CLOSE_UP = 0.8 * CLOSE_UP
_MAX_EVENTS_IN_WINDOW = 400
_MAX_SACCADES_IN_WINDOW = 5000
_FARTHEST = 1e12  # gaze is clipped to this, so that sums of outliers cannot overflow
TRACE_HEIGHT = 90  # of x, and of y
SCATTER_RADIUS = 170
_AXES = ("x, right", "y, up")
_MAX_CLOSE_UP_POINTS = 2500
_OUTLIERS = 1  # percent at either end, which do not set the scale
_MARGIN = 0.12


class Window(NamedTuple):
    """Consecutive events and all their samples."""

    events: list[tuple[int, EyeEvent]]  # each with its start on the timeline
    positions: Floats
    gaze: Floats  # (n, 2)
    owners: Floats  # each sample's index in `events`


class EyeEventsPanel(Panel):
    template = _TEMPLATE
    trace_height, scatter_radius = TRACE_HEIGHT, SCATTER_RADIUS

    def start(self) -> None:
        self.takes = {EyeEvent: self._add}
        self.saccades = Saccades(self.config)
        self.close_up: Window | None = None
        self._source, self._unit = GazeSource.UNKNOWN, GazeUnit.UNKNOWN
        self._counts: Counter[Movement] = Counter()
        self._times: Counter[Movement] = Counter()
        self._window: list[tuple[int, EyeEvent]] = []
        self._close_up_seen = 0
        # Very long losses, as between joined recordings, are counted apart.
        self._gaps = self._gap_time = 0

    def _add(self, event: EyeEvent) -> None:
        self._source, self._unit = event.source, event.unit
        duration = max(event.stamp - event.start, 0)
        if event.event is Movement.LOSS and duration > LONGEST_EVENT:
            self._gaps, self._gap_time = self._gaps + 1, self._gap_time + duration
            return
        self._counts[event.event] += 1
        self._times[event.event] += duration
        if event.event is Movement.SACCADE:
            self.saccades.add(event)
        if (start := self.timeline.add_event(event)) is None:
            return
        window = self._window
        if window and (
            event.start != window[-1][1].stamp
            or event.start >= window[0][1].start + CLOSE_UP
            or len(window) == _MAX_EVENTS_IN_WINDOW
        ):
            self._flush()
        self._window.append((start, event))

    def summary(self) -> dict[str, Any]:
        self._flush()
        saccades, counts = self.saccades, self._counts
        saccades.flush()
        if not (counts or self._gaps):
            return {"eye_events": {}}
        events = {
            "source": self._source.label,
            "unit": "deg" if self._unit is GazeUnit.RADIAN else "unknown",
            "counts": {kind.label: counts[kind] for kind in Movement},
            "shares": shares_of(self._times, Movement),
            "mean_duration_s": {
                kind.label: round(seconds(self._times[kind]) / counts[kind], 4)
                for kind in Movement
                if counts[kind]
            },
            "mean_saccade_amplitude": (
                float(f"{saccades.total_amplitude / saccades.count:.4g}")
                if saccades.count
                else None
            ),
            "control_glances": saccades.control_glances,
            "long_gaps": self._gaps,
            "long_gaps_s": seconds(self._gap_time),
        }
        return {"eye_events": events}

    def figures(self, summary: Mapping[str, Any]) -> Iterator[Figure]:
        if summary["eye_events"] and not self.timeline.has_zones:
            for kind in (Movement.FIXATION, Movement.SACCADE, Movement.BLINK):
                yield f"{kind.label.capitalize()}s", self._counts[kind]

    def lanes(self) -> list[Lane]:
        bins = self.timeline.length // self.timeline.width + 1
        return lanes(self.timeline.movements[:bins], MOVEMENT_COLOURS)

    def charts(self) -> tuple[list["Trace"], "CloseUp | None", "Scatter | None"]:
        return overview(self.timeline), close_up(self.close_up), scatter(self.saccades)

    def _flush(self) -> None:
        events, self._window = self._window, []
        sampled = [
            (index, start, event)
            for index, (start, event) in enumerate(events)
            if len(event.offsets) == len(event.azimuth) == len(event.elevation) > 0
        ]
        if not sampled:
            return
        owners, starts, records = zip(*sampled, strict=True)
        sizes = [len(event.offsets) for event in records]
        offsets, azimuth, elevation = (
            np.concatenate([getattr(event, name) for event in records], dtype=float)
            for name in ("offsets", "azimuth", "elevation")
        )
        usable = (np.abs(offsets) < 3600) & np.isfinite(azimuth) & np.isfinite(elevation)
        positions = np.repeat(starts, sizes)[usable] + SECOND * offsets[usable]
        gaze = as_drawn(azimuth[usable], elevation[usable], records[0].unit)
        self.timeline.add_gaze(positions, gaze)
        until = events[0][1].start + CLOSE_UP
        seen = sum(min(event.stamp, until) - event.start for event in records)
        if len(gaze) and self._close_up_seen < min(seen, _GOOD_CLOSE_UP):
            self._close_up_seen = seen
            self.close_up = Window(events, positions, gaze, np.repeat(owners, sizes)[usable])


class Thinned:
    """A bounded sample of points. It halves its density whenever it exceeds `limit`."""

    def __init__(self, limit: int) -> None:
        self.points: Floats = np.empty((0, 2))
        self.count = 0
        self._limit = limit
        self._stride = 1

    def add(self, points: Floats) -> None:
        self.points = np.vstack((self.points, points[-self.count % self._stride :: self._stride]))
        self.count += len(points)
        while len(self.points) > self._limit:
            self.points, self._stride = self.points[::2], 2 * self._stride


class Saccades:
    """Collects saccades and counts control glances, which are short looks at the road and back.

    `groups` maps each cluster to a sample of its saccades' changes in x and y.
    """

    def __init__(self, config: Config) -> None:
        self.groups = {0: Thinned(2000), OUTWARD: Thinned(500), RETURN: Thinned(500)}
        self.control_glances = 0
        self.count = 0
        self.total_amplitude = 0.0
        self._parameters = config.task_classifier
        self._length = nanoseconds(self._parameters.control_window_s)
        self.way = way_to_road(load_zone_map(config), self._parameters)
        self._window: list[EyeEvent] = []

    def add(self, saccade: EyeEvent) -> None:
        window = self._window
        if window and not (
            window[-1].start < saccade.start < window[0].start + self._length
            and saccade.unit == window[0].unit
            and len(window) < _MAX_SACCADES_IN_WINDOW
        ):
            self.flush()
        self._window.append(saccade)

    def flush(self) -> None:
        if not self._window:
            return
        found = find_control_glances(self._window, self.way, self._parameters)
        points = as_drawn(found.saccades[:, 0], found.saccades[:, 1], self._window[0].unit)
        for cluster, group in self.groups.items():
            group.add(points[found.clusters == cluster])
        self.control_glances += len(found.glances)
        self.count += len(points)
        self.total_amplitude += float(np.hypot(*points.T).sum())
        self._window = []


def as_drawn(azimuth: Floats, elevation: Floats, unit: GazeUnit) -> Floats:
    """Gaze as an (n, 2) array of x to the right and y up, with angles in degrees."""
    points = np.clip(np.column_stack((-azimuth, elevation)).astype(float), -_FARTHEST, _FARTHEST)
    drawn: Floats = points * (degrees(1) if unit is GazeUnit.RADIAN else 1)
    return drawn


class Trace(NamedTuple):
    label: str
    levels: list[tuple[float, str]]  # grid lines
    paths: dict[str, str]  # by the event's label


class CloseUp(NamedTuple):
    traces: list[Trace]
    ticks: list[tuple[float, str]]
    spans: list[tuple[float, float, str]]  # each event's left edge, width and label


class Scatter(NamedTuple):
    ring: tuple[float, str]  # a circle's radius, and the amplitude that it stands for
    groups: dict[int, str]  # dots, by cluster
    way: tuple[float, float] | None  # from display to road, to the plot's edge
    drawn: int


class _Scale:
    def __init__(self, values: Floats) -> None:
        low, high = map(float, np.nanpercentile(values, (_OUTLIERS, 100 - _OUTLIERS)))
        margin = _MARGIN * (high - low) if high - low > 1e-9 * max(abs(high), 1e-9) else 1.0
        self._low, self._high = low - margin, high + margin

    def __call__(self, values: Floats) -> Floats:
        share = (np.clip(values, self._low, self._high) - self._low) / (self._high - self._low)
        y: Floats = TRACE_HEIGHT * (1 - share)
        return y

    def levels(self) -> list[tuple[float, str]]:
        step = _round_below((self._high - self._low) / 2)
        values = step * np.arange(np.ceil(self._low / step), np.floor(self._high / step) + 1) + 0.0
        return [(round(y, 1), f"{v:g}") for y, v in zip(self(values).tolist(), values, strict=True)]


def overview(timeline: Timeline) -> list[Trace]:
    """The range that the gaze covers in each bin, as one outline for each unbroken run of bins."""
    bins = np.flatnonzero(~np.isnan(timeline.gaze_low[:, 0]))
    if not len(bins):
        return []
    x = np.minimum((bins + 0.5) * WIDTH * timeline.width / max(timeline.length, 1), WIDTH)
    # A slow tracker leaves bins empty even without a gap, so bridge up to 0.1 s.
    breaks = np.flatnonzero(np.diff(bins) > max(1, SECOND / 10 / timeline.width)) + 1
    runs = np.split(np.arange(len(bins)), breaks)
    traces = []
    for axis, label in enumerate(_AXES):
        low, high = timeline.gaze_low[bins, axis], timeline.gaze_high[bins, axis]
        scale = _Scale(np.concatenate((low, high)))
        top, bottom = scale(high), scale(low)
        outlines = (
            _line(np.r_[x[run], x[run[::-1]]], np.r_[top[run], bottom[run[::-1]]]) for run in runs
        )
        traces.append(Trace(label, scale.levels(), {"": "".join(outlines)}))
    return traces


def close_up(window: Window | None) -> CloseUp | None:
    if window is None:
        return None
    first, (last, last_event) = window.events[0][0], window.events[-1]
    length = min(max(last + last_event.stamp - last_event.start - first, 1), CLOSE_UP)

    def x_at(position: float) -> float:
        return round(WIDTH * min((position - first) / length, 1), 1)

    shown = np.flatnonzero(window.positions <= first + length)
    shown = shown[:: len(shown) // _MAX_CLOSE_UP_POINTS + 1]
    if not len(shown):
        return None
    x, owners = WIDTH * (window.positions[shown] - first) / length, window.owners[shown]
    traces = []
    for axis, label in enumerate(_AXES):
        scale = _Scale(window.gaze[shown, axis])
        y, paths = scale(window.gaze[shown, axis]), defaultdict[str, str](str)
        for owner in np.unique(owners).tolist():
            start, end = np.searchsorted(owners, (owner, owner + 1))
            start -= start > 0 and owners[start - 1] == owner - 1  # from the sample before it
            paths[window.events[owner][1].event.label] += _line(x[start:end], y[start:end])
        traces.append(Trace(label, scale.levels(), paths))
    spans = [
        (x_at(at), round(x_at(at + event.stamp - event.start) - x_at(at), 1), event.event.label)
        for at, event in window.events
    ]
    whole_seconds = range(-(-max(first, 0) // SECOND), (first + length) // SECOND + 1)
    return CloseUp(traces, [(x_at(at * SECOND), clock_time(at)) for at in whole_seconds], spans)


def scatter(saccades: Saccades) -> Scatter | None:
    groups = {cluster: g.points for cluster, g in saccades.groups.items() if len(g.points)}
    if not groups:
        return None
    reach = max(np.percentile(np.abs(p).max(axis=1), 100 - _OUTLIERS) for p in groups.values())
    reach = (1 + _MARGIN) * float(reach) if reach > 1e-9 else 1.0
    ring, way = _round_below(0.9 * reach), None
    if saccades.way and (distance := hypot(*saccades.way)):
        left, up = (round(SCATTER_RADIUS * angle / distance, 1) for angle in saccades.way)
        way = -left, -up
    return Scatter(
        (round(SCATTER_RADIUS * ring / reach, 1), f"{ring:g}"),
        {cluster: _dots(points / reach) for cluster, points in groups.items()},
        way,
        sum(map(len, groups.values())),
    )


def _dots(points: Floats) -> str:
    """An SVG path of dots. Points outside the unit square are scaled back to its edge."""
    inside = SCATTER_RADIUS * points / np.maximum(np.abs(points).max(axis=1, keepdims=True), 1)
    return "".join(f"M{x:.1f} {-y:.1f}h0" for x, y in inside.tolist())


def _line(x: Iterable[float], y: Iterable[float]) -> str:
    return "M" + " ".join(f"{a:.1f} {b:.1f}" for a, b in zip(x, y, strict=True)) + "h0"


def _round_below(value: float) -> float:
    """The largest 1, 2 or 5 times a power of ten that is no more than `value`."""
    power = 10.0 ** floor(log10(value))
    return next((step * power for step in (5, 2) if step * power <= value), power)
