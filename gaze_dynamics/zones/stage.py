"""The zone classifier: one `GazeZone` for every face, and for every tick without one."""

from collections.abc import Mapping, Sequence
from math import nan

import numpy as np

from gaze_dynamics.core.angles import gaze_angles, head_angles
from gaze_dynamics.core.mount import CABIN_FRAME, Mount
from gaze_dynamics.core.parameters import parameter
from gaze_dynamics.core.records import (
    Body,
    Command,
    ControlMode,
    EyeState,
    Face,
    GazeBasis,
    GazeSample,
    GazeSource,
    GazeUnit,
    GazeZone,
    Record,
    VehicleState,
    Zone,
    ZoneReason,
)
from gaze_dynamics.core.records.gaze import CERTAIN, ROAD_ZONES
from gaze_dynamics.core.stage import Stage
from gaze_dynamics.core.stamps import SECOND, Order, StampOrder, nanoseconds
from gaze_dynamics.core.timing import fresh
from gaze_dynamics.zones.bodies import Bodies
from gaze_dynamics.zones.calibration import Calibration
from gaze_dynamics.zones.forest import ZoneForest
from gaze_dynamics.zones.front import FrontTracker
from gaze_dynamics.zones.layout import ZoneMap
from gaze_dynamics.zones.look import look_of
from gaze_dynamics.zones.parameters import FrontParameters
from gaze_dynamics.zones.steady import SteadyParameters, ZoneFilter

_VEHICLE_TIMEOUT = SECOND
_MAX_FRAMES = 32
_OFF_ROAD = np.array([zone not in ROAD_ZONES for zone in Zone], np.float32)


class ZoneParameters(FrontParameters, SteadyParameters):
    timeout_s: float = parameter(
        0.3, "Silence after which the zone is unknown", unit="s", low=0.05, high=10
    )


class ZoneClassifier(Stage):
    """Takes cabin-frame `Face`s, `Body`s and `VehicleState`; gives `GazeZone` and `GazeSample`.

    The mount, calibration and forest apply to faces in `frame`. A face in another frame comes from
    a fallback camera whose mount is not known yet, and which gets a provisional Front of its own.
    """

    def __init__(
        self,
        zone_map: ZoneMap,
        parameters: ZoneParameters,
        *,
        frame: str = CABIN_FRAME,
        mounted: bool = False,
        mounts: Mapping[str, Mount] | None = None,
        calibration: Calibration | None = None,
        forest: ZoneForest | None = None,
    ) -> None:
        self.front = FrontTracker(parameters, mounted, calibration, mounts)
        self.frame = frame
        self._fronts = {frame: self.front}
        self._in_use = self.front
        self._zone_map = zone_map
        self._parameters = parameters
        self._forest = forest
        if forest:
            forest.trees.warm_up()
        self._order = StampOrder()
        self._filter = ZoneFilter(parameters)
        self._vehicle: VehicleState | None = None
        self._bodies = Bodies()
        self._frame_id = ""

    def step(self, record: Face | Body | VehicleState | Command) -> Sequence[Record]:
        if isinstance(record, Body):
            self._bodies.add(record)
            return ()
        if isinstance(record, Command):
            for front in self._fronts.values():
                front.obey(record.action)
            return ()
        if isinstance(record, VehicleState):
            self._vehicle = record
            return ()
        order = self._order.check(record.stamp)
        if order is Order.LATE:
            return ()
        if order is Order.JUMP:
            self._filter = ZoneFilter(self._parameters)
            for front in self._fronts.values():
                front.restart_clock()
        self._frame_id = record.frame_id
        record = self._front_for(record).check.corrected(record)
        self._front_for(record).observe(record, self._is_driving(record.stamp))
        zone = self._filter.steady(self.classify(record), record)
        zone.occupant = record.occupant
        if not record.frozen:
            zone.eye_opening, zone.mouth_opening = record.eye_opening, record.mouth_opening
            zone.since_life = record.since_life
            zone.hand, zone.posture = self._bodies.before(record.stamp)
        return zone, _sample(record)

    def tick(self, now: int) -> Sequence[Record]:
        # Only what is older than the timeout is known to be missing; newer frames may yet come.
        silent_until = now - nanoseconds(self._parameters.timeout_s)
        if self._order.newest is not None and silent_until <= self._order.newest:
            return ()
        self._order.check(silent_until)
        return (self._certain(silent_until, Zone.UNKNOWN, ZoneReason.NO_INPUT),)

    def status(self) -> Mapping[str, object]:
        return {
            "calibration": self._in_use.status.label,
            "progress": round(self._in_use.progress, 2),
        }

    def problems(self) -> Sequence[str]:
        return list(self.front.check.problems())

    def classify(self, face: Face) -> GazeZone:
        """The zone of one face by itself under the present Front, without learning from it."""
        front = self._front_for(face).front
        if face.frozen:
            return self._certain(face.stamp, Zone.UNKNOWN, ZoneReason.FROZEN)
        if head_angles(face) is None:
            return self._certain(face.stamp, Zone.UNKNOWN, ZoneReason.NO_FACE)
        if face.eyes == EyeState.CLOSED:
            return self._certain(face.stamp, Zone.EYES_CLOSED, ZoneReason.OBSERVED, GazeBasis.EYES)
        look = front and look_of(face, front, self._parameters)
        if look is None and face.eyes_lowered:
            return self._certain(face.stamp, Zone.OTHER, ZoneReason.EYES_LOWERED, GazeBasis.HEAD)
        if look is None:
            return self._certain(face.stamp, Zone.UNKNOWN, ZoneReason.LEARNING_FRONT)
        probabilities = self._zone_map.probabilities(look.angles, look.noise)
        if self._forest and face.frame_id == self._forest.frame and not self.front.has_moved:
            probabilities = self._forest.improve(face, probabilities)
        reason = ZoneReason.OBSERVED
        if face.eyes_lowered:  # whether they are shut or look down, they do not see the road
            reason, off_road = ZoneReason.EYES_LOWERED, probabilities * _OFF_ROAD
            probabilities = off_road / off_road.sum() if off_road.any() else CERTAIN[Zone.OTHER]
        zone = Zone(int(probabilities.argmax()))
        result = self._certain(face.stamp, zone, reason, look.basis)
        result.probabilities = probabilities
        result.azimuth, result.elevation = look.angles
        return result

    def _front_for(self, face: Face) -> FrontTracker:
        if head_angles(face):
            if face.frame_id not in self._fronts:
                if len(self._fronts) > _MAX_FRAMES:
                    self._fronts = {self.frame: self.front}
                self._fronts[face.frame_id] = FrontTracker(self._parameters, False, None)
            self._in_use = self._fronts[face.frame_id]
        return self._in_use

    def _is_driving(self, stamp: int) -> bool:
        vehicle = fresh(self._vehicle, stamp, _VEHICLE_TIMEOUT)
        return (
            vehicle is not None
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
            probabilities=CERTAIN[zone],
            front=self._in_use.status,
            calibration_progress=self._in_use.progress,
        )


def _sample(face: Face) -> GazeSample:
    cues = (nan,) * 3 if face.frozen else (*(gaze_angles(face) or (nan, nan)), face.eye_opening)
    values = np.array((0.0, *cues, nan), np.float32)
    return GazeSample(
        stamp=face.stamp,
        frame_id=face.frame_id,
        source=GazeSource.CABIN,
        unit=GazeUnit.RADIAN,
        offsets=values[0:1],
        azimuth=values[1:2],
        elevation=values[2:3],
        eye_opening=values[3:4],
        confidence=values[4:5],
    )
