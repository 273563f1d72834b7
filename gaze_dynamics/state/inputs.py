"""The monitor's optional inputs: the latest of each, and which are missing."""

from collections.abc import Sequence
from math import isnan
from typing import Any, TypeVar

from gaze_dynamics.core.records import (
    Face,
    GazeDynamics,
    LaneState,
    Maneuver,
    Record,
    SecondaryTask,
    Surroundings,
    VehicleState,
)
from gaze_dynamics.core.stamps import nanoseconds
from gaze_dynamics.state.parameters import StateParameters

AnyRecord = TypeVar("AnyRecord", bound=Record)
_NAMES: dict[type[Record], str] = {
    GazeDynamics: "gaze_dynamics",
    Maneuver: "maneuver",
    SecondaryTask: "secondary_task",
    VehicleState: "vehicle",
    Surroundings: "surroundings",
    LaneState: "lane",
}
_MISSED_RECORDS = 2.5


class Inputs:
    """A record from too far ahead is on another clock, and no better than a stale one."""

    def __init__(self, parameters: StateParameters, cameras: Sequence[str]) -> None:
        self._timeout = nanoseconds(parameters.context_timeout_s)
        self._silence = nanoseconds(parameters.timeout_s)
        self._cameras: dict[str, int | None] = dict.fromkeys(cameras)
        self.latest: dict[type[Record], Any] = {}
        self._intervals: dict[type[Record], int] = {}
        self._due: dict[type[Record], int] = {}  # by when the next must have arrived

    def hear(self, record: Record, now: int) -> None:
        """Silence is timed from arrival, so that a sensor's delay does not pass for it."""
        kind = type(record)
        before = self.latest.get(kind)
        interval = abs(record.stamp - before.stamp) if before else self._timeout
        usual = min(interval, self._intervals.get(kind, interval))  # an outage is no slow rate
        self._due[kind] = now + max(round(_MISSED_RECORDS * usual), self._silence)
        self.latest[kind], self._intervals[kind] = record, interval

    def hear_camera(self, face: Face) -> None:
        if face.camera in self._cameras:
            self._cameras[face.camera] = None if face.frozen else face.stamp

    def fresh(self, kind: type[AnyRecord], now: int) -> AnyRecord | None:
        record: AnyRecord | None = self.latest.get(kind)
        return record if record and abs(now - record.stamp) <= self._timeout else None

    def missing(self, now: int) -> list[str]:
        names = [
            f"{camera}_camera"
            for camera, stamp in self._cameras.items()
            if stamp is None or not -self._timeout <= now - stamp <= self._silence
        ]
        for kind, name in _NAMES.items():
            record = self.fresh(kind, now)
            # The vehicle node carries on when the bus falls silent.
            blank = isinstance(record, VehicleState) and isnan(record.speed)
            if record is None or blank or now > self._due[kind]:
                names.append(name)
        return names
