"""The time axis that the panels share.

It has a fixed number of bins, which double in width as the recording grows.
"""

from collections import Counter, deque
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gaze_dynamics.core.records import EyeEvent, GazeZone, Maneuver, Movement, Zone
from gaze_dynamics.core.records.base import Floats
from gaze_dynamics.core.stamps import SECOND, nanoseconds
from gaze_dynamics.core.timing import Cadence
from gaze_dynamics.dynamics.windower.stage import WindowerParameters

BINS = 1600
_FIRST_WIDTH = SECOND // 200
LONGEST_GAP = 60 * SECOND  # longer gaps are cut out, so that one bad stamp cannot squash the chart
LONGEST_EVENT = 3600 * SECOND  # a longer loss lies between two recordings, and is cut out too
_MAX_PIECES = 200
_RECENT_PIECES = 8
_MAX_RUNS = 1000
_SILENCE = 2 * SECOND
RECENT_S = 10
_BRIDGE = nanoseconds(WindowerParameters().bridge_s)
Stretch = tuple[int, int, Zone]  # start, end and zone; a plain tuple, as each sample makes one


class Scanpath:
    """Turns zone samples into stretches of time, and keeps the last few seconds of them."""

    def __init__(self) -> None:
        self.latest: GazeZone | None = None
        self._runs: deque[Stretch] = deque()
        self._cadence: Cadence | None = None

    def add(self, sample: GazeZone) -> list[Stretch]:
        """Return the stretches since the previous sample: its zone, then any gap as unknown."""
        previous, self.latest = self.latest, sample
        if previous is None or sample.stamp < previous.stamp:
            self._runs.clear()
            return []
        interval = sample.stamp - previous.stamp
        self._cadence = self._cadence or Cadence(interval, _BRIDGE)
        held_until = sample.stamp - self._cadence.missing(interval)
        stretches = [(previous.stamp, held_until, previous.zone)]
        if held_until < sample.stamp:
            stretches.append((held_until, sample.stamp, Zone.UNKNOWN))
        for stretch in stretches:
            self._extend(*stretch)
        return stretches

    def recent(self, now: int) -> list[tuple[float, float, Zone]]:
        """The zone runs of the last `RECENT_S` seconds, with start and end scaled to 0 to 1."""

        def share(stamp: int) -> float:
            return min(max(1 + (stamp - now) / (RECENT_S * SECOND), 0.0), 1.0)

        return [(share(start), share(end), zone) for start, end, zone in self._runs]

    def _extend(self, start: int, end: int, zone: Zone) -> None:
        runs = self._runs
        if runs and runs[-1][2] == zone:
            start = runs.pop()[0]
        runs.append((start, end, zone))
        while runs[0][1] < end - RECENT_S * SECOND:
            runs.popleft()


class Piece(NamedTuple):
    """A part of the recording in which the clock does not jump."""

    stamp: int
    elapsed: int


class Timeline:
    """Binned zones, eye events, gaze and forecasts on one time axis.

    A position on the axis is the elapsed time in nanoseconds, with the pieces laid end to end.
    """

    def __init__(self) -> None:
        self.length = 0
        self.width = _FIRST_WIDTH
        self.pieces: list[Piece] = []
        self.zones = np.zeros((BINS, len(Zone)), np.int64)  # nanoseconds
        self.movements = np.zeros((BINS, len(Movement)), np.int64)
        self.gaze_low = np.full((BINS, 2), np.nan)  # x and y
        self.gaze_high = np.full((BINS, 2), np.nan)
        self.has_zones = False  # until there are zones, eye events define the axis
        self.labels: tuple[str, ...] = ()
        self.peaks = np.empty((BINS, 0))  # each label's highest probability
        self._end: int | None = None  # the stamp at `length`
        self._recent: deque[Piece] = deque(maxlen=_RECENT_PIECES)
        self.scanpath = Scanpath()
        self._filler: GazeZone | None = None

    def add_zone(self, sample: GazeZone) -> None:
        for stretch in self.scanpath.add(sample):
            self.add_stretch(stretch)

    def extend_to(self, stamp: int) -> None:
        """Fill the time since the last zone with unknown, as a zone log does not report gaps."""
        latest = self.scanpath.latest
        if latest and stamp > latest.stamp + (0 if latest is self._filler else _SILENCE):
            self._filler = GazeZone(stamp=stamp)
            self.add_zone(self._filler)

    def add_stretch(self, stretch: Stretch) -> None:
        start, end, zone = stretch
        if end - start > LONGEST_GAP:
            return
        if not self.has_zones and self._end is not None and abs(start - self._end) <= LONGEST_GAP:
            self.length, self._end = max(self.length + start - self._end, 0), start
        self.has_zones = True
        at = self._extend(start, end)
        self._spend(self.zones, int(zone), at, self.length)

    def add_event(self, event: EyeEvent) -> int | None:
        """Add an event and return its start position; None if it is cut out or on another clock."""
        duration = event.stamp - event.start
        if not 0 < duration <= LONGEST_EVENT:
            return None
        if not self.has_zones:
            self._extend(event.start, event.stamp)
        if self._end is None or abs(event.stamp - self._end) > LONGEST_GAP:
            return None
        end = self.length + event.stamp - self._end  # it may be just ahead of the zones
        self._reach(end)
        start = max(end - duration, self._recent[-1].elapsed)
        self._spend(self.movements, int(event.event), start, end)
        return end - duration

    def add_gaze(self, positions: Floats, gaze: Floats) -> None:
        bins = np.clip(positions // self.width, 0, BINS - 1).astype(np.intp)
        np.fmin.at(self.gaze_low, bins, gaze)
        np.fmax.at(self.gaze_high, bins, gaze)

    def add_forecast(self, maneuver: Maneuver) -> None:
        """Keep the highest probability of each maneuver in the forecast's bin of time."""
        if not self.labels:
            self.labels = maneuver.labels
            self.peaks = np.full((BINS, len(self.labels)), np.nan)
        # -1 marks a forecast that was unknown, and NaN a bin with no forecast at all.
        peaks = self.peaks[self.position(maneuver.stamp) // self.width]
        np.fmax(peaks, np.fmax(maneuver.probabilities, -1), out=peaks)

    def position(self, stamp: int) -> int:
        """The position on the axis of a stamp in the current piece."""
        behind = 0 if self._end is None else self._end - stamp
        return self.length - behind if 0 <= behind <= min(self.length, LONGEST_GAP) else self.length

    def follow(self, stamp: int, after: int) -> int:
        """The position of `stamp`, at or past `after`, for a stream that may lag the axis.

        The stream may still be in an earlier piece, from before a jump of the clock.
        """
        ends = self._ends(list(self._recent))
        for piece, end in zip(self._recent, ends, strict=False):
            if max(piece.elapsed, after) <= (at := piece.elapsed + stamp - piece.stamp) <= end:
                return at
        return next((end for end in ends if end >= after), after)

    def find(self, stamp: int) -> int | None:
        """Where any stamp first lies on the axis, if the recording covers it."""
        ends = self._ends(self.pieces)
        for piece, end in zip(self.pieces, ends, strict=False):
            if piece.elapsed <= (at := piece.elapsed + stamp - piece.stamp) <= end:
                return at
        return None

    def _ends(self, pieces: list[Piece]) -> list[int]:
        return [piece.elapsed for piece in pieces[1:]] + [self.length]

    def _extend(self, start: int, end: int) -> int:
        """Append this span to the axis, and return the position at which it begins."""
        at = self.length
        if start != self._end:
            self._recent.append(Piece(start, at))
            if len(self.pieces) < _MAX_PIECES:
                self.pieces.append(Piece(start, at))
        self.length, self._end = at + end - start, end
        self._reach(self.length)
        return at

    def _spend(self, bins: NDArray[np.int64], column: int, at: int, end: int) -> None:
        while at < end:
            index = at // self.width
            until = min((index + 1) * self.width, end)
            bins[index, column] += until - at
            at = until

    def _reach(self, position: int) -> None:
        while position >= BINS * self.width:
            self.width *= 2
            self.zones = _halved(self.zones, np.add, 0)
            self.movements = _halved(self.movements, np.add, 0)
            self.peaks = _halved(self.peaks, np.fmax, np.nan)
            self.gaze_low = _halved(self.gaze_low, np.fmin, np.nan)
            self.gaze_high = _halved(self.gaze_high, np.fmax, np.nan)


def _halved(bins: NDArray[Any], merge: np.ufunc, empty: float) -> NDArray[Any]:
    merged = merge(bins[::2], bins[1::2])
    return np.vstack((merged, np.full_like(merged, empty)))


@dataclass
class Run:
    start: int  # on the timeline
    end: int
    label: str


class Track:
    """The runs of one labelled quantity over time. `labels` go from least to most severe.

    When there are too many runs, neighbours merge and take the more severe label, so that an alert
    never disappears from the chart.
    """

    def __init__(self, *labels: str) -> None:
        self.labels = labels
        self.runs: list[Run] = []
        self.held: Counter[str] = Counter()
        self._label: str | None = None
        self._position = 0
        self._shortest = 0

    def add(self, position: int, label: str) -> None:
        """Say that `label` holds from `position` on, in nanoseconds along the timeline."""
        if self._label is not None and position > self._position:
            self.held[self._label] += position - self._position
            if self.runs and self.runs[-1].label == self._label:
                self.runs[-1].end = position
            else:
                self._append(Run(self._position, position, self._label))
            while len(self.runs) > _MAX_RUNS:
                self._shortest = max(2 * self._shortest, position // _MAX_RUNS, 1)
                runs, self.runs = self.runs, []
                for run in runs:
                    self._append(run)
        self._label, self._position = label, max(position, self._position)

    def _append(self, run: Run) -> None:
        last = self.runs[-1] if self.runs else None
        if last and last.label == run.label:
            last.end = run.end
        elif last and last.end - last.start < self._shortest:
            last.label = max(last.label, run.label, key=self.labels.index)
            cut = min(run.end, last.start + self._shortest)
            last.end = cut
            if cut < run.end:
                self._append(Run(cut, run.end, run.label))
        else:
            self.runs.append(run)
