"""A labelled drive: what maneuver models learn from and are scored on."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gaze_dynamics.core.records import GazeDynamics, GazeZone, Zone
from gaze_dynamics.core.records.base import Floats
from gaze_dynamics.core.stamps import SECOND
from gaze_dynamics.dynamics.forecast.features import Checks, flatten, known_share
from gaze_dynamics.dynamics.trends import Trends
from gaze_dynamics.dynamics.windower.stage import Windower, WindowerParameters


class Event(NamedTuple):
    """One maneuver. Times are seconds on the drive's clock."""

    label: str
    start: float
    moment: float  # what is to be forecast: for a lane change, when the tyre meets the marking
    end: float


@dataclass(frozen=True)
class Drive:
    """One driver's gaze zones, at stamps in nanoseconds, with the maneuvers that they made."""

    driver: str
    stamps: NDArray[np.int64]
    zones: NDArray[np.uint8]
    events: tuple[Event, ...]
    speeds: Floats | None = None  # m/s at each stamp, or NaN
    azimuths: Floats | None = None  # at each stamp, as `GazeZone.azimuth`
    steering: Floats | None = None  # at each stamp, as `VehicleState.steering_wheel_angle`
    from_camera: bool = False  # if false, the zones are assumed to be exact

    def samples(self) -> Iterator[GazeZone]:
        zones, frame = list(Zone), "cabin" if self.from_camera else ""
        columns = self.stamps, self.zones, self.filled(self.azimuths)
        for stamp, zone, azimuth in zip(*(column.tolist() for column in columns), strict=True):
            yield GazeZone(stamp=stamp, frame_id=frame, zone=zones[zone], azimuth=azimuth)

    def filled(self, signal: Floats | None) -> Floats:
        """Return the signal, or NaN at every stamp if the drive lacks it."""
        return np.full(len(self.stamps), np.nan) if signal is None else signal


@dataclass(frozen=True)
class WindowedDrive:
    """The windower's output for a drive, with one row per GazeDynamics. Times are in seconds."""

    driver: str
    times: Floats
    flat: Floats  # see `features.flatten`
    known: Floats  # see `features.known_share`
    speeds: Floats
    events: tuple[Event, ...]
    trends: Floats  # see `trends.NAMES`
    from_camera: bool = False

    def pick(self, rows: slice) -> "WindowedDrive":
        columns = ("times", "flat", "known", "speeds", "trends")
        return replace(self, **{name: getattr(self, name)[rows] for name in columns})


def latest_at(times: NDArray[Any], moments: NDArray[Any]) -> NDArray[np.intp]:
    """Return the index of the last of `times` at or before each moment, or 0 if there is none."""
    return np.maximum(np.searchsorted(times, moments, side="right") - 1, 0)


def run_windower(drive: Drive, parameters: WindowerParameters) -> WindowedDrive:
    """Run a drive through the live windower, so that training sees the same input as inference."""
    windower = Windower(parameters)
    records = (record for sample in drive.samples() for record in windower.step(sample))
    dynamics = [record for record in records if isinstance(record, GazeDynamics)]
    stamps = np.array([record.stamp for record in dynamics])
    rows, checks, trends = latest_at(drive.stamps, stamps), Checks(), Trends()
    speeds, steering = drive.filled(drive.speeds)[rows], drive.filled(drive.steering)[rows]
    motion = zip(dynamics, speeds.tolist(), steering.tolist(), strict=True)
    return WindowedDrive(
        drive.driver,
        stamps / SECOND,
        np.array([flatten(record, checks) for record in dynamics]),
        np.array([known_share(record) for record in dynamics]),
        speeds,
        drive.events,
        np.array([trends.add(now.stamp, now.road_azimuth, *vehicle) for now, *vehicle in motion]),
        drive.from_camera,
    )
