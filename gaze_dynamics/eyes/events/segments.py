"""Joins labelled samples into events. Each is classified when it ends, from all its samples."""

from math import hypot, radians

import numpy as np
from numpy.typing import NDArray

from gaze_dynamics.core.compiled import compiled
from gaze_dynamics.core.records import EyeEvent, GazeSource, GazeUnit, Movement
from gaze_dynamics.core.stamps import SECOND, nanoseconds
from gaze_dynamics.eyes.events.parameters import EventParameters
from gaze_dynamics.eyes.events.samples import (
    HIDDEN,
    PURSUIT,
    SACCADE,
    SHUT,
    Table,
    new_state,
)

MOST_POINTS = 1024  # in one event; beyond that, every other point is dropped
LONGEST_SACCADE = SECOND // 4  # plus a sample at either end; longer is a tracking failure
_DIAGONAL = 1.5  # of a field of view, over its width
_FIXATION_REACH = radians(10)  # noise can hide a slow turn of the head
_MOVEMENTS = tuple(Movement)
_FIXATION, _SACCADE, _PURSUIT, _BLINK, _CLOSURE, _LOSS = map(int, _MOVEMENTS[1:])
_EVENT = np.dtype(
    [
        ("start", "i8"),
        ("end", "i8"),
        ("movement", "i8"),
        ("dx", "f8"),
        ("dy", "f8"),
        ("first", "i8"),  # its range among the points
        ("last", "i8"),
    ]
)
_STATE = np.dtype(
    [(name, "i8") for name in ("shortest_blink", "longest_blink", "hidden_may_blink")]
    + [(name, "i8") for name in ("kind", "start", "count", "shut", "first", "last", "stride")]
    + [("interrupted", "i8")]  # the open event began where no eye was seen
    + [(name, "f8") for name in ("from_x", "from_y", "x", "y", "pursuit")]
    + [(name, "f8") for name in ("low_x", "high_x", "low_y", "high_y", "field_width", "reach")]
)


class Segmenter:
    def __init__(
        self, parameters: EventParameters, source: GazeSource, unit: GazeUnit, capacity: int
    ) -> None:
        """`capacity` is the largest number of samples in one call to `extend`."""
        self._source, self._unit = source, unit
        self._state = new_state(
            _STATE,
            shortest_blink=nanoseconds(parameters.shortest_blink_s),
            longest_blink=nanoseconds(parameters.longest_blink_s),
            field_width=parameters.field_width or np.inf,
            reach=_FIXATION_REACH if unit == GazeUnit.RADIAN else np.inf,
            hidden_may_blink=source not in (GazeSource.CABIN, GazeSource.EYE_CAMERA),
        )
        self._events = np.empty(capacity, _EVENT)
        self._points = np.empty((3, capacity + MOST_POINTS), np.float32)

    def extend(self, samples: Table, frame_id: str) -> list[EyeEvent]:
        """Take labelled samples, and return the events that they end."""
        count, used = _extend(self._state, samples, self._events, self._points)
        if not count:
            return []
        points = self._points[:, :used].copy()
        offsets, azimuth, elevation = points[0], points[1], points[2]
        source, unit = self._source, self._unit
        return [
            EyeEvent(
                stamp=end,
                frame_id=frame_id,
                start=start,
                event=_MOVEMENTS[movement],
                source=source,
                unit=unit,
                azimuth_change=dx,
                elevation_change=dy,
                offsets=offsets[first:last],
                azimuth=azimuth[first:last],
                elevation=elevation[first:last],
            )
            for start, end, movement, dx, dy, first, last in self._events[:count].tolist()
        ]


@compiled
def _movement(state: Table, end: int, following: int) -> int:
    s = state[0]
    duration = end - s.start
    period = duration / s.count
    if s.kind == SACCADE:
        return _SACCADE if duration <= LONGEST_SACCADE + 2 * period else _LOSS
    if s.kind <= PURSUIT:
        return _PURSUIT if s.pursuit > 0 else _FIXATION
    if s.kind > SHUT:
        return _LOSS
    slack = 0.51 * period  # a duration is known only to the nearest sample
    if duration > s.longest_blink + slack:
        return _CLOSURE if 2 * s.shut > s.count else _LOSS
    whole = not s.interrupted and following <= PURSUIT
    if whole and duration >= s.shortest_blink - slack and (s.shut or s.hidden_may_blink):
        return _BLINK
    return _LOSS


@compiled
def _fits_field(state: Table, movement: int) -> bool:
    s = state[0]
    extent = hypot(s.high_x - s.low_x, s.high_y - s.low_y)
    change = hypot(s.x - s.from_x, s.y - s.from_y)
    return max(extent, change) <= _DIAGONAL * s.field_width and (
        movement != _FIXATION or (extent <= s.field_width / 2 and change <= s.reach)
    )


@compiled
def _keep(points: NDArray[np.float32], first: int, last: int, stride: int, to: int) -> int:
    """Move every `stride`th point of a range down to `to`; returns the new end."""
    for i in range(first, last, stride):
        for row in range(3):
            points[row, to] = points[row, i]
        to += 1
    return to


@compiled
def _extend(
    state: Table, samples: Table, events: Table, points: NDArray[np.float32]
) -> tuple[int, int]:
    s = state[0]
    if s.first:
        s.first, s.last = 0, _keep(points, s.first, s.last, 1, 0)
    ended = 0
    for i in range(len(samples)):
        sample = samples[i]
        kind = sample.kind
        # A lid hides the pupil before it is seen shut, so a blink may hold both kinds.
        blinking = (
            HIDDEN <= kind <= SHUT
            and HIDDEN <= s.kind <= SHUT
            and sample.stamp - s.start <= s.longest_blink
        )
        if not s.count or (kind != s.kind and not blinking):
            placed = False
            if s.count:
                event = events[ended]
                ended += 1
                event.start, event.end = s.start, sample.stamp
                event.movement = _movement(state, sample.stamp, kind)
                if event.movement <= _PURSUIT and not _fits_field(state, event.movement):
                    event.movement = _LOSS
                placed = event.movement <= _PURSUIT
                event.dx = s.x - s.from_x if placed else np.nan
                event.dy = s.y - s.from_y if placed else np.nan
                event.first, event.last = s.first, s.last if placed else s.first
            s.from_x, s.from_y = (s.x, s.y) if placed else (sample.x, sample.y)
            s.interrupted = s.count == 0 or s.kind > PURSUIT
            s.start, s.first = sample.stamp, s.last
            s.low_x, s.high_x, s.low_y, s.high_y = sample.x, sample.x, sample.y, sample.y
            s.count, s.shut, s.stride, s.pursuit = 0, 0, 1, 0.0
        s.kind = kind
        if kind <= PURSUIT:
            elapsed = (sample.stamp - s.start) / SECOND
            s.x, s.y = sample.x, sample.y
            s.low_x, s.high_x = min(s.low_x, s.x), max(s.high_x, s.x)
            s.low_y, s.high_y = min(s.low_y, s.y), max(s.high_y, s.y)
            # Later samples were judged with more of the event in view.
            s.pursuit += sample.pursuit * min(elapsed + 0.02, 0.5)
            if s.count % s.stride == 0:
                if s.last - s.first == MOST_POINTS:
                    s.last = _keep(points, s.first, s.last, 2, s.first)
                    s.stride *= 2
                points[0, s.last], points[1, s.last], points[2, s.last] = elapsed, s.x, s.y
                s.last += 1
        s.shut += kind == SHUT
        s.count += 1
    return ended, s.first
