"""The face stage: finds the driver in a frame, and measures the head pose and the eyes.

`FaceStage.step` takes each frame through these steps:

1. upright.py turns the picture upright, and checks which way is up.
2. tracker.py follows the driver's face, and identity.py rejects a lone passenger.
3. eyes/reader.py reads the lids and the gaze.
4. loops.py and core/freeze.py detect a looping or frozen camera.
5. identity.py detects a change of driver, and life.py looks for signs of life.
6. The results are mapped back into the picture as it arrived.
"""

import numpy as np

from gaze_dynamics.core.freeze import FreezeDetector
from gaze_dynamics.core.lens import (
    LensCalibration,
    Pinhole,
    assumed_pinhole,
    calibrated_pinhole,
    line_of_sight,
)
from gaze_dynamics.core.orientation import AS_IT_IS, Orientation
from gaze_dynamics.core.parameters import DriveSide
from gaze_dynamics.core.records import Action, Command, Face, Frame, Intrinsics, Tracking
from gaze_dynamics.core.records.image import Pixels, square_width
from gaze_dynamics.core.stage import Stage
from gaze_dynamics.core.stamps import JUMP
from gaze_dynamics.vision.face.carry import compile_carry
from gaze_dynamics.vision.face.eyes.network import EyeNetwork, EyeReading
from gaze_dynamics.vision.face.eyes.reader import EyeReader, compile_eye_reader
from gaze_dynamics.vision.face.finder import FaceFinder, Sighting
from gaze_dynamics.vision.face.identity import Identity, PassengerCheck
from gaze_dynamics.vision.face.life import Life, are_visible, eye_cues
from gaze_dynamics.vision.face.loops import LoopDetector, compile_loops
from gaze_dynamics.vision.face.mesh import LEFT_IRIS, RIGHT_IRIS, SELLION, mouth_opening
from gaze_dynamics.vision.face.parameters import FaceParameters, FaceWeights
from gaze_dynamics.vision.face.seat import SeatRegion
from gaze_dynamics.vision.face.tracker import DriverTracker
from gaze_dynamics.vision.face.turn import drop_saturated_gaze
from gaze_dynamics.vision.face.upright import Form, RollCheck, Upright
from gaze_dynamics.vision.face.windows import compile_windows


class FaceStage(Stage):
    """Gives one `Face` for each `Frame` of one camera, whether or not the driver is in it.

    Angles are those of the upright, unmirrored picture. Pixels, and `seat_region`, are those of
    the frame as it came.
    """

    def __init__(
        self,
        weights: FaceWeights,
        parameters: FaceParameters,
        camera: str = "cabin",
        drive_side: DriveSide = "left",
        seat_region: SeatRegion | None = None,
        orientation: Orientation = AS_IT_IS,
        mounted: bool = False,
        mount_azimuth_deg: float = 0.0,
    ) -> None:
        self._finder = FaceFinder(weights, parameters)
        self._network = EyeNetwork(weights.eyes)
        compile_eye_reader()
        compile_carry()
        compile_loops()
        compile_windows()
        self._parameters = parameters
        self._camera = camera
        self._drive_side = drive_side
        self._seat_region = seat_region
        self._given = orientation
        self._calibration = LensCalibration(mounted)
        self._roll = RollCheck(self._finder, orientation.turns)
        self._roll_in_stills = ""
        self._mount_azimuth_deg = mount_azimuth_deg
        self._identity = Identity(weights.common)
        self._stamp = 0
        self._start()

    def _start(self) -> None:
        self._tracking: tuple[Upright, DriverTracker] | None = None
        self._eyes = self._new_eyes()
        self._freeze = FreezeDetector(self._parameters.frozen_after_s)
        self._loops = LoopDetector()
        self._life = Life(self._loops)
        self._passenger = PassengerCheck(
            self._drive_side, self._mount_azimuth_deg, needed=self._seat_region is None
        )

    def step(self, record: Frame | Intrinsics | Command) -> list[Face]:
        if isinstance(record, Command):
            if record.action == Action.NEW_DRIVER:
                self._identity.start_driver()
                self._forget_driver()
            return []
        if isinstance(record, Intrinsics):
            self._calibration.take(record)
            return []
        lens = self._lens(record.pixels)
        if record.stamp < self._stamp - JUMP:
            self._start()
            self._roll.reopen()
        self._stamp = record.stamp
        upright, pixels, driver = self._track(record, lens)
        if self._roll.look(pixels, driver, record.stamp):
            self._eyes = self._new_eyes()
            upright, pixels, driver = self._track(record, lens)
        if self._roll.in_doubt or (
            driver and self._passenger.refuses(driver, pixels.shape[1], record.stamp)
        ):
            driver = None
        face, readings = self._describe(record, pixels, driver, self._eyes)
        cues = eye_cues(readings, face.head_azimuth)
        looping = self._loops.is_looping(pixels, face.box, cues, record.stamp)
        face.frozen = self._is_frozen(record) or looping
        if self._loops.cut:
            self._identity.doubt(record.stamp)
        if readings:
            self._watch(pixels, face, readings)
        face.since_life, face.occupant = self._life.since(record.stamp), self._identity.number
        self._place(face, upright, driver, lens)
        if driver:
            self._freeze.note_face(face.box)
        return [face]

    def _is_frozen(self, frame: Frame) -> bool:
        """A blank picture does not count as frozen: it is a covered lens, or darkness."""
        return self._freeze.is_frozen(frame.pixels, frame.stamp) and not self._freeze.is_blank()

    def _watch(self, pixels: Pixels, face: Face, eyes: list[EyeReading]) -> None:
        if self._identity.changes(pixels, face, eyes_seen=are_visible(eyes)):
            self._forget_driver()
        self._life.look(pixels, face, eyes)

    def _forget_driver(self) -> None:
        self._eyes, self._life = self._new_eyes(), Life(self._loops)

    def still(self, frame: Frame) -> Face:
        """Measure the face in a single picture, without tracking."""
        lens, roll = self._lens(frame.pixels), RollCheck(self._finder, self._given.turns)

        def search() -> tuple[Upright, Pixels, Sighting | None]:
            upright = Upright(self._form(frame.pixels, lens, roll.turns))
            pixels = upright.pixels(frame.pixels)
            return upright, pixels, self._new_tracker(upright).still(pixels)

        upright, pixels, driver = search()
        if roll.look(pixels, driver, frame.stamp):
            upright, pixels, driver = search()
        if roll.problem:
            self._roll_in_stills = f"{roll.problem} (as in {frame.frame_id or 'a still'})"
        face, _ = self._describe(frame, pixels, None if roll.in_doubt else driver, self._new_eyes())
        return self._place(face, upright, driver, lens)

    def problems(self) -> list[str]:
        problems = (
            self._calibration.problem,
            self._roll.problem,
            self._roll_in_stills,
            self._passenger.problem,
        )
        return [f"camera {self._camera}: {problem}" for problem in problems if problem]

    def _lens(self, sent: Pixels) -> Pinhole | None:
        camera = self._calibration.of(sent)
        return calibrated_pinhole(camera, sent.shape[1], sent.shape[0]) if camera else None

    def _form(self, sent: Pixels, lens: Pinhole | None, turns: int) -> Form:
        height, width = sent.shape[:2]
        squared = square_width(width, lens.pixel_aspect) if lens else width
        return Form(width, height, squared, Orientation(turns, self._given.mirrored))

    def _track(self, frame: Frame, lens: Pinhole | None) -> tuple[Upright, Pixels, Sighting | None]:
        form = self._form(frame.pixels, lens, self._roll.turns)
        if self._tracking is None or self._tracking[0].form != form:
            if self._tracking and self._tracking[0].form[:2] != form[:2]:
                self._roll.reopen()  # a phone that is turned sends another size
            upright = Upright(form)
            self._tracking = upright, self._new_tracker(upright)
        upright, tracker = self._tracking
        pixels = upright.pixels(frame.pixels)
        return upright, pixels, tracker.track(pixels, frame.stamp)

    def _new_tracker(self, upright: Upright) -> DriverTracker:
        region = self._seat_region and upright.region(self._seat_region)
        return DriverTracker(
            self._finder, self._parameters, upright.shape, self._drive_side, region
        )

    def _new_eyes(self) -> EyeReader:
        return EyeReader(self._network, self._parameters)

    def _describe(
        self, frame: Frame, pixels: Pixels, driver: Sighting | None, eyes: EyeReader
    ) -> tuple[Face, list[EyeReading]]:
        """Build the `Face`, with pixel coordinates in `pixels`, the upright picture."""
        face = Face(stamp=frame.stamp, frame_id=frame.frame_id, camera=self._camera)
        readings: list[EyeReading] = []
        if driver is None:
            return face, readings
        face.tracking, face.box = Tracking.COARSE, np.array(driver.box, np.float32)
        face.head_azimuth, face.head_elevation, face.head_roll, face.quality, _ = driver.pose
        if driver.landmarks is not None:
            face.tracking, face.landmarks = Tracking.MESH, driver.landmarks
            face.left_iris = driver.landmarks[LEFT_IRIS, :2]
            face.right_iris = driver.landmarks[RIGHT_IRIS, :2]
            face.mouth_opening = mouth_opening(driver.landmarks)
            readings = eyes.read(pixels, face)
            drop_saturated_gaze(face)
        return face, readings

    def _place(
        self, face: Face, upright: Upright, driver: Sighting | None, lens: Pinhole | None
    ) -> Face:
        """Map the face back into the original picture, and add its line of sight and position."""
        if driver is None or face.tracking == Tracking.UNKNOWN:
            return face
        upright.restore(face)
        if lens:
            ray = lens.ray(*upright.sent_points(np.array(driver.place[:2])).tolist())
            face.sight_azimuth, face.sight_elevation = line_of_sight(
                *upright.form.orientation.matrix @ ray
            )
        if face.tracking == Tracking.MESH:
            lens = lens or assumed_pinhole(self._parameters.field_of_view_deg, *upright.form[:2])
            face.position = lens.position(face.landmarks[SELLION], driver.pose.pixels_per_metre)
            if self._given.mirrored:  # the mirror image of an optical frame would be left-handed
                face.position[0] *= -1
        return face
