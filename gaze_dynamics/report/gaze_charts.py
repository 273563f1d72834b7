"""The gaze trace and the saccade plot as SVG geometry."""

from collections import defaultdict
from collections.abc import Iterable
from math import floor, hypot, log10
from typing import NamedTuple

import numpy as np

from gaze_dynamics.core.records.base import Floats
from gaze_dynamics.core.stamps import SECOND
from gaze_dynamics.report.charts import WIDTH, clock_time
from gaze_dynamics.report.eye_events import CLOSE_UP, Window
from gaze_dynamics.report.saccades import Saccades
from gaze_dynamics.report.timeline import Timeline

TRACE_HEIGHT = 90  # of x, and of y
SCATTER_RADIUS = 170
_AXES = ("x, right", "y, up")
_MAX_CLOSE_UP_POINTS = 2500
_OUTLIERS = 1  # percent at either end, which do not set the scale
_MARGIN = 0.12


class Panel(NamedTuple):
    label: str
    levels: list[tuple[float, str]]  # grid lines
    paths: dict[str, str]  # by the event's label


class CloseUp(NamedTuple):
    panels: list[Panel]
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


def overview(timeline: Timeline) -> list[Panel]:
    """The range that the gaze covers in each bin, as one outline for each unbroken run of bins."""
    bins = np.flatnonzero(~np.isnan(timeline.gaze_low[:, 0]))
    if not len(bins):
        return []
    x = np.minimum((bins + 0.5) * WIDTH * timeline.width / max(timeline.length, 1), WIDTH)
    # A slow tracker leaves bins empty with no gap in its gaze.
    breaks = np.flatnonzero(np.diff(bins) > max(1, SECOND / 10 / timeline.width)) + 1
    runs = np.split(np.arange(len(bins)), breaks)
    panels = []
    for axis, label in enumerate(_AXES):
        low, high = timeline.gaze_low[bins, axis], timeline.gaze_high[bins, axis]
        scale = _Scale(np.concatenate((low, high)))
        top, bottom = scale(high), scale(low)
        outlines = (
            _line(np.r_[x[run], x[run[::-1]]], np.r_[top[run], bottom[run[::-1]]]) for run in runs
        )
        panels.append(Panel(label, scale.levels(), {"": "".join(outlines)}))
    return panels


def close_up(window: Window | None) -> CloseUp | None:
    if window is None:
        return None
    first, (last, last_event) = window.events[0][0], window.events[-1]
    length = min(max(last + last_event.stamp - last_event.start - first, 1), CLOSE_UP)

    def x_of(position: float) -> float:
        return round(WIDTH * min((position - first) / length, 1), 1)

    shown = np.flatnonzero(window.positions <= first + length)
    shown = shown[:: len(shown) // _MAX_CLOSE_UP_POINTS + 1]
    if not len(shown):
        return None
    x, owners = WIDTH * (window.positions[shown] - first) / length, window.owners[shown]
    panels = []
    for axis, label in enumerate(_AXES):
        scale = _Scale(window.gaze[shown, axis])
        y, paths = scale(window.gaze[shown, axis]), defaultdict[str, str](str)
        for owner in np.unique(owners).tolist():
            start, end = np.searchsorted(owners, (owner, owner + 1))
            start -= start > 0 and owners[start - 1] == owner - 1  # from the sample before it
            paths[window.events[owner][1].event.label] += _line(x[start:end], y[start:end])
        panels.append(Panel(label, scale.levels(), paths))
    spans = [
        (x_of(at), round(x_of(at + event.stamp - event.start) - x_of(at), 1), event.event.label)
        for at, event in window.events
    ]
    whole_seconds = range(-(-max(first, 0) // SECOND), (first + length) // SECOND + 1)
    return CloseUp(panels, [(x_of(at * SECOND), clock_time(at)) for at in whole_seconds], spans)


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
    """Those beyond the unit square are moved to its edge, in their own direction."""
    inside = SCATTER_RADIUS * points / np.maximum(np.abs(points).max(axis=1, keepdims=True), 1)
    return "".join(f"M{x:.1f} {-y:.1f}h0" for x, y in inside.tolist())


def _line(x: Iterable[float], y: Iterable[float]) -> str:
    return "M" + " ".join(f"{a:.1f} {b:.1f}" for a, b in zip(x, y, strict=True)) + "h0"


def _round_below(value: float) -> float:
    """The largest 1, 2 or 5 times a power of ten that is no more than `value`."""
    power = 10.0 ** floor(log10(value))
    return next((step * power for step in (5, 2) if step * power <= value), power)
