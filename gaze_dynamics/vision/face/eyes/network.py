"""Running the eye network on both eyes of a face."""

from math import exp, radians
from typing import NamedTuple

import numpy as np

from gaze_dynamics.core.records import EyeState
from gaze_dynamics.core.records.image import Pixels
from gaze_dynamics.vision.convnet import ConvNet
from gaze_dynamics.vision.eyes.views import EyeView, network_input
from gaze_dynamics.vision.face.eyes import design
from gaze_dynamics.vision.face.parameters import EyeModel

_LOG_LIMIT = 30.0  # keeps `exp` finite, and above zero, whatever a picture makes the network say
_FACING_SCALE = radians(40)


class EyeReading(NamedTuple):
    """One eye in one frame. Angles are from the line to the camera."""

    open: float  # a probability, as is `closed`; the rest is that of being hidden
    closed: float
    gap: float  # between the lids, over the eye's width
    azimuth: float
    elevation: float
    gaze_error: float  # the expected error of each angle
    facing: float  # the head's azimuth, positive when it turns this eye toward the camera

    @property
    def visible(self) -> float:
        return self.open + self.closed

    @property
    def weight(self) -> float:
        """Against the other eye. The far eye of a turned head counts little, as it misleads."""
        return self.visible**3 * exp(self.facing / _FACING_SCALE)


class EyeNetwork:
    def __init__(self, model: EyeModel) -> None:
        self._network = ConvNet(design.EYE, model.arrays, batch=2)

    def read(
        self, pixels: Pixels, views: tuple[EyeView, EyeView], head: tuple[float, float]
    ) -> list[EyeReading]:
        """The person's right eye and the left. `head` is its azimuth and elevation."""
        pictures = network_input(np.array([view.cut(pixels) for view in views]))
        rows = self._network(pictures).reshape(2, -1).clip(-_LOG_LIMIT, _LOG_LIMIT).tolist()
        return [_reading(row, view, head) for row, view in zip(rows, views, strict=True)]


def _reading(row: list[float], view: EyeView, head: tuple[float, float]) -> EyeReading:
    odds = [exp(logit) for logit in row[design.STATE]]
    turn, tilt = view.to_view(*head)
    offset, share = row[design.GAZE_OFFSET], row[design.HEAD_SHARE]
    return EyeReading(
        odds[EyeState.OPEN] / sum(odds),
        odds[EyeState.CLOSED] / sum(odds),
        max(row[design.GAP], 0.0),
        *view.from_view(offset[0] + share[0] * turn, offset[1] + share[1] * tilt),
        exp(row[design.GAZE_ERROR]),
        turn,
    )
