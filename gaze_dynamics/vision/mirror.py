"""Turning what was found in a mirrored picture back into the true picture's terms."""

import numpy as np
from numpy.typing import NDArray

from gaze_dynamics.vision.face.finder import Sighting

_MIDLINE = (
    *(0, 1, 2, 4, 5, 6, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19),
    *(94, 151, 152, 164, 168, 175, 195, 197, 199, 200),
)
_FIRST_ON_LEFT = 248
# Each iris is its centre, then its rim toward the image's right, top, left and bottom.
_RIGHT_IRIS, _LEFT_IRIS_MIRRORED = (468, 469, 470, 471, 472), (473, 476, 475, 474, 477)


def _twins() -> NDArray[np.int64]:
    """The mesh numbers its midline and right half first, then the left half in the same order."""
    right = [*(i for i in range(_FIRST_ON_LEFT) if i not in _MIDLINE), *_RIGHT_IRIS]
    left = [*range(_FIRST_ON_LEFT, _RIGHT_IRIS[0]), *_LEFT_IRIS_MIRRORED]
    twins = np.arange(len(_MIDLINE) + len(right) + len(left))
    twins[right], twins[left] = left, right
    return twins


TWINS = _twins()  # for each landmark, the same point on the face's other side


def mirror_sighting(seen: Sighting, image_width: int) -> Sighting:
    """The same face in the flipped image. Each landmark keeps its meaning."""
    edge, landmarks = image_width - 1, seen.landmarks
    if landmarks is not None:
        landmarks = landmarks.take(TWINS, axis=0)
        landmarks[:, 0] = edge - landmarks[:, 0]
    left, top, width, height = seen.box
    return seen._replace(
        place=seen.place._replace(x=edge - seen.place.x),
        box=(edge - left - width, top, width, height),
        pose=seen.pose._replace(azimuth=-seen.pose.azimuth, roll=-seen.pose.roll),
        crop=seen.crop._replace(x=edge - seen.crop.x, angle=-seen.crop.angle),
        landmarks=landmarks,
    )
