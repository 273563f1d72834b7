"""The monitor's optional inputs: the latest of each, and which are missing."""

from collections.abc import Sequence
from math import inf, isnan
from typing import Any

import numpy as np

from gaze_dynamics.core.records import (
    Face,
    GazeDynamics,
    GazeSample,
    LaneState,
    Maneuver,
    Record,
    SecondaryTask,
    Surroundings,
    VehicleState,
)
from gaze_dynamics.core.records.base import AnyRecord
from gaze_dynamics.core.stamps import nanoseconds
from gaze_dynamics.core.timing import GAP_INTERVALS, fresh
from gaze_dynamics.state.parameters import StateParameters

_NAMES: dict[type[Record], str] = {
    GazeDynamics: "gaze_dynamics",
    Maneuver: "maneuver",
    SecondaryTask: "secondary_task",
    VehicleState: "vehicle",
    Surroundings: "surroundings",
    LaneState: "lane",
}


class Inputs:
    """Keeps the latest record of each optional input. All times are in nanoseconds."""

    def __init__(self, parameters: StateParameters, cameras: Sequence[str]) -> None:
        self._cameras: dict[str, int | None] = dict.fromkeys(cameras)
        self.latest: dict[type[Record], Any] = {}
        # When the latest arrived, and the two latest intervals between stamps.
        self._timing: dict[type[Record], tuple[int, int, int]] = {}
        self.tune(parameters)

    def tune(self, parameters: StateParameters) -> None:
        self._timeout = nanoseconds(parameters.context_timeout_s)
        self._silence = nanoseconds(parameters.timeout_s)

    def hear(self, record: Record, now: int) -> None:
        kind = type(record)
        if before := self.latest.get(kind):
            self._timing[kind] = now, abs(record.stamp - before.stamp), self._timing[kind][1]
        else:
            self._timing[kind] = now, self._timeout, self._timeout
        self.latest[kind] = record

    def hear_camera(self, face: Face) -> None:
        if face.camera in self._cameras:
            self._cameras[face.camera] = None if face.frozen else face.stamp

    def fresh(self, kind: type[AnyRecord], now: int) -> AnyRecord | None:
        return fresh(self.latest.get(kind), now, self._timeout)

    def missing(self, now: int) -> list[str]:
        """The names for `DriverState.missing_inputs`: cameras first, then the other inputs."""
        names = [
            f"{camera}_camera"
            for camera, stamp in self._cameras.items()
            if stamp is None or not -self._timeout <= now - stamp <= self._silence
        ]
        for kind, name in _NAMES.items():
            record = fresh(self.latest.get(kind), now, self._timeout)
            # The vehicle node keeps publishing, with a NaN speed, when the bus falls silent.
            blank = isinstance(record, VehicleState) and isnan(record.speed)
            if record is None or blank or self._is_overdue(kind, now):
                names.append(name)
        return names

    def _is_overdue(self, kind: type[Record], now: int) -> bool:
        """Silence is timed from arrival, so that a sensor's latency is not mistaken for it."""
        arrived, interval, earlier = self._timing[kind]
        silent = now - arrived
        # Use the shorter of the last two intervals, so that an outage does not look like a slow
        # rate.
        return silent > self._silence and silent > round(GAP_INTERVALS * min(interval, earlier))


class EyeInput:
    """Tracks whether the eye camera or eye tracker is working, and whether it sees a shut eye."""

    def __init__(self, parameters: StateParameters, shut_below: float) -> None:
        self._shut_below = shut_below
        self._heard: float = -inf
        self._seen: float = -inf
        self._shut_since: float = inf
        self.tune(parameters)

    def tune(self, parameters: StateParameters) -> None:
        self._silence = nanoseconds(parameters.timeout_s)
        self._unseen = nanoseconds(parameters.context_timeout_s)
        self._blink = nanoseconds(parameters.blink_s)

    def hear(self, gaze: GazeSample, now: int) -> None:
        """`now` is the arrival time. A sample stamped far from it is on another clock: skip it."""
        if abs(now - gaze.stamp) > self._unseen:
            return
        self._heard = now
        if np.isfinite(gaze.azimuth).any():
            self._seen, self._shut_since = now, inf
        elif (gaze.eye_opening < self._shut_below).any():
            self._seen, self._shut_since = now, min(self._shut_since, now)
        elif now - self._seen > self._unseen:
            self._shut_since = inf

    def missing(self, now: int) -> bool:
        return now - self._heard > self._silence or now - self._seen > self._unseen

    def shut(self, now: int) -> bool:
        """Whether the eye has been shut for longer than a blink."""
        return now - self._shut_since > self._blink and not self.missing(now)
