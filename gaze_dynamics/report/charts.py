"""The report's charts as SVG geometry. All share one time axis, `WIDTH` units wide."""

from itertools import groupby
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gaze_dynamics.core.records import Zone
from gaze_dynamics.core.stamps import SECOND
from gaze_dynamics.report.style import MOVEMENT_COLOURS, ZONE_COLOURS, maneuver_colour
from gaze_dynamics.report.timeline import Timeline

WIDTH = 900
FORECAST_HEIGHT = 130
_SHADES = 4
_RESTING_LABEL = "keep"
_MAX_TICKS = 10
_TICK_STEPS_S = (1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600)


class Lane(NamedTuple):
    label: str
    colour: str
    paths: list[tuple[float, str]]  # opacity, and horizontal strokes counted in bins


class Curve(NamedTuple):
    label: str
    colour: str
    path: str


def x_of(timeline: Timeline, position: float) -> float:
    return round(WIDTH * position / max(timeline.length, 1), 2)


def lanes(timeline: Timeline) -> list[Lane]:
    """A lane for each zone that occurs, the darker the more of a bin's time it took."""
    shades = _shades(timeline.zones)
    return [
        Lane(zone.label, colour, _strokes(shades[:, zone].tolist()))
        for zone, colour in ZONE_COLOURS.items()
        if zone == Zone.FRONT or shades[:, zone].any()
    ]


def movement_lanes(timeline: Timeline) -> list[Lane]:
    shades = _shades(timeline.movements[: timeline.length // timeline.width + 1])
    return [
        Lane(movement.label, colour, _strokes(shades[:, movement].tolist()))
        for movement, colour in MOVEMENT_COLOURS.items()
        if shades[:, movement].any()
    ]


def curves(timeline: Timeline) -> list[Curve]:
    """Each maneuver's probability; the line breaks where the forecast said nothing."""
    drawn = []
    for index, label in enumerate(timeline.labels):
        if label == _RESTING_LABEL:
            continue
        peaks, steps, pen = timeline.peaks[:, index], [], "M"
        for at in np.flatnonzero(~np.isnan(peaks)).tolist():
            if peaks[at] >= 0:
                x = min(x_of(timeline, (at + 0.5) * timeline.width), WIDTH)
                steps.append(f"{pen}{x:.1f} {FORECAST_HEIGHT * (1 - peaks[at]):.1f}")
            pen = "L" if peaks[at] >= 0 else "M"
        drawn.append(Curve(label, maneuver_colour(label, index), "".join(steps)))
    return drawn


def ticks(timeline: Timeline) -> list[tuple[float, str]]:
    length_s = timeline.length // SECOND
    hours = 3600 * (length_s // (3600 * _MAX_TICKS) + 1)
    step = next((step for step in _TICK_STEPS_S if length_s <= step * _MAX_TICKS), hours)
    return [(x_of(timeline, at * SECOND), clock_time(at)) for at in range(0, length_s + 1, step)]


def clock_time(elapsed_s: float) -> str:
    minutes, second = divmod(int(elapsed_s), 60)
    hours, minute = divmod(minutes, 60)
    return f"{hours}:{minute:02}:{second:02}" if hours else f"{minute}:{second:02}"


def _shades(times: NDArray[np.int64]) -> NDArray[np.int64]:
    totals = np.maximum(times.sum(axis=1, keepdims=True), 1)
    shades: NDArray[np.int64] = np.ceil(_SHADES * times / totals).astype(np.int64)
    return shades


def _strokes(shades: list[int]) -> list[tuple[float, str]]:
    strokes: dict[int, list[str]] = {}
    start = 0
    for shade, run in groupby(shades):
        length = len(list(run))
        if shade:
            strokes.setdefault(shade, []).append(f"M{start} 0h{length}")
        start += length
    return [((shade + 1) / (_SHADES + 1), "".join(parts)) for shade, parts in strokes.items()]
