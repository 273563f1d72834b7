"""Two open networks that label photographs. Neither is shipped. Needs OpenVINO."""

from math import atan2, degrees, dist, hypot
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
import openvino

from gaze_dynamics.core.records.base import Floats
from gaze_dynamics.core.records.image import Pixels
from gaze_dynamics.vision.face.eyes.network import EyeView, turned

_CORNERS = ((33, 133), (362, 263))


def _compile(path: Path) -> openvino.CompiledModel:
    settings = {"INFERENCE_NUM_THREADS": 1, "INFERENCE_PRECISION_HINT": "f32"}
    return openvino.Core().compile_model(path, "CPU", settings | {"ENABLE_CPU_PINNING": False})


class Lids(NamedTuple):
    """Probabilities. The first two are for the less and the more likely eye."""

    least_shut: float
    most_shut: float
    visible: float
    sunglasses: float


class LidTeacher:
    """The driver model of openpilot 0.8.9 (comma.ai, MIT)."""

    def __init__(self, folder: Path) -> None:
        self._network = _compile(folder / "dmonitoring_model.onnx")

    def __call__(self, image: Pixels, box: Floats) -> Lids:
        left, top, width, height = box
        scale = 160 / max(width, height)
        x, y = scale * (left + width / 2), scale * (top + height / 2)
        window = cv2.warpAffine(
            image, np.array(((scale, 0, 160 - x), (0, scale, 320 - y)), float), (320, 640)
        )
        yuv = cv2.cvtColor(window, cv2.COLOR_BGR2YUV_I420)
        luma = [yuv[row:640:2, column::2] for column in (0, 1) for row in (0, 1)]
        planes = np.stack([*luma, *yuv[640:].reshape(2, 320, 160)])
        out = self._network((planes[None].astype(np.float32) - 128) / 128)[0].ravel()
        return Lids(*sorted(out[31:33]), max(out[21], out[30]), out[33])


class GazeTeacher:
    """Intel's gaze-estimation-adas-0002 (Apache-2.0), averaged with its mirror image."""

    def __init__(self, folder: Path) -> None:
        self._network = _compile(folder / "gaze-estimation-adas-0002.xml")

    def __call__(
        self, image: Pixels, landmarks: Floats, views: tuple[EyeView, EyeView], head: Floats
    ) -> tuple[float, float, float]:
        """Azimuth and elevation from the line to the camera, and how far the two answers differ."""
        crops = []
        for view, (a, b) in zip(views, _CORNERS, strict=True):
            square = view._replace(step=1.8 * dist(landmarks[a, :2], landmarks[b, :2]) / 60, side=1)
            flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
            crop = cv2.warpAffine(
                image, square.to_image(60, 60), (60, 60), None, flags, cv2.BORDER_REPLICATE
            )
            crops.append(crop.transpose(2, 0, 1)[None].astype(np.float32))
        azimuth, elevation = views[0].to_view(*head)
        plain = self._ask(*crops, azimuth, elevation)
        mirrored = self._ask(crops[1][..., ::-1], crops[0][..., ::-1], -azimuth, elevation)
        mirrored[0] *= -1
        return *turned(*(plain + mirrored) / 2, -views[0].angle), dist(plain, mirrored)

    def _ask(self, first: Floats, second: Floats, azimuth: float, elevation: float) -> Floats:
        inputs = {
            "left_eye_image": np.ascontiguousarray(first),
            "right_eye_image": np.ascontiguousarray(second),
            "head_pose_angles": np.array([(degrees(azimuth), -degrees(elevation), 0)], np.float32),
        }
        right, up, depth = self._network(inputs)[0].ravel()
        return np.array((atan2(right, abs(depth)), atan2(up, hypot(right, depth))))
