"""The zone classifier: one `GazeZone` for every face, and for every tick without one."""

from collections.abc import Sequence
from math import nan

import numpy as np

from gaze_dynamics.core.parameters import parameter
from gaze_dynamics.core.records import (
    ControlMode,
    EyeState,
    Face,
    GazeBasis,
    GazeSample,
    GazeZone,
    Record,
    VehicleState,
    Zone,
    ZoneReason,
)
from gaze_dynamics.core.stage import Stage
from gaze_dynamics.core.stamps import SECOND, Order, StampOrder, nanoseconds
from gaze_dynamics.zones.calibration import Calibration
from gaze_dynamics.zones.forest import ZoneForest
from gaze_dynamics.zones.front import FrontParameters, FrontTracker
from gaze_dynamics.zones.habit import gaze_angles, head_angles
from gaze_dynamics.zones.layout import ZoneMap
from gaze_dynamics.zones.look import LookParameters, look_of

_CERTAIN = np.eye(len(Zone), dtype=np.float32)
_CERTAIN.flags.writeable = False
_VEHICLE_TIMEOUT = SECOND


class ZoneParameters(FrontParameters, LookParameters):
    timeout_s: float = parameter(
        0.3, "Silence after which the zone is unknown", unit="s", low=0.05, high=10
    )


class ZoneClassifier(Stage):
    """Takes cabin-frame `Face`s and `VehicleState`; gives `GazeZone` and `GazeSample`."""

    def __init__(
        self,
        zone_map: ZoneMap,
        parameters: ZoneParameters,
        *,
        mounted: bool = False,
        calibration: Calibration | None = None,
        forest: ZoneForest | None = None,
    ) -> None:
        self.front = FrontTracker(parameters, mounted, calibration)
        self._zone_map = zone_map
        self._parameters = parameters
        self._forest = forest
        self._order = StampOrder()
        self._vehicle: VehicleState | None = None
        self._frame_id = ""

    def step(self, record: Face | VehicleState) -> Sequence[Record]:
        if isinstance(record, VehicleState):
            self._vehicle = record
            return ()
        order = self._order.check(record.stamp)
        if order is Order.LATE:
            return ()
        if order is Order.JUMP:
            self.front.restart_clock()
        self._frame_id = record.frame_id
        self.front.observe(record, self._is_driving(record.stamp))
        return self.classify(record), _sample(record)

    def tick(self, now: int) -> Sequence[Record]:
        # Only what is older than the timeout is known to be missing; newer frames may yet come.
        silent_until = now - nanoseconds(self._parameters.timeout_s)
        if self._order.newest is not None and silent_until <= self._order.newest:
            return ()
        self._order.check(silent_until)
        return (self._certain(silent_until, Zone.UNKNOWN, ZoneReason.NO_INPUT),)

    def classify(self, face: Face) -> GazeZone:
        """The zone of one face under the present Front, without learning from it."""
        if head_angles(face) is None:
            return self._certain(face.stamp, Zone.UNKNOWN, ZoneReason.NO_FACE)
        if face.eyes == EyeState.CLOSED:
            return self._certain(face.stamp, Zone.EYES_CLOSED, ZoneReason.OBSERVED, GazeBasis.EYES)
        look = self.front.front and look_of(face, self.front.front, self._parameters)
        if look is None:
            return self._certain(face.stamp, Zone.UNKNOWN, ZoneReason.LEARNING_FRONT)
        probabilities = self._forest.probabilities(face) if self._forest else None
        if probabilities is None:
            probabilities = self._zone_map.probabilities(look.angles, look.noise)
        zone = Zone(int(probabilities.argmax()))
        result = self._certain(face.stamp, zone, ZoneReason.OBSERVED, look.basis)
        result.probabilities = probabilities
        result.azimuth, result.elevation = look.angles
        return result

    def _is_driving(self, stamp: int) -> bool:
        vehicle = self._vehicle
        return (
            vehicle is not None
            and abs(stamp - vehicle.stamp) <= _VEHICLE_TIMEOUT
            and vehicle.control_mode == ControlMode.MANUAL
            and vehicle.speed >= self._parameters.min_speed_mps
        )

    def _certain(
        self, stamp: int, zone: Zone, reason: ZoneReason, basis: GazeBasis = GazeBasis.UNKNOWN
    ) -> GazeZone:
        return GazeZone(
            stamp=stamp,
            frame_id=self._frame_id,
            zone=zone,
            reason=reason,
            basis=basis,
            probabilities=_CERTAIN[zone],
            front=self.front.status,
            calibration_progress=self.front.progress,
        )


def _sample(face: Face) -> GazeSample:
    values = np.array((0.0, *(gaze_angles(face) or (nan, nan)), face.eye_opening), np.float32)
    return GazeSample(
        stamp=face.stamp,
        frame_id=face.frame_id,
        offsets=values[0:1],
        azimuth=values[1:2],
        elevation=values[2:3],
        eye_opening=values[3:4],
    )
