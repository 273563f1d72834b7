"""The face stage: a frame in, the driver's head pose and eye cues out."""

import numpy as np

from gaze_dynamics.core.geometry import direction_angles
from gaze_dynamics.core.parameters import DriveSide
from gaze_dynamics.core.records import EyeState, Face, Frame, Intrinsics, Tracking
from gaze_dynamics.core.stage import Stage
from gaze_dynamics.vision.eye_shape import eye_shape
from gaze_dynamics.vision.face_parameters import FaceParameters, FaceWeights
from gaze_dynamics.vision.gaze import gaze_angles, horizontal_surrogate, vertical_surrogate
from gaze_dynamics.vision.mesh import LEFT_IRIS, RIGHT_IRIS
from gaze_dynamics.vision.seat import SeatRegion
from gaze_dynamics.vision.tracker import DriverTracker, FaceFinder, Sighting

__all__ = ["FaceParameters", "FaceStage"]


class FaceStage(Stage):
    """Gives one `Face` for each `Frame` of one camera, whether or not the driver is in it."""

    def __init__(
        self,
        weights: FaceWeights,
        parameters: FaceParameters,
        camera: str = "cabin",
        drive_side: DriveSide = "left",
        seat_region: SeatRegion | None = None,
    ) -> None:
        self._finder = FaceFinder(weights, parameters)
        self._parameters = parameters
        self._camera = camera
        self._seat = (drive_side, seat_region)
        self._tracker = None
        self._shape = None
        self._stamp = 0

    def step(self, record: Frame | Intrinsics) -> list[Face]:
        if isinstance(record, Intrinsics):
            return []
        if record.pixels.shape[:2] != self._shape or record.stamp < self._stamp:
            self._shape = record.pixels.shape[:2]
            self._tracker = DriverTracker(self._finder, self._parameters, self._shape, *self._seat)
        self._stamp = record.stamp
        return [self._describe(record, self._tracker.track(record.pixels, record.stamp))]

    def still(self, frame: Frame) -> Face:
        tracker = DriverTracker(self._finder, self._parameters, frame.pixels.shape, *self._seat)
        return self._describe(frame, tracker.still(frame.pixels))

    def _describe(self, frame: Frame, driver: Sighting | None) -> Face:
        face = Face(stamp=frame.stamp, frame_id=frame.frame_id, camera=self._camera)
        if driver is None:
            return face
        face.box = np.array(driver.box, np.float32)
        face.head_azimuth, face.head_elevation, face.head_roll, face.quality = driver.pose
        face.tracking = Tracking.COARSE
        if driver.landmarks is None:
            return face
        face.tracking, face.landmarks = Tracking.MESH, driver.landmarks
        face.left_iris = driver.landmarks[LEFT_IRIS, :2]
        face.right_iris = driver.landmarks[RIGHT_IRIS, :2]
        shape = eye_shape(driver.landmarks)
        face.eyes = EyeState.OPEN if shape.lid_gap > 0.12 else EyeState.CLOSED
        if face.eyes is EyeState.OPEN:
            face.eye_azimuth = horizontal_surrogate(shape.iris_offset, face.head_azimuth)
            face.eye_elevation = vertical_surrogate(shape.lid_height, face.head_elevation)
            face.gaze_azimuth, face.gaze_elevation = gaze_angles(
                *driver.pose[:3], face.eye_azimuth, face.eye_elevation
            )
        return face
