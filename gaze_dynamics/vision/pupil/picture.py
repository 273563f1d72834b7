"""Any camera's picture as the detectors want it: grey, small and upright."""

from math import pi

import cv2
import numpy as np

from gaze_dynamics.core.errors import InputError
from gaze_dynamics.core.records.image import Pixels
from gaze_dynamics.vision.pupil.sighting import Ellipse

SHORTEST_SIDE = 32
_MOST_PIXELS = 200_000  # a larger picture is halved until it fits
_BLANK = 2.0  # grey levels of spread, under which a picture is black or blinded


class Picture:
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
