"""Zone logs: tables of `t,zone`, optionally with `speed_mps` and `turn_signal`."""

from collections.abc import Iterator
from pathlib import Path

from gaze_dynamics.core.errors import InputError
from gaze_dynamics.core.records import (
    FrontStatus,
    GazeBasis,
    GazeZone,
    TurnSignal,
    VehicleState,
    Zone,
    ZoneReason,
)
from gaze_dynamics.core.records.gaze import CERTAIN
from gaze_dynamics.io.tables import read_rows

ZONES = {zone.label: zone for zone in Zone} | {"": Zone.UNKNOWN}
_TURN_SIGNALS = {signal.label: signal for signal in TurnSignal} | {
    "none": TurnSignal.OFF,
    "": TurnSignal.UNKNOWN,
}


def read_zone_log(path: Path) -> Iterator[GazeZone | VehicleState]:
    """Records in the file's order; a row's VehicleState comes before its GazeZone."""
    row = None
    for row in read_rows(path, ("t", "zone"), ("speed_mps", "turn_signal")):
        stamp = row.stamp("t")
        if row.has("speed_mps") or row.has("turn_signal"):
            signal = row.choice("turn_signal", _TURN_SIGNALS)
            yield VehicleState(stamp=stamp, speed=row.number("speed_mps"), turn_signal=signal)
        yield logged_zone(stamp, row.choice("zone", ZONES))
    if row is None:
        raise InputError(f"{path}: no rows below the header")


def logged_zone(stamp: int, zone: Zone) -> GazeZone:
    """A zone taken on trust: it counts as calibrated, and as seen from the eyes."""
    return GazeZone(
        stamp=stamp,
        zone=zone,
        reason=ZoneReason.OBSERVED if zone else ZoneReason.NO_INPUT,
        basis=GazeBasis.EYES if zone else GazeBasis.UNKNOWN,
        probabilities=CERTAIN[int(zone)],
        front=FrontStatus.CONFIRMED,
        calibration_progress=1.0,
    )
