"""What the eye events came to: their figures, the gaze on the timeline, and one close-up."""

from collections import Counter
from typing import Any, NamedTuple

import numpy as np

from gaze_dynamics.core.records import EyeEvent, GazeSource, GazeUnit, Movement
from gaze_dynamics.core.records.base import Floats
from gaze_dynamics.core.stamps import SECOND, seconds
from gaze_dynamics.report.gaze_points import as_drawn
from gaze_dynamics.report.saccades import Saccades
from gaze_dynamics.report.shares import shares_of
from gaze_dynamics.report.timeline import LONGEST_EVENT, Timeline

CLOSE_UP = 10 * SECOND
_GOOD_CLOSE_UP = 0.8 * CLOSE_UP  # with gaze; the first such window is shown, or else the best
_MAX_IN_WINDOW = 400


class Window(NamedTuple):
    """Consecutive events and all their samples."""

    events: list[tuple[int, EyeEvent]]  # each with its start on the timeline
    positions: Floats
    gaze: Floats  # (n, 2)
    owners: Floats  # each sample's index in `events`


class EventTally:
    def __init__(self, timeline: Timeline, saccades: Saccades) -> None:
        self.saccades = saccades
        self.close_up: Window | None = None
        self._timeline = timeline
        self._source, self._unit = GazeSource.UNKNOWN, GazeUnit.UNKNOWN
        self._counts: Counter[Movement] = Counter()
        self._times: Counter[Movement] = Counter()
        self._window: list[tuple[int, EyeEvent]] = []
        self._close_up_seen = 0
        self._gaps = self._gap_time = 0  # as between joined recordings; they would swamp the rest

    def add(self, event: EyeEvent) -> None:
        self._source, self._unit = event.source, event.unit
        duration = max(event.stamp - event.start, 0)
        if event.event is Movement.LOSS and duration > LONGEST_EVENT:
            self._gaps, self._gap_time = self._gaps + 1, self._gap_time + duration
            return
        self._counts[event.event] += 1
        self._times[event.event] += duration
        if event.event is Movement.SACCADE:
            self.saccades.add(event)
        if (start := self._timeline.add_event(event)) is None:
            return
        window = self._window
        if window and (
            event.start != window[-1][1].stamp
            or event.start >= window[0][1].start + CLOSE_UP
            or len(window) == _MAX_IN_WINDOW
        ):
            self._flush()
        self._window.append((start, event))

    def summary(self) -> dict[str, Any]:
        self._flush()
        saccades, counts = self.saccades, self._counts
        saccades.flush()
        if not (counts or self._gaps):
            return {}
        return {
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
        self._timeline.add_gaze(positions, gaze)
        until = events[0][1].start + CLOSE_UP
        seen = sum(min(event.stamp, until) - event.start for event in records)
        if len(gaze) and self._close_up_seen < min(seen, _GOOD_CLOSE_UP):
            self._close_up_seen = seen
            self.close_up = Window(events, positions, gaze, np.repeat(owners, sizes)[usable])
