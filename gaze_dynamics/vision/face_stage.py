"""The face stage: a frame in, the driver's head pose and eye cues out."""

from math import atan, atan2, hypot, isfinite

import numpy as np

from gaze_dynamics.core.parameters import DriveSide
from gaze_dynamics.core.records import Face, Frame, Intrinsics, Tracking
from gaze_dynamics.core.records.image import Pixels
from gaze_dynamics.core.stage import Stage
from gaze_dynamics.core.stamps import JUMP
from gaze_dynamics.vision.eye_reader import EyeReader, compile_eye_reader
from gaze_dynamics.vision.face_parameters import FaceParameters, FaceWeights
from gaze_dynamics.vision.finder import FaceFinder, Sighting
from gaze_dynamics.vision.mesh import LEFT_IRIS, RIGHT_IRIS
from gaze_dynamics.vision.seat import Place, SeatRegion
from gaze_dynamics.vision.tracker import DriverTracker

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
        compile_eye_reader()
        self._parameters = parameters
        self._camera = camera
        self._drive_side = drive_side
        self._seat_region = seat_region
        self._intrinsics: Intrinsics | None = None
        self._tracker: DriverTracker | None = None
        self._eyes = EyeReader(parameters)
        self._stamp = 0

    def step(self, record: Frame | Intrinsics) -> list[Face]:
        if isinstance(record, Intrinsics):
            self._intrinsics = record if _is_usable(record) else None
            return []
        pixels = record.pixels
        if self._tracker is None or record.stamp < self._stamp - JUMP:
            self._tracker, self._eyes = self._new_tracker(pixels), EyeReader(self._parameters)
        elif self._tracker.shape != pixels.shape[:2]:
            self._tracker = self._new_tracker(pixels)
        self._stamp = record.stamp
        return [self._describe(record, self._tracker.track(pixels, record.stamp), self._eyes)]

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
        face.head_azimuth, face.head_elevation, face.head_roll, face.quality = driver.pose
        if self._intrinsics:
            sight = _line_of_sight(driver.place, frame.pixels, self._intrinsics)
            face.sight_azimuth, face.sight_elevation = sight
        if driver.landmarks is not None:
            face.tracking, face.landmarks = Tracking.MESH, driver.landmarks
            face.left_iris = driver.landmarks[LEFT_IRIS, :2]
            face.right_iris = driver.landmarks[RIGHT_IRIS, :2]
            eyes.read(frame.pixels, face)
        return face


def _is_usable(camera: Intrinsics) -> bool:
    finite = isfinite(camera.fx + camera.fy + camera.cx + camera.cy)
    return finite and min(camera.fx, camera.fy, camera.width, camera.height) > 0


def _line_of_sight(place: Place, pixels: Pixels, camera: Intrinsics) -> tuple[float, float]:
    """From the face to the camera: a face on the image's right has the camera to its right."""
    height, width = pixels.shape[:2]  # binning or resizing may have changed the calibrated size
    across = (place.x * camera.width / width - camera.cx) / camera.fx
    down = (place.y * camera.height / height - camera.cy) / camera.fy
    return -atan(across), atan2(down, hypot(1, across))
