"""Where the lids and irises lie between the eye corners."""

from math import hypot
from typing import NamedTuple

from gaze_dynamics.core.compiled import compiled
from gaze_dynamics.core.records.base import Floats

# Per eye, the person's right first: the corners from the image's left, the middle of the upper
# lid, and the iris.
CORNERS = ((33, 133), (362, 263))
_UPPER_LIDS = ((160, 159, 158), (387, 386, 385))
_IRISES = (468, 473)
# Looking ahead, each iris lies this many eye widths outward of its corners' midpoint.
_IRIS_REST = (-0.04, 0.04)


class EyeShape(NamedTuple):
    """Both eyes together, the nearer counting for more."""

    iris_offset: float  # toward the person's left, over half the width in the image
    lid_height: float  # of the upper lid above the corners, over half the true width


def eye_shape(landmarks: Floats, weights: tuple[float, float] = (1.0, 1.0)) -> EyeShape:
    """`weights` say how much to trust the right eye and the left."""
    return EyeShape(*_measure(landmarks, weights))


@compiled
def _measure(p: Floats, weights: tuple[float, float]) -> tuple[float, float]:
    offset = height = seen_widths = true_widths = 0.0
    for eye in range(2):
        a, b = p[CORNERS[eye][0]], p[CORNERS[eye][1]]
        dx, dy = b[0] - a[0], b[1] - a[1]
        x, y, seen = (a[0] + b[0]) / 2, (a[1] + b[1]) / 2, hypot(dx, dy)
        iris, weight = p[_IRISES[eye]], weights[eye]
        offset += weight * ((iris[0] - x) * dx + (iris[1] - y) * dy - _IRIS_REST[eye] * seen**2)
        for k in range(3):
            upper = p[_UPPER_LIDS[eye][k]]
            height += weight * ((upper[0] - x) * dy - (upper[1] - y) * dx) / 3
        seen_widths += weight * seen * seen
        true_widths += weight * seen * hypot(seen, b[2] - a[2])
    return 2 * offset / seen_widths, 2 * height / true_widths
