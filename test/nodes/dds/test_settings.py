import os
from itertools import count, islice
from pathlib import Path

import cv2
import pytest
from sensor_msgs.msg import Image

from gaze_dynamics import msg
from gaze_dynamics.core.records import Tracking
from gaze_dynamics.core.stamps import SECOND
from gaze_dynamics.io.messages.convert import stamp_of
from gaze_dynamics.nodes.dds.settings import environment, image_profile
from support.ros import BEST_EFFORT, image


@pytest.fixture
def colour_720p(portrait):
    return cv2.copyMakeBorder(portrait, 144, 144, 376, 376, cv2.BORDER_REPLICATE)


def test_our_profile_is_the_default():
    assert "segment_size" in Path(image_profile()["FASTRTPS_DEFAULT_PROFILES_FILE"]).read_text()


@pytest.mark.parametrize(
    "variable",
    [
        "FASTRTPS_DEFAULT_PROFILES_FILE",
        "FASTDDS_DEFAULT_PROFILES_FILE",
        "FASTDDS_BUILTIN_TRANSPORTS",
    ],
)
def test_the_users_variable_wins(monkeypatch, variable):
    monkeypatch.setenv(variable, "theirs")
    assert image_profile() == {}


def test_the_users_default_file_wins(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "DEFAULT_FASTRTPS_PROFILES.xml").touch()
    assert image_profile() == {}


def test_the_environment_is_put_back():
    before = dict(os.environ)
    with environment({"ROS_DOMAIN_ID": "0", "A_NEW_ONE": "1"}):
        assert os.environ["A_NEW_ONE"] == "1"
    assert os.environ == before


def test_our_cameras_720p_colour_reaches_a_best_effort_subscriber(ros, colour_720p, tmp_path):
    """With Fast DDS's stock segment, few of them arrive."""
    cv2.imwrite(str(tmp_path / "still.bmp"), colour_720p)
    sequence = []
    ros.node.create_subscription(
        Image,
        "cabin/image_raw",
        lambda message, info: sequence.append(info["publication_sequence_number"]),
        BEST_EFFORT,
    )
    ros.start("camera", parameters={"source": str(tmp_path / "still.bmp"), "loop": True})
    # The best stretch counts, so that a loaded machine cannot fail it.
    ros.wait(lambda: len(sequence) >= 40 and sequence[-1] - sequence[-40] == 39)


def test_720p_colour_from_a_publisher_without_our_profile_all_arrives(ros, colour_720p):
    faces = ros.listen(msg.Face, "cabin/face")
    ros.start("face")
    publisher = ros.publisher(Image, "cabin/image_raw")
    # Faces come from a second participant, which may be discovered a few frames later.
    clock = count(SECOND, SECOND // 30)
    ros.wait(lambda: faces, lambda: publisher.publish(image(colour_720p, next(clock))), every_s=0.5)
    stamps = list(islice(clock, 20))
    for stamp in stamps:
        publisher.publish(image(colour_720p, stamp))
        ros.wait(lambda stamp=stamp: stamp_of(faces[-1]) == stamp)
    assert [face.tracking for face in faces[-len(stamps) :]] == [Tracking.MESH] * len(stamps)
