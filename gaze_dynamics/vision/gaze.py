"""Gaze from where the iris and the upper lid lie between the eye corners.

The eye is a ball that turns behind fixed corners, as in the horizontal gaze surrogate of Tawari
et al., which Martin et al. use. The lengths are an adult's anatomy, in millimetres; none is fitted.
"""

from math import asin, cos, sin

from gaze_dynamics.core.geometry import direction, direction_angles, rotation

_HALF_WIDTH = 13.3  # half the distance between the corners of MediaPipe's canonical eye
# Distances from the eye's centre of rotation:
_IRIS_RADIUS = 10.5  # to the iris as the cornea shows it
_LID_RADIUS = 13.0  # to the upper lid's margin, which rides on the cornea and turns with it
_CORNER_DEPTH = 8.0  # forward to the line between the corners
_LID_REST = asin(4.5 / _LID_RADIUS)  # looking ahead, the margin is 4.5 mm above that line


def horizontal_surrogate(iris_offset: float, head_azimuth: float) -> float:
    """The eyes' azimuth within the head.

    `iris_offset` is the iris's distance from the midpoint of the corners over half their distance,
    in the image, positive to the person's left. `head_azimuth` is from the line to the camera.
    """
    return _turn(iris_offset * _HALF_WIDTH * cos(head_azimuth), _IRIS_RADIUS, head_azimuth)


def vertical_surrogate(lid_height: float, head_elevation: float) -> float:
    """The eyes' elevation within the head, from the upper lid: it hides the iris's own motion.

    `lid_height` is the lid's height in the image above the line between the corners, over half
    the eye's true width. People's lids rest at different heights; calibrating Front removes that.
    """
    return _turn(lid_height * _HALF_WIDTH, _LID_RADIUS, head_elevation) - _LID_REST


def gaze_angles(
    head_azimuth: float,
    head_elevation: float,
    head_roll: float,
    eye_azimuth: float,
    eye_elevation: float,
) -> tuple[float, float]:
    """Azimuth and elevation of the gaze, in the frame that the head pose is given in."""
    head = rotation(head_azimuth, head_elevation, head_roll)
    return direction_angles(head @ direction(eye_azimuth, eye_elevation))


def _turn(seen: float, radius: float, head_angle: float) -> float:
    """The angle in the head of a point on the ball that is `seen` beside the corners' midpoint."""
    sine = (seen + _CORNER_DEPTH * sin(head_angle)) / radius
    return asin(min(max(sine, -1.0), 1.0)) - head_angle
