"""A drawn hand, which the real hand network takes for one."""

import cv2
import numpy as np

# Each finger's root and tip, in hand lengths from the wrist, across and down.
_FINGERS = (
    ((-0.1, -0.14), (-0.42, -0.5)),
    ((-0.14, -0.5), (-0.22, -0.92)),
    ((-0.03, -0.52), (-0.04, -1.0)),
    ((0.07, -0.5), (0.13, -0.94)),
    ((0.16, -0.45), (0.29, -0.78)),
)
_PALM = (-0.13, 0), (-0.19, -0.5), (0, -0.55), (0.2, -0.47), (0.15, 0), (0.16, 0.4), (-0.15, 0.4)
_SKIN, _SHADE = (125, 150, 205), (70, 85, 130)


def with_hand(pixels, x, y, length):
    """A copy with an open hand, fingers up, whose wrist is at this pixel."""
    drawn = pixels.copy()

    def at(points):
        return np.round(np.multiply(points, length) + np.array((x, y))).astype(np.int32)

    for colour, width in ((_SHADE, 0.115), (_SKIN, 0.085)):
        for finger in _FINGERS:
            cv2.polylines(drawn, [at(finger)], False, colour, round(width * length), cv2.LINE_AA)
    cv2.fillPoly(drawn, [at(_PALM)], _SKIN, cv2.LINE_AA)
    return drawn
