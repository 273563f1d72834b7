"""The driver as RViz markers: the head, where it and the eyes point, and a caption."""

from builtin_interfaces.msg import Duration
from geometry_msgs.msg import Point, Vector3
from std_msgs.msg import ColorRGBA
from visualization_msgs.msg import Marker, MarkerArray

from gaze_dynamics.core.records import Face
from gaze_dynamics.core.records.base import Floats
from gaze_dynamics.core.stamps import SECOND
from gaze_dynamics.nodes.topics.types import MESSAGES
from gaze_dynamics.vision.face.frames import head_frames, optical_frame

_LIFETIME = Duration(nanosec=SECOND // 2)  # markers disappear soon after the node dies
_HEAD_M = 0.18
_ARROWS = {"face": (0, 0.3, "#ffffff"), "gaze": (2, 1.0, "#ffe14d")}  # axis, metres, colour


def driver_markers(face: Face, caption: str, colour: str) -> MarkerArray:
    """Build the markers for a face from the face stage. `colour` is `#rrggbb`.

    If the face has no 3D position, only the caption is drawn, at the camera.
    """
    frames = head_frames(face)
    text = _marker(face, "caption", Marker.TEXT_VIEW_FACING, colour, 0.06)
    text.text = caption
    markers = [Marker(action=Marker.DELETEALL, id=-1), text]
    if "face" in frames:
        forward, _, up = frames["face"].T
        head = _marker(face, "head", Marker.SPHERE, colour, _HEAD_M)
        head.pose.position = _point(face.position - forward * _HEAD_M / 2)
        text.pose.position = _point(face.position + up * _HEAD_M)
        markers.append(head)
    for name, axes in frames.items():
        axis, length, arrow_colour = _ARROWS[name]
        arrow = _marker(face, name, Marker.ARROW, arrow_colour, 0.03)
        arrow.scale.x = 0.01
        arrow.points = [_point(face.position), _point(face.position + length * axes[:, axis])]
        markers.append(arrow)
    return MarkerArray(markers=markers)


def _marker(face: Face, name: str, kind: int, colour: str, size: float) -> Marker:
    red, green, blue = (level / 255 for level in bytes.fromhex(colour[1:]))
    return Marker(
        header=MESSAGES.header(face.stamp, optical_frame(face)),
        ns=name,
        type=kind,
        scale=Vector3(x=size, y=size, z=size),
        color=ColorRGBA(r=red, g=green, b=blue, a=1.0),
        lifetime=_LIFETIME,
    )


def _point(point: Floats) -> Point:
    x, y, z = point.tolist()
    return Point(x=x, y=y, z=z)
