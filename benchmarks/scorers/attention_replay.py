"""Coded glances, replayed through the driver monitor."""

from collections.abc import Iterable, Iterator

from gaze_dynamics.core.records import DriverState, VehicleState, Zone
from gaze_dynamics.core.stamps import TickGrid, nanoseconds
from gaze_dynamics.io.tables.zone_log import logged_zone
from gaze_dynamics.state.parameters import StateParameters
from gaze_dynamics.state.stage import DriverMonitor


def replay(
    samples: Iterable[tuple[float, Zone, float]], parameters: StateParameters
) -> Iterator[DriverState]:
    """Each sample is a time in seconds, a zone and a speed in m/s."""
    monitor, ticks = DriverMonitor(parameters), TickGrid()
    for time_s, zone, speed in samples:
        stamp = nanoseconds(time_s)
        records = [record for now in ticks.before(stamp) for record in monitor.tick(now)]
        monitor.step(VehicleState(stamp=stamp, speed=speed))
        records += monitor.step(logged_zone(stamp, zone))
        yield from (record for record in records if isinstance(record, DriverState))
