"""Images as drivers really send them, into a live node."""

import cv2
import numpy as np
import pytest
from diagnostic_msgs.msg import DiagnosticStatus
from rclpy.qos import DurabilityPolicy, QoSProfile
from sensor_msgs.msg import CameraInfo, CompressedImage, Image
from std_msgs.msg import String

from gaze_dynamics.core.stage import Stage
from gaze_dynamics.core.stamps import SECOND
from gaze_dynamics.nodes.stage.node import StageNode
from gaze_dynamics.nodes.topics.types import MESSAGES
from gaze_dynamics.pipeline.config import Config
from gaze_dynamics.pipeline.graph import build_graph
from gaze_dynamics.pipeline.sensors import Camera
from support.ros import BEST_EFFORT, image

TOPIC = "cabin/image_raw"
GREY = np.full((4, 6), 90, np.uint8)


class Keeper(Stage):
    def __init__(self):
        self.records = []

    def step(self, record):
        self.records.append(record)
        return ()


def face_node(ros, **camera):
    config, keeper = Config(cameras={"cabin": Camera(**camera)}), Keeper()
    StageNode(ros.session.create_node("face"), build_graph(config)[0], keeper, config)
    return keeper.records


@pytest.fixture
def frames(ros):
    return face_node(ros)


def raw(encoding, data, width, height, step, second, big_endian=False):
    return Image(
        header=MESSAGES.header(second * SECOND, ""),
        encoding=encoding,
        width=width,
        height=height,
        step=step,
        is_bigendian=int(big_endian),
        data=bytes(data),
    )


def pixels_of(ros, frames, publisher, message):
    count = len(frames)
    publisher.publish(message)
    ros.wait(lambda: len(frames) > count)
    return frames[-1].pixels


def test_padded_rows_decode_and_short_data_is_dropped_by_name(ros, frames):
    publisher = ros.publisher(Image, TOPIC)
    rows = np.arange(3 * 16, dtype=np.uint8).reshape(3, 16)
    publisher.publish(raw("rgb8", rows.tobytes()[:-1], 5, 3, 16, 1))
    report = ros.report("face", lambda status: "bytes of image data" in status.message)
    assert f"/{ros.namespace}/{TOPIC}: 47 bytes" in report.message
    assert not frames
    decoded = pixels_of(ros, frames, publisher, raw("rgb8", rows.tobytes(), 5, 3, 16, 2))
    np.testing.assert_array_equal(decoded, rows[:, :15].reshape(3, 5, 3)[..., ::-1])


def test_every_encoding_of_one_colour_gives_that_colour(ros, frames):
    publisher = ros.publisher(Image, TOPIC)
    y, u, v, (blue, green, red) = 123, 91, 175, (50, 100, 200)
    encodings = {
        "yuv422": [u, y, v, y] * 8,
        "uyvy": [u, y, v, y] * 8,
        "yuv422_yuy2": [y, u, y, v] * 8,
        "yuyv": [y, u, y, v] * 8,
        "bayer_rggb8": ([red, green] * 2 + [green, blue] * 2) * 2,
    }
    for second, (name, data) in enumerate(encodings.items(), 1):
        pixels = pixels_of(ros, frames, publisher, raw(name, data, 4, 4, len(data) // 4, second))
        assert np.abs(pixels - np.array((blue, green, red))).max() <= 2, name


def test_an_unknown_encoding_gives_one_error(ros, frames, capfd):
    publisher = ros.publisher(Image, TOPIC)
    message = raw("made_up", GREY.tobytes(), 6, 4, 6, 1)
    ros.report(
        "face", lambda status: "made_up" in status.message, lambda: publisher.publish(message)
    )
    assert ros.count("face", f"{TOPIC} rejected") > 1
    assert capfd.readouterr().err.count("[ERROR]") == 1


@pytest.mark.parametrize("order", ["<u2", ">u2"])
def test_ten_bit_infrared_is_not_black(ros, frames, order):
    values = np.repeat([[0, 512, 1023]], 4, axis=1).repeat(4, axis=0).astype(order)
    message = raw("mono16", values.tobytes(), 12, 4, 24, 1, order == ">u2")
    pixels = pixels_of(ros, frames, ros.publisher(Image, TOPIC), message)
    assert pixels[0, ::4].tolist() == [0, 128, 255]


def test_the_node_follows_its_publishers_type_and_reliability(ros, frames):
    compressed = CompressedImage(format="png", data=cv2.imencode(".png", GREY)[1].tobytes())
    offers = [(image(GREY, 0), BEST_EFFORT), (image(GREY, 0), 5), (compressed, BEST_EFFORT)]
    for second, (message, qos) in enumerate(offers, 1):
        # One participant cannot hold two types of a topic, so the driver gets its own.
        with ros.other_participant() as driver:
            publisher = driver.create_publisher(type(message), TOPIC, qos)

            def suits(publisher=publisher):
                readers = ros.node.get_subscriptions_info_by_topic(publisher.topic_name)
                asked = [reader.qos_profile.reliability for reader in readers]
                return asked == [publisher.qos_profile.reliability]

            ros.wait(suits)
            message.header = MESSAGES.header(second * SECOND, "")
            ros.wait(
                lambda second=second: len(frames) == second,
                lambda publisher=publisher, message=message: publisher.publish(message),
            )
        np.testing.assert_array_equal(frames[-1].pixels, GREY)


def test_silence_is_an_error_that_names_the_topic(ros, frames):
    ros.node.create_publisher(Image, "wrong/image_raw", 1).publish(image(GREY, 1))
    report = ros.report("face")
    assert report.level == DiagnosticStatus.ERROR
    assert report.message == f"no usable messages on /{ros.namespace}/{TOPIC}"
    ros.node.create_publisher(String, TOPIC, 1)
    assert f"{TOPIC} carries std_msgs/msg/String" in ros.report("face").message


def test_the_newest_image_wins_and_the_rest_are_counted(ros, frames):
    publisher = ros.publisher(Image, TOPIC)
    pixels_of(ros, frames, publisher, image(GREY, 1))
    for stamp in range(2, 7):
        publisher.publish(image(GREY, stamp))
    assert ros.count("face", f"{TOPIC} dropped") == 4
    assert [frame.stamp for frame in frames] == [1, 6]


def test_early_and_repeated_stamps_are_dropped_and_counted(ros, frames):
    publisher = ros.publisher(Image, TOPIC)
    for milliseconds in (1000, 1033, 1066, 1026, 1100, 1100, 1133):
        publisher.publish(image(GREY, milliseconds * 1_000_000))
        ros.settle()
    assert [frame.stamp // 1_000_000 for frame in frames] == [1000, 1033, 1066, 1100, 1133]
    assert ros.count("face", f"{TOPIC} late") == 2
    assert ros.count("face", f"{TOPIC} jumps") == 0


def test_zero_stamps_become_the_time_of_arrival_with_one_warning(ros, frames, capfd):
    publisher = ros.publisher(Image, TOPIC)
    began = ros.node.get_clock().now().nanoseconds
    for _ in range(3):
        pixels_of(ros, frames, publisher, image(GREY, 0))
    assert began < frames[0].stamp < frames[1].stamp < frames[2].stamp
    assert capfd.readouterr().err.count("stamps are zero") == 1


def test_the_cameras_time_offset_is_added(ros):
    frames = face_node(ros, time_offset_s=-2.5)
    pixels_of(ros, frames, ros.publisher(Image, TOPIC), image(GREY, 10 * SECOND))
    assert frames[0].stamp == 7.5 * SECOND


def test_a_calibration_that_was_sent_once_before_the_node_started_arrives(ros):
    latched = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)
    info = CameraInfo(width=64, height=48, k=[70.0, 0.0, 32.0, 0.0, 71.0, 24.0, 0.0, 0.0, 1.0])
    ros.node.create_publisher(CameraInfo, "cabin/camera_info", latched).publish(info)
    records = face_node(ros)
    ros.wait(lambda: records)
    assert (records[0].fx, records[0].fy) == (70, 71)


def test_a_configured_calibration_wins_over_the_drivers(ros, tmp_path):
    file = tmp_path / "camera.yaml"
    file.write_text(
        "{image_width: 64, image_height: 48, camera_matrix: [90, 0, 32, 0, 91, 24, 0, 0, 1]}"
    )
    driver = ros.node.create_publisher(CameraInfo, "cabin/camera_info", 1)
    (intrinsics,) = face_node(ros, camera_info=file)
    assert (intrinsics.fx, intrinsics.fy) == (90, 91)
    assert not driver.get_subscription_count()


@pytest.mark.parametrize(("topic", "focal"), [("cabin/image_raw", 70), ("cabin/image_rect", 55)])
def test_a_rectified_image_gets_the_projections_focal_length(ros, topic, focal):
    records = face_node(ros, topic=topic)
    k = [70.0, 0.0, 32.0, 0.0, 70.0, 24.0, 0.0, 0.0, 1.0]
    p = [55.0, 0.0, 32.0, 0.0, 0.0, 55.0, 24.0, 0.0, 0.0, 0.0, 1.0, 0.0]
    driver = ros.publisher(CameraInfo, "cabin/camera_info")
    driver.publish(CameraInfo(width=64, height=48, k=k, p=p))
    ros.wait(lambda: records)
    assert records[0].fx == focal
