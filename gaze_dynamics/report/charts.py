"""The report's charts as SVG geometry. All share one time axis, `WIDTH` units wide."""

from collections.abc import Mapping
from itertools import groupby
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gaze_dynamics.core.stamps import SECOND
from gaze_dynamics.report.timeline import Timeline

WIDTH = 900
_SHADES = 4
_MAX_TICKS = 10
_TICK_STEPS_S = (1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600)


class Lane(NamedTuple):
    # One row of a chart, for a zone or a kind of eye event. It is not a lane of the road.
    label: str
    colour: str
    paths: list[tuple[float, str]]  # (opacity, SVG path of horizontal strokes), with x in bins


def x_of(timeline: Timeline, position: float) -> float:
    return round(WIDTH * position / max(timeline.length, 1), 2)


def lanes(times: NDArray[np.int64], colours: Mapping[Any, str], always: int = -1) -> list[Lane]:
    """One chart row for each choice that occurs, and for the choice `always`.

    `times` has shape (bins, choices), in nanoseconds. A row is darker where its choice filled more
    of a bin.
    """
    shades = _shades(times)
    return [
        Lane(choice.label, colour, _strokes(shades[:, choice].tolist()))
        for choice, colour in colours.items()
        if choice == always or shades[:, choice].any()
    ]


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
