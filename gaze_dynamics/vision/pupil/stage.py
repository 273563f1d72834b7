"""From an eye camera's frames to pupils and gaze samples."""

from collections.abc import Callable, Mapping, Sequence
from math import cos, nan, pi, radians, sin

import cv2
import numpy as np

from gaze_dynamics.core.errors import InputError
from gaze_dynamics.core.freeze import FreezeDetector
from gaze_dynamics.core.records import EyeState, Frame, GazeSample, GazeSource, Pupil
from gaze_dynamics.core.records.image import Pixels
from gaze_dynamics.core.stage import Stage
from gaze_dynamics.core.stamps import Order, StampOrder
from gaze_dynamics.vision.pupil.detector import NetworkDetector
from gaze_dynamics.vision.pupil.paper import PaperDetector
from gaze_dynamics.vision.pupil.parameters import PupilModel, PupilParameters
from gaze_dynamics.vision.pupil.sighting import Ellipse, Sighting

SHORTEST_SIDE = 32
_MOST_PIXELS = 200_000  # a larger picture is halved until it fits
_BLANK = 2.0  # grey levels of spread, under which a picture is black or blinded

_OPENING = {EyeState.UNKNOWN: nan, EyeState.OPEN: 1.0, EyeState.CLOSED: 0.0}


class Picture:
    """Any camera's picture as the detectors want it: grey, small and upright."""

    def __init__(self, pixels: Pixels, turn_deg: float) -> None:
        if pixels.dtype != np.uint8 or pixels.ndim < 2 or pixels.shape[2:] not in ((), (3,)):
            raise InputError(f"a picture of {pixels.dtype} {pixels.shape} is not grey or BGR bytes")
        if min(pixels.shape[:2]) < SHORTEST_SIDE:
            height, width = pixels.shape[:2]
            raise InputError(
                f"a {width}x{height} picture is too small to show a pupil; "
                f"each side needs {SHORTEST_SIDE} pixels"
            )
        grey = cv2.cvtColor(pixels, cv2.COLOR_BGR2GRAY) if pixels.ndim == 3 else pixels
        self._shrunk = 1
        while grey.size > _MOST_PIXELS and min(grey.shape) >= 2 * SHORTEST_SIDE:
            height, width = (side // 2 for side in grey.shape)
            even = grey[: 2 * height, : 2 * width]
            grey = cv2.resize(even, (width, height), interpolation=cv2.INTER_AREA)
            self._shrunk *= 2
        self._quarters = round(turn_deg / 90) % 4
        # A copy, since numba would compile anew for a strided or read-only array.
        self.grey: Pixels = np.array(np.rot90(grey, -self._quarters), np.uint8, order="C")

    def is_blank(self) -> bool:
        return bool(cv2.meanStdDev(self.grey)[1].item() < _BLANK)

    def in_original(self, ellipse: Ellipse) -> Ellipse:
        x, y, major, minor, angle = ellipse
        height, width = self.grey.shape
        for _ in range(self._quarters):
            x, y, angle, height, width = y, width - 1 - x, angle + pi / 2, width, height
        return Ellipse(x, y, major, minor, angle % pi).enlarged(self._shrunk)


class PupilStage(Stage):
    """Gives a `Pupil` and a `GazeSample` for each `Frame` of an eye camera."""

    def __init__(self, parameters: PupilParameters, model: PupilModel) -> None:
        self._parameters = parameters
        self._detector = (
            PaperDetector()
            if parameters.method == "paper"
            else NetworkDetector(model, parameters.min_confidence)
        )
        self._order = StampOrder()
        self._shape: tuple[int, ...] = ()
        self._freeze = FreezeDetector(parameters.frozen_after_s)
        self._frozen = False

    def step(self, record: Frame) -> Sequence[Pupil | GazeSample]:
        picture = Picture(record.pixels, self._parameters.turn_deg)
        order = self._order.check(record.stamp)
        if order is Order.LATE:
            return ()
        if order is Order.JUMP or record.pixels.shape != self._shape:
            self._shape = record.pixels.shape
            self._freeze = FreezeDetector(self._parameters.frozen_after_s)
            self._detector.forget()
        # A frozen picture would read as one endless fixation, or as sleep.
        self._frozen = self._freeze.is_frozen(picture.grey, record.stamp)
        if self._frozen:
            pupil = Pupil(stamp=record.stamp, frame_id=record.frame_id)
        else:
            pupil = _pupil(record, picture, self._detector.follow)
        return pupil, self._sample(pupil)

    def still(self, frame: Frame) -> Pupil:
        """The pupil in an unrelated picture. It neither uses nor changes the track."""
        return _pupil(frame, Picture(frame.pixels, self._parameters.turn_deg), self._detector.find)

    def status(self) -> Mapping[str, object]:
        return {"method": self._parameters.method, "frozen": self._frozen}

    def _sample(self, pupil: Pupil) -> GazeSample:
        """In pixels. A camera that faces the driver has their left on its right."""
        turn = radians(self._parameters.turn_deg)
        right = pupil.x * cos(turn) - pupil.y * sin(turn)
        down = pupil.x * sin(turn) + pupil.y * cos(turn)
        return GazeSample(
            stamp=pupil.stamp,
            frame_id=pupil.frame_id,
            source=GazeSource.EYE_CAMERA,
            offsets=np.zeros(1, np.float32),
            azimuth=np.array([-right if self._parameters.mirrored else right], np.float32),
            elevation=np.array([-down], np.float32),
            eye_opening=np.array([_OPENING[pupil.eye]], np.float32),
            confidence=np.array([pupil.confidence], np.float32),
        )


def _pupil(frame: Frame, picture: Picture, detect: Callable[[Pixels], Sighting]) -> Pupil:
    seen = Sighting() if picture.is_blank() else detect(picture.grey)
    pupil = Pupil(stamp=frame.stamp, frame_id=frame.frame_id, eye=seen.eye)
    if seen.pupil:
        ellipse = picture.in_original(seen.pupil)
        pupil.found, pupil.confidence = True, seen.confidence
        pupil.x, pupil.y, pupil.major_axis, pupil.minor_axis, pupil.angle = ellipse
    return pupil
