"""The face stage: a frame in, the driver's head pose and eye cues out."""

import numpy as np

from gaze_dynamics.core.parameters import DriveSide
from gaze_dynamics.core.records import Face, Frame, Intrinsics, Tracking
from gaze_dynamics.core.records.image import Pixels
from gaze_dynamics.core.stage import Stage
from gaze_dynamics.core.stamps import JUMP
from gaze_dynamics.vision.eye_reader import EyeReader, compile_eye_reader
from gaze_dynamics.vision.face_parameters import FaceParameters, FaceWeights
from gaze_dynamics.vision.finder import FaceFinder, Sighting
from gaze_dynamics.vision.freeze import FreezeDetector
from gaze_dynamics.vision.mesh import LEFT_IRIS, RIGHT_IRIS, SELLION, mouth_opening
from gaze_dynamics.vision.pinhole import Pinhole, assumed_pinhole, calibrated_pinhole, is_usable
from gaze_dynamics.vision.seat import SeatRegion
from gaze_dynamics.vision.tracker import DriverTracker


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
        compile_eye_reader()
        self._parameters = parameters
        self._camera = camera
        self._drive_side = drive_side
        self._seat_region = seat_region
        self._intrinsics: Intrinsics | None = None
        self._tracker: DriverTracker | None = None
        self._eyes = EyeReader(parameters)
        self._freeze = FreezeDetector(parameters.frozen_after_s)
        self._stamp = 0

    def step(self, record: Frame | Intrinsics) -> list[Face]:
        if isinstance(record, Intrinsics):
            self._intrinsics = record if is_usable(record) else None
            return []
        pixels = record.pixels
        if self._tracker is None or record.stamp < self._stamp - JUMP:
            self._tracker, self._eyes = self._new_tracker(pixels), EyeReader(self._parameters)
            self._freeze = FreezeDetector(self._parameters.frozen_after_s)
        elif self._tracker.shape != pixels.shape[:2]:
            self._tracker = self._new_tracker(pixels)
        self._stamp = record.stamp
        face = self._describe(record, self._tracker.track(pixels, record.stamp), self._eyes)
        face.frozen = self._freeze.is_frozen(pixels, record.stamp)
        return [face]

    def still(self, frame: Frame) -> Face:
        """The face in a picture that has nothing to do with any other."""
        driver = self._new_tracker(frame.pixels).still(frame.pixels)
        return self._describe(frame, driver, EyeReader(self._parameters))

    def _new_tracker(self, pixels: Pixels) -> DriverTracker:
        return DriverTracker(
            self._finder, self._parameters, pixels.shape, self._drive_side, self._seat_region
        )

    def _describe(self, frame: Frame, driver: Sighting | None, eyes: EyeReader) -> Face:
        face = Face(stamp=frame.stamp, frame_id=frame.frame_id, camera=self._camera)
        if driver is None:
            return face
        face.tracking, face.box = Tracking.COARSE, np.array(driver.box, np.float32)
        face.head_azimuth, face.head_elevation, face.head_roll, face.quality, scale = driver.pose
        pinhole = self._pinhole(frame.pixels)
        if self._intrinsics:
            sight = pinhole.line_of_sight(driver.place.x, driver.place.y)
            face.sight_azimuth, face.sight_elevation = sight
        if driver.landmarks is not None:
            face.tracking, face.landmarks = Tracking.MESH, driver.landmarks
            face.left_iris = driver.landmarks[LEFT_IRIS, :2]
            face.right_iris = driver.landmarks[RIGHT_IRIS, :2]
            face.position = pinhole.position(driver.landmarks[SELLION], scale)
            face.mouth_opening = mouth_opening(driver.landmarks)
            eyes.read(frame.pixels, face)
        return face

    def _pinhole(self, pixels: Pixels) -> Pinhole:
        height, width = pixels.shape[:2]
        if self._intrinsics:
            return calibrated_pinhole(self._intrinsics, width, height)
        return assumed_pinhole(self._parameters.field_of_view_deg, width, height)
