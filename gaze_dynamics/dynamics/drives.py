"""A labelled drive: what maneuver models learn from and are scored on."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gaze_dynamics.core.records import GazeDynamics, GazeZone, Zone
from gaze_dynamics.core.records.base import Floats
from gaze_dynamics.core.stamps import SECOND
from gaze_dynamics.dynamics.features import flatten, known_share
from gaze_dynamics.dynamics.windower import Windower, WindowerParameters


class Event(NamedTuple):
    """One maneuver. Times are seconds on the drive's clock."""

    label: str
    start: float
    moment: float  # what is to be forecast: for a lane change, when the tyre meets the marking
    end: float


@dataclass(frozen=True)
class Drive:
    driver: str
    stamps: NDArray[np.int64]
    zones: NDArray[np.uint8]
    events: tuple[Event, ...]
    speeds: Floats | None = None  # m/s at each stamp, or NaN

    def samples(self) -> Iterator[GazeZone]:
        zones = list(Zone)
        for stamp, zone in zip(self.stamps.tolist(), self.zones.tolist(), strict=True):
            yield GazeZone(stamp=stamp, zone=zones[zone])


@dataclass(frozen=True)
class WindowedDrive:
    """What the windower says of a drive, one row per GazeDynamics."""

    driver: str
    times: Floats
    flat: Floats  # see `features.flatten`
    known: Floats  # see `features.known_share`
    speeds: Floats
    events: tuple[Event, ...]


def latest_at(times: NDArray[Any], moments: NDArray[Any]) -> NDArray[np.intp]:
    """The last of `times` at or before each moment; the first, for a moment before them all."""
    return np.maximum(np.searchsorted(times, moments, side="right") - 1, 0)


def run_windower(drive: Drive, parameters: WindowerParameters) -> WindowedDrive:
    """Through the live stage, so that a model learns from exactly what it will be given."""
    windower = Windower(parameters)
    records = (record for sample in drive.samples() for record in windower.step(sample))
    dynamics = [record for record in records if isinstance(record, GazeDynamics)]
    stamps = np.array([record.stamp for record in dynamics])
    speeds = np.full(len(drive.stamps), np.nan) if drive.speeds is None else drive.speeds
    return WindowedDrive(
        drive.driver,
        stamps / SECOND,
        np.array([flatten(record) for record in dynamics]),
        np.array([known_share(record) for record in dynamics]),
        speeds[latest_at(drive.stamps, stamps)],
        drive.events,
    )
