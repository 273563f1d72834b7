"""Records from a zone log or a CAN log."""

from collections.abc import Iterator
from itertools import chain, islice
from math import inf
from pathlib import Path

from gaze_dynamics.core.errors import InputError, Warn
from gaze_dynamics.core.records import CanFrame
from gaze_dynamics.core.stamps import InputClock, seconds
from gaze_dynamics.io.results.spool import spooled
from gaze_dynamics.io.tables.zone_log import read_zone_log
from gaze_dynamics.io.vehicle.can_log import date_of, read_can_log
from gaze_dynamics.jobs.inputs.row_times import check_row_times
from gaze_dynamics.jobs.recording.sources import RATE_SAMPLE, Source, usual_step_s
from gaze_dynamics.pipeline.router import Fed
from gaze_dynamics.pipeline.sensors import CanBus
from gaze_dynamics.pipeline.stages.vehicle import VEHICLE_STATE
from gaze_dynamics.pipeline.stages.zone_classifier import GAZE_ZONE
from gaze_dynamics.pipeline.topics import sensor_topic

_JUDGED_BLOCKS = 25


class ZoneLogSource(Source):
    """Without `signals`, its speed and turn signal give way to those of a CAN log."""

    kind = "zone log"

    def __init__(self, path: Path, warn: Warn, signals: bool = True) -> None:
        super().__init__(str(path), warn)
        self.topics = (GAZE_ZONE, VEHICLE_STATE) if signals else (GAZE_ZONE,)
        # Reading it through first refuses a bad row before any result is written or replaced.
        self._rows = spooled(read_zone_log(path))
        first = next(iter(self._rows))
        self.is_plain = not first.trust
        opening = first.stamps[:RATE_SAMPLE]
        self.interval_s = usual_step_s(opening)
        counts, ends = zip(*((len(b.stamps), max(b.stamps)) for b in self._rows), strict=True)
        self.expected, self._duration_s = sum(counts), seconds(max(ends) - opening[0])
        judged = [(b.stamps, b.zones) for b in islice(self._rows, _JUDGED_BLOCKS)]
        stamps, zones = (list(chain(*column)) for column in zip(*judged, strict=True))
        try:
            check_row_times(path, stamps, zones, warn)
        except InputError:
            self._rows.close()
            raise

    @property
    def duration_s(self) -> float:
        return self._duration_s

    def __exit__(self, *_: object) -> None:
        self._rows.close()

    def __iter__(self) -> Iterator[Fed]:
        signals = VEHICLE_STATE in self.topics
        for rows in self._rows:
            for row, stamp in enumerate(rows.stamps):
                if self.clock.admit(stamp, 0) is not None:
                    if signals and rows.speeds:
                        yield VEHICLE_STATE, rows.vehicle_state(row)
                    self.taken += 1
                    yield GAZE_ZONE, rows.gaze_zone(row)


class CanLogSource(Source):
    kind = "CAN log"

    def __init__(self, path: Path, bus: CanBus, warn: Warn) -> None:
        super().__init__(str(path), warn)
        self.clock = InputClock(self.name, warn, bus.time_offset_s, keep_late=True)
        self.topics = (sensor_topic(bus.topic, CanFrame, bus),)
        self._path, self._offset_s = path, bus.time_offset_s
        self._undated_by = 0

    def drop_date(self, lead: int) -> bool:
        """Count from the measurement's start, if that lessens its `lead` over the other inputs."""
        date = date_of(self._path, lambda _: None)
        if abs(lead - date) >= abs(lead):
            return False
        self._warn(f"{self.name}: the other inputs lack its date, so it counts from its own start")
        self.clock = InputClock(self.name, self._warn, self._offset_s, keep_late=True)
        self._undated_by, self.taken = date, 0
        return True

    def length_s(self, enough_s: float) -> float:
        stamps = (frame.stamp for frame in read_can_log(self._path, lambda _: None))
        first, length_s = next(stamps, 0), 0.0
        for stamp in stamps:
            if (length_s := max(length_s, seconds(stamp - first))) > enough_s:
                break
        return length_s or inf

    def __iter__(self) -> Iterator[Fed]:
        for frame in read_can_log(self._path, self._warn):
            if (stamp := self.clock.admit(frame.stamp - self._undated_by, 0)) is not None:
                frame.stamp = stamp
                self.taken += 1
                yield self.topics[0], frame
        if not self.taken:
            raise InputError(f"{self.name}: no CAN frame could be read")
