"""From an eye camera's frames to pupils and gaze samples."""

from collections.abc import Sequence
from math import cos, nan, radians, sin

import cv2
import numpy as np

from gaze_dynamics.core.records import Frame, Record
from gaze_dynamics.core.records.eyes import Pupil
from gaze_dynamics.core.records.face import EyeState
from gaze_dynamics.core.records.gaze import GazeSample, GazeSource
from gaze_dynamics.core.stage import Stage
from gaze_dynamics.vision.pupil.paper import PaperDetector
from gaze_dynamics.vision.pupil.parameters import PupilModel, PupilParameters

_OPENING = {EyeState.UNKNOWN: nan, EyeState.OPEN: 1.0, EyeState.CLOSED: 0.0}


class PupilStage(Stage):
    def __init__(self, parameters: PupilParameters, model: PupilModel) -> None:
        self._parameters = parameters
        self._detector = PaperDetector(parameters.min_confidence)

    def step(self, record: Frame) -> Sequence[Record]:
        pupil = self.still(record)
        turn = radians(self._parameters.turn_deg)
        right = pupil.x * cos(turn) - pupil.y * sin(turn)
        down = pupil.x * sin(turn) + pupil.y * cos(turn)
        return pupil, GazeSample(
            stamp=pupil.stamp,
            frame_id=pupil.frame_id,
            source=GazeSource.EYE_CAMERA,
            offsets=np.zeros(1, np.float32),
            azimuth=np.array([-right if self._parameters.mirrored else right], np.float32),
            elevation=np.array([-down], np.float32),
            eye_opening=np.array([_OPENING[pupil.eye]], np.float32),
            confidence=np.array([pupil.confidence], np.float32),
        )

    def still(self, frame: Frame) -> Pupil:
        pixels = frame.pixels
        grey = cv2.cvtColor(pixels, cv2.COLOR_BGR2GRAY) if pixels.ndim == 3 else pixels
        seen = self._detector.find(np.asarray(grey, np.uint8), None)
        pupil = Pupil(stamp=frame.stamp, frame_id=frame.frame_id, eye=seen.eye)
        if seen.pupil:
            pupil.found, pupil.confidence = True, seen.confidence
            pupil.x, pupil.y, pupil.major_axis, pupil.minor_axis, pupil.angle = seen.pupil
        return pupil
