"""The stage that turns zones into glances and the descriptors of a sliding window."""

from math import nan

import numpy as np

from gaze_dynamics.core.parameters import Parameters, parameter
from gaze_dynamics.core.records import GazeDynamics, GazeZone, Glance, Record, Zone
from gaze_dynamics.core.records.gaze import ROAD_ZONES
from gaze_dynamics.core.stage import Stage
from gaze_dynamics.core.stamps import SECOND, Order, StampOrder, nanoseconds, seconds
from gaze_dynamics.core.timing import Cadence
from gaze_dynamics.dynamics.windower.descriptors import (
    GlanceDetector,
    GlanceHistory,
    GlanceWindow,
    Span,
    ZoneTime,
)


class WindowerParameters(Parameters):
    """The window, and what counts as a glance."""

    window_s: float = parameter(
        5.0, "Length of the window", unit="s", low=0.1, high=86_400, source="Martin et al., IV-C"
    )
    majority_s: float = parameter(
        0.15,
        "Debounce time: a new zone becomes a glance once it fills more than half of this time",
        unit="s",
        low=0.001,
        high=5,
        source="Our value for W in Algorithm 1 of Martin et al.",
    )
    rate_hz: float = parameter(
        10.0,
        "Highest rate of GazeDynamics; there is at most one per sample",
        unit="Hz",
        low=0.1,
        high=1000,
    )
    bridge_s: float = parameter(
        0.25,
        "Samples this close together never count as a gap, whatever their usual spacing",
        unit="s",
        low=0,
        high=10,
    )


class Windower(Stage):
    """Gives each Glance as it ends, and GazeDynamics at the first sample of each output period."""

    def __init__(self, parameters: WindowerParameters) -> None:
        self._parameters = parameters
        self._order = StampOrder()
        self._first: GazeZone | None = None  # held until a second sample gives the sample rate
        self._scanpath: _Scanpath | None = None

    def step(self, record: GazeZone) -> list[Record]:
        order = self._order.check(record.stamp)
        if order is Order.LATE:
            return []
        closed = self.finish() if order is Order.JUMP else []
        if self._scanpath:
            return self._scanpath.add(record)
        first = self._first
        if first is None:
            self._first = record
            return closed
        self._scanpath = _Scanpath(self._parameters, first, record.stamp - first.stamp)
        return self._scanpath.add(first) + self._scanpath.add(record)

    def finish(self) -> list[Record]:
        scanpath, self._scanpath, self._first = self._scanpath, None, None
        return [scanpath.last_glance()] if scanpath else []


class _Scanpath:
    """The windower's state over a run of samples with increasing stamps.

    In the window, a sample covers the time since the previous sample, because that is known at
    once. A published Glance instead runs from its first sample to the next glance's first sample,
    which is how people time glances.
    """

    def __init__(self, parameters: WindowerParameters, first: GazeZone, interval: int) -> None:
        self._window = nanoseconds(parameters.window_s)
        self._period = nanoseconds(1 / parameters.rate_hz)
        self._cadence = Cadence(interval, nanoseconds(parameters.bridge_s))
        self._now = first.stamp - self._cadence.usual
        self._detector = GlanceDetector(nanoseconds(parameters.majority_s), first.zone, self._now)
        self._zone_time = ZoneTime(self._window)
        self._glances = GlanceWindow(self._window)
        self._history = GlanceHistory()
        self._frame_id = first.frame_id
        self._run_zone = first.zone
        self._due = self._run_stamp = self._glance_stamp = first.stamp

    def add(self, sample: GazeZone) -> list[Record]:
        records: list[Record] = []
        stamp = sample.stamp
        # A frame_id tells the forecast that a camera made the zones. A sample without one keeps the
        # previous frame_id.
        self._frame_id = sample.frame_id or self._frame_id
        if missing := self._cadence.missing(stamp - self._now):
            self._extend(Zone.UNKNOWN, stamp - missing, self._now + missing, records, gap=True)
        self._extend(sample.zone, stamp, stamp, records)
        if stamp >= self._due:
            self._due = stamp - stamp % self._period + self._period
            records.append(self._describe(sample))
        return records

    def last_glance(self) -> Glance:
        return self._close(self._detector.zone, self._now + self._cadence.usual)

    def _extend(
        self, zone: Zone, stamp: int, end: int, records: list[Record], gap: bool = False
    ) -> None:
        """Spend the time up to `end` in `zone`. A gap needs no majority to end a glance."""
        begin, self._now = self._now, end
        if zone != self._run_zone:
            self._run_zone, self._run_stamp = zone, stamp
        self._zone_time.add(zone, end - begin)
        if finished := self._detector.add(zone, begin, end, gap):
            self._glances.add(finished)
            self._history.add(finished)
            records.append(self._close(finished.zone, self._run_stamp))

    def _close(self, zone: Zone, end: int) -> Glance:
        start, self._glance_stamp = self._glance_stamp, end
        return Glance(stamp=end, frame_id=self._frame_id, zone=zone, duration=seconds(end - start))

    def _describe(self, newest: GazeZone) -> GazeDynamics:
        current = Span(self._detector.zone, self._detector.begin, self._now)
        totals = self._zone_time.totals()
        covered = sum(totals)
        counts, longest = self._glances.describe(current)
        recent, since_seen = self._history.describe(current)
        window_s = seconds(self._window)
        return GazeDynamics(
            stamp=self._now,
            frame_id=self._frame_id,
            window=window_s,
            coverage=covered / self._window,
            accumulation=np.array(totals, np.float32) / np.float32(covered),
            frequency=np.array(counts, np.float32) / window_s,
            duration=np.array(longest, np.float32) / np.float32(SECOND),
            recent=recent.astype(np.float32),
            since_seen=since_seen.astype(np.float32),
            road_azimuth=newest.azimuth if newest.zone in ROAD_ZONES else nan,
        )
