import numpy as np
import pytest
from rclpy.serialization import serialize_message

from gaze_dynamics.core.records import Face
from gaze_dynamics.nodes.overlay.markers import driver_markers
from support.drivers import looking


def test_the_gaze_arrow_goes_from_the_face_to_where_it_looks():
    face = looking(1, 90, frame_id="lens", position=np.array((0, 0, 0.5), np.float32))
    array = driver_markers(face, "ready", "#00ff00")
    markers = {marker.ns: marker for marker in array.markers}
    start, end = markers["gaze"].points
    assert (start.z, end.x, end.z) == pytest.approx((0.5, 1, 0.5))
    assert (markers["caption"].text, markers["head"].color.g) == ("ready", 1)
    assert markers["head"].header.frame_id == "lens"
    assert serialize_message(array)


def test_without_a_face_only_the_caption_is_left():
    clear, caption = driver_markers(Face(stamp=1, camera="cabin"), "unknown", "#ffffff").markers
    assert clear.action == clear.DELETEALL
    assert (caption.text, caption.header.frame_id) == ("unknown", "cabin")
