import cv2
import numpy as np
import pytest

from gaze_dynamics.core.errors import InputError
from gaze_dynamics.core.records import Frame, Intrinsics
from gaze_dynamics.jobs.recording.open import open_recording
from gaze_dynamics.pipeline.config import Config
from support.recordings import (
    ROS1,
    ROS2,
    camera_info,
    compressed,
    image,
    shade,
    write_bag,
    write_video,
    write_zone_log,
)

TOPIC = "/dms/image_raw"


class Played:
    def __init__(self, *paths, **settings):
        self.warnings = []
        with open_recording(paths, Config(**settings), self.warnings.append) as recording:
            self.records = list(recording)
        self.inputs = [source.describe() for source in recording.sources]
        self.cameras = {facts.get("camera"): facts["name"] for facts in self.inputs}
        self.frames = [record for _, record in self.records if isinstance(record, Frame)]
        self.times = [round(frame.stamp / 1e9, 3) for frame in self.frames]


def stamped(times, topic=TOPIC):
    return [(topic, 500 + n / 25, image(shade(n % 256), t=t)) for n, t in enumerate(times)]


@pytest.fixture
def video(tmp_path):
    return lambda name: write_video(tmp_path / name, [shade(0)] * 5)


@pytest.mark.parametrize("storage", ["mcap", "sqlite3", "ros1"])
def test_a_bag_gives_header_stamps_and_intrinsics_and_is_not_changed(tmp_path, storage):
    store = ROS1 if storage == "ros1" else ROS2
    messages = [("/dms/camera_info", 499, camera_info(50, store=store))]
    messages += [(TOPIC, 500 + n, image(shade(n), t=100 + n, store=store)) for n in range(3)]
    bag = write_bag(tmp_path / ("drive.bag" if storage == "ros1" else "drive"), messages, storage)

    def files():
        return {file: file.read_bytes() for file in tmp_path.rglob("*") if file.is_file()}

    before = files()
    played = Played(bag)
    assert played.times == [100, 101, 102] and not played.warnings
    assert [frame.pixels[0, 0, 0] for frame in played.frames] == [0, 1, 2]
    _, lens = played.records[0]
    assert isinstance(lens, Intrinsics) and lens.fx == 50
    assert files() == before


def test_a_compressed_topic_is_read_unless_the_raw_one_is_there(tmp_path):
    jpeg = [(f"{TOPIC}/compressed", 1, compressed(cv2.imencode(".jpg", shade(90))[1], t=1))]
    assert Played(write_bag(tmp_path / "a", jpeg)).frames[0].pixels.mean() == 90
    assert Played(write_bag(tmp_path / "b", jpeg + stamped([7]))).times == [7]


def test_malformed_messages_are_dropped_counted_and_named(tmp_path):
    short = image(shade(0), t=2, data=np.zeros(10, np.uint8))
    bad = [
        (TOPIC, 501, short),
        (TOPIC, 502, b"\0\1\0\0junk"),
        (TOPIC, 503, image(shade(0), "zebra")),
    ]
    played = Played(
        write_bag(tmp_path / "a", [*stamped([1]), *bad, (TOPIC, 504, image(shade(0), t=3))])
    )
    assert played.times == [1, 3] and played.inputs[0]["dropped_malformed"] == 3
    assert len(played.warnings) == 3 and all(TOPIC in warning for warning in played.warnings)


def test_a_topic_of_an_unknown_encoding_is_one_error(tmp_path):
    bag = write_bag(tmp_path / "a", [(TOPIC, n, image(shade(0), "zebra")) for n in (1, 2)])
    with pytest.raises(InputError, match=f"{TOPIC}: unknown image encoding 'zebra'$"):
        Played(bag)


def test_early_and_repeated_stamps_are_dropped_and_reset_nothing(tmp_path):
    played = Played(write_bag(tmp_path / "a", stamped([1, 1.04, 1.08, 1.04, 1.12, 1.12, 1.16])))
    assert played.times == [1, 1.04, 1.08, 1.12, 1.16]
    assert (played.inputs[0]["dropped_late"], played.inputs[0]["jumps_back"]) == (2, 0)


def test_zero_stamps_take_the_bag_time_with_one_warning(tmp_path):
    played = Played(write_bag(tmp_path / "a", stamped([0] * 125)))
    assert played.times == [round(500 + n / 25, 3) for n in range(125)]
    assert len(played.warnings) == 1


def test_two_looping_cameras_stay_in_step(tmp_path):
    laps = [100, 105, 110] * 2
    bag = write_bag(tmp_path / "a", stamped(laps, "/car/a/image_raw") + stamped(laps, "/b"))
    played = Played(bag, cameras={"a": {}, "b": {"topic": "b"}})
    assert played.times == [100, 100, 105, 105, 110, 110] * 2
    assert len(played.warnings) == 2


def test_reading_fewer_messages_than_the_bag_holds_is_never_silent(tmp_path):
    bag = write_bag(tmp_path / "a", stamped([1, 2, 3]))
    metadata = bag / "metadata.yaml"
    metadata.write_text(metadata.read_text().replace("message_count: 3", "message_count: 5"))
    assert "only 3 of 5 messages" in Played(bag).warnings[0]


def test_the_choices_are_listed_when_the_topic_is_unclear(tmp_path):
    bag = write_bag(tmp_path / "a", stamped([1], "/road/image") + stamped([2], TOPIC))
    with pytest.raises(InputError, match=f"one of {TOPIC}, /road/image"):
        Played(bag)
    assert Played(bag, cameras={"cabin": {"topic": TOPIC}}).times == [2]


def test_a_configured_topic_is_never_swapped_for_another(tmp_path):
    bag = write_bag(tmp_path / "a", stamped([1], "/road/image"))
    with pytest.raises(InputError, match=f"no images on {TOPIC}; .* /road/image"):
        Played(bag, cameras={"cabin": {"topic": TOPIC}})


def test_every_public_bag_plays_or_is_refused_in_one_line(shared_data):
    played = []
    for bag in sorted((shared_data / "rosbags").glob("ros?/*")):
        try:
            played += Played(bag).frames
        except InputError as error:
            assert str(error).startswith(str(bag)) and "\n" not in str(error)
    assert played
    raw = shared_data / "rosbags/ros1/images_raw.bag"
    (depth,) = Played(raw, cameras={"a": {"topic": "/spot/depth/frontleft/image"}}).frames
    assert depth.pixels.shape == (240, 424) and depth.pixels.max() == 255


def test_videos_are_cameras_in_order_or_by_name(video):
    first, second = video("one.mp4"), video("drive_dash.mp4")
    assert Played(first).cameras == {"cabin": str(first)}
    assert Played(first, second).cameras == {"cabin1": str(first), "cabin2": str(second)}
    by_name = Played(first, second, cameras={"dash": {}, "mirror": {}})
    assert by_name.cameras == {"dash": str(second), "mirror": str(first)}
    by_source = Played(first, cameras={"dash": {}, "mirror": {"source": "one.mp4"}})
    assert by_source.cameras == {"mirror": str(first)}
    assert by_source.warnings == ["no input for camera dash"]
    with pytest.raises(InputError, match="no camera is left"):
        Played(first, second, cameras={"cabin": {}})


def test_each_camera_has_its_offset_and_calibration(tmp_path, video):
    lens = tmp_path / "b.yaml"
    lens.write_text("{image_width: 64, image_height: 48, camera_matrix: [9,0,1,0,9,1,0,0,1]}")
    cameras = {"a": {}, "b": {"time_offset_s": 0.1, "camera_info": lens}}
    played = Played(video("a.mp4"), video("b.mp4"), cameras=cameras)
    assert played.times == [0, 0.04, 0.08, 0.1, 0.12, 0.14, 0.16, 0.18, 0.22, 0.26]
    assert [t.name for t, r in played.records if isinstance(r, Intrinsics)] == ["b/camera_info"]


def test_inputs_must_overlap_in_time(tmp_path, video):
    inputs = video("a.mp4"), write_bag(tmp_path / "bag", stamped([100, 100.04]))
    with pytest.raises(InputError, match=r"starts at 100\.0 s, after .*a\.mp4 ends at 0\.2 s"):
        Played(*inputs)
    assert len(Played(*inputs, cameras={"a": {"time_offset_s": 100}, "b": {}}).frames) == 7


def test_unusable_inputs_are_named(tmp_path, video):
    (tmp_path / "empty").mkdir()
    (tmp_path / "empty.mp4").touch()
    cv2.imwrite(str(tmp_path / "a.png"), shade(0))
    write_zone_log(tmp_path / "a.csv", [("front", 1)])
    (tmp_path / "empty.mcap").touch()
    video("a.mp4")
    for names, cause in (
        ("missing.mp4", "No such file"),
        ("empty", "no pictures"),
        ("empty.mp4", "is empty"),
        ("empty.mcap", "is empty"),
        ("a.png a.mp4", "no clock"),
        ("a.csv a.mp4", "replaces cabin video"),
    ):
        with pytest.raises(InputError, match=f"{names.split()[0]}: .*{cause}"):
            Played(*(tmp_path / name for name in names.split()))
