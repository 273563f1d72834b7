"""The demo's drive: two lane changes, a look at the lap, then a doze. It is all synthetic."""

from collections.abc import Iterator

import numpy as np

from gaze_dynamics.core.records import ControlMode, TurnSignal, VehicleState, Zone
from gaze_dynamics.core.stamps import SECOND, seconds
from gaze_dynamics.dynamics.forecast.drives import Drive
from gaze_dynamics.dynamics.simulated import RATE_HZ
from gaze_dynamics.pipeline.router import Fed
from gaze_dynamics.pipeline.stages.face import face_topic
from gaze_dynamics.pipeline.stages.vehicle import VEHICLE_STATE
from gaze_dynamics.zones.simulated import simulated_face

CAMERA = "cabin"
TOPICS = face_topic(CAMERA), VEHICLE_STATE
_LAPSES = ((Zone.LAP, 4.5), (Zone.FRONT, 10), (Zone.EYES_CLOSED, 3.5), (Zone.FRONT, 12))  # seconds
_SPEED = 28.0
_FRAMES_PER_REPORT = 3


def simulated_records(drive: Drive) -> Iterator[Fed]:
    """The faces and vehicle states of `drive`, and then of the lapses."""
    rng = np.random.default_rng(0)
    lapses = (zone for zone, length_s in _LAPSES for _ in range(round(length_s * RATE_HZ)))
    for frame, zone in enumerate((*map(Zone, drive.zones), *lapses)):
        stamp = frame * SECOND // RATE_HZ
        if frame % _FRAMES_PER_REPORT == 0:
            yield VEHICLE_STATE, _vehicle(drive, stamp)
        yield face_topic(CAMERA), simulated_face(zone, stamp, rng, CAMERA)


def _vehicle(drive: Drive, stamp: int) -> VehicleState:
    under_way = (event for event in drive.events if event.start <= seconds(stamp) <= event.end)
    signal = next((TurnSignal[event.label.upper()] for event in under_way), TurnSignal.OFF)
    return VehicleState(
        stamp=stamp, speed=_SPEED, turn_signal=signal, control_mode=ControlMode.MANUAL
    )
