"""The overlay node, whose two libraries only a standard ROS install has."""

import cv2
import numpy as np
import pytest
from sensor_msgs.msg import CompressedImage, Image
from visualization_msgs.msg import MarkerArray

from gaze_dynamics import msg
from gaze_dynamics.core.records import DriverState, Face
from gaze_dynamics.core.stamps import SECOND, TICK
from gaze_dynamics.io.media.images import decode_image
from gaze_dynamics.io.messages.convert import stamp_of
from gaze_dynamics.nodes.topics.types import MESSAGES
from gaze_dynamics.pipeline.config import Config
from gaze_dynamics.pipeline.sensors import Camera
from support.ros import BEST_EFFORT, image

pytest.importorskip("message_filters", reason="message_filters is not among the ROS wheels")
pytest.importorskip("cv_bridge", reason="cv_bridge is not among the ROS wheels")

GREY = np.pad(np.full((32, 48), 200, np.uint8), 8)


def raw(stamp):
    return image(GREY, stamp)


def compressed(stamp):
    data = cv2.imencode(".png", GREY)[1].tobytes()
    return CompressedImage(header=MESSAGES.header(stamp, ""), format="png", data=data)


def ten_bit(stamp):
    message = raw(stamp)
    message.encoding, message.step, message.data = "mono16", 128, (GREY.astype("<u2") * 4).tobytes()
    return message


class Viewer:
    def __init__(self, ros, make=raw, offset_s=0):
        from gaze_dynamics.nodes.overlay.node import OverlayNode

        config = Config(cameras={"cabin": Camera(time_offset_s=offset_s)})
        OverlayNode(ros.session.create_node("overlay"), config, "cabin")
        self.pictures = ros.listen(Image, "driver/overlay")
        self._ros, self._make, self._offset = ros, make, offset_s * SECOND
        self._images = ros.publisher(type(make(0)), "cabin/image_raw", BEST_EFFORT)
        self._faces = ros.publisher(msg.Face, "cabin/face")

    def show(self, stamp, with_face=True, make=None):
        self._images.publish((make or self._make)(stamp))
        if with_face:
            self._faces.publish(MESSAGES.message(Face(stamp=stamp + self._offset, camera="cabin")))
        self._ros.settle()


@pytest.mark.parametrize("make", [raw, compressed, ten_bit])
def test_an_image_is_paired_with_its_face_and_shows_the_alert(ros, make):
    viewer = Viewer(ros, make, offset_s=5)
    markers = ros.listen(MarkerArray, "driver/markers")
    state = MESSAGES.message(DriverState(stamp=15 * SECOND, alert=2))
    ros.publisher(msg.DriverState, "driver/state").publish(state)
    viewer.show(10 * SECOND - TICK, with_face=False)
    viewer.show(10 * SECOND)
    ros.wait(lambda: viewer.pictures and markers)
    assert list(map(stamp_of, viewer.pictures)) == [15 * SECOND]
    picture = decode_image(viewer.pictures[0]).astype(int)
    assert picture[240, 320].min() >= 198 and picture[240, 40].max() <= 2
    assert picture[2, 320, 2] - picture[2, 320, 0] > 100  # a red frame
    assert "ALERT 2" in markers[0].markers[1].text


def test_pictures_go_on_after_a_bag_loops_and_after_a_bad_image(ros):
    def garbled(stamp):
        message = raw(stamp)
        message.encoding = "made_up"
        return message

    viewer = Viewer(ros)
    for step in range(20):
        viewer.show(110 * SECOND + step * TICK, with_face=False)
    viewer.show(100 * SECOND, make=garbled)
    viewer.show(100 * SECOND + TICK, make=garbled)
    viewer.show(100 * SECOND + 2 * TICK)
    ros.wait(lambda: viewer.pictures)
    assert list(map(stamp_of, viewer.pictures)) == [100 * SECOND + 2 * TICK]
