"""Gaze from where the iris and the upper lid lie between the eye corners."""

from math import asin, cos, radians, sin

from gaze_dynamics.core.geometry import direction, direction_angles, rotation

# An adult's eye, in millimetres.
_HALF_WIDTH = 13.3  # half the distance between the corners of MediaPipe's canonical eye
_IRIS_RADIUS = 10.5  # from the centre of rotation to the iris, as the cornea shows it
_CORNER_DEPTH = 8.0  # from that centre forward to the line between the corners
_LID_LEAD = 4.2  # from that line forward to the upper lid, in the canonical eye
_LID_REST = 4.5  # from that line up to the upper lid, looking ahead
_REACH = radians(45)  # how far an eye turns; that far down, its lid has sunk to the line


def horizontal_surrogate(iris_offset: float, head_azimuth: float) -> float:
    """Return the eyes' azimuth within the head, in radians, by the model of Tawari et al.

    The eye is modelled as a ball that turns behind fixed corners. `iris_offset` is the iris's
    distance in the image from the midpoint of the corners, divided by half their distance, and is
    positive to the person's left. `head_azimuth` is measured from the line to the camera.
    """
    seen = iris_offset * _HALF_WIDTH * cos(head_azimuth) + _CORNER_DEPTH * sin(head_azimuth)
    sine = seen / _IRIS_RADIUS
    on_ball = asin(min(max(sine, -1.0), 1.0)) - head_azimuth
    # Toward the ball's rim a pixel of noise is worth tens of degrees; its tangent is steadier.
    on_tangent = (sine - sin(head_azimuth)) / cos(head_azimuth)
    return min(max(min(on_ball, on_tangent, key=abs), -_REACH), _REACH)


def vertical_surrogate(lid_height: float, head_elevation: float) -> float:
    """Return the eyes' elevation within the head, in radians.

    It is estimated from the upper lid, because the lid hides the iris's vertical motion.
    `lid_height` is the lid's height in the image above the line between the corners, divided by
    half the eye's true width. People's lids rest at different heights; calibrating Front removes
    that offset.
    """
    height = lid_height * _HALF_WIDTH - _LID_LEAD * sin(head_elevation)
    return min(max(_REACH * (height / _LID_REST - 1), -_REACH), _REACH)


def combined_gaze(
    head_azimuth: float,
    head_elevation: float,
    head_roll: float,
    eye_azimuth: float,
    eye_elevation: float,
) -> tuple[float, float]:
    """Azimuth and elevation of the gaze, in the frame that the head pose is given in."""
    head = rotation(head_azimuth, head_elevation, head_roll)
    return direction_angles(head @ direction(eye_azimuth, eye_elevation))
