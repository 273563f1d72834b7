"""ROS 2 and ROS 1 bags, read as streams without ROS and never changed."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any, NamedTuple

from rosbags import rosbag1, rosbag2
from rosbags.typesys import Stores, get_typestore

from gaze_dynamics.core.errors import InputError
from gaze_dynamics.core.stamps import seconds

IMAGE = "sensor_msgs/msg/Image"
COMPRESSED_IMAGE = "sensor_msgs/msg/CompressedImage"
CAMERA_INFO = "sensor_msgs/msg/CameraInfo"


class BagTopic(NamedTuple):
    type: str
    messages: int


class BagMessage(NamedTuple):
    topic: str
    arrival: int  # when the recorder received it
    data: bytes


class BagReader(AbstractContextManager["BagReader"]):
    """`topics` are those that hold messages, named with a leading slash.

    Messages are read by the standard definitions, so an odd type on another topic does no harm.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        if path.is_dir() and not (path / "metadata.yaml").exists():
            raise InputError(f"{path}: the bag has no metadata.yaml; `ros2 bag reindex` makes one")
        is_ros1 = path.suffix == ".bag" and not path.is_dir()
        store = get_typestore(Stores.ROS1_NOETIC if is_ros1 else Stores.ROS2_JAZZY)
        self._deserialize = store.deserialize_ros1 if is_ros1 else store.deserialize_cdr
        try:
            self._reader = rosbag1.Reader(path) if is_ros1 else rosbag2.Reader(path)
            self._reader.open()
        except Exception as error:  # damage surfaces as any storage or compression library's error
            raise InputError(f"{path}: cannot be read as a bag: {_first_line(error)}") from error
        self.duration_s = max(seconds(self._reader.duration), 0.0)
        self.topics = {
            absolute(name): BagTopic(topic.msgtype or "", topic.msgcount)
            for name, topic in sorted(self._reader.topics.items())
            if topic.msgcount
        }

    def topics_of(self, *types: str) -> list[str]:
        return [name for name, topic in self.topics.items() if topic.type in types]

    def messages(
        self, topics: Collection[str], warn: Callable[[str], object]
    ) -> Iterator[BagMessage]:
        """The messages in order of arrival. `warn` hears if fewer come than the bag holds."""
        connections = [c for c in self._reader.connections if absolute(c.topic) in topics]
        counts: Counter[str] = Counter()
        try:
            for connection, arrival, data in self._reader.messages(connections):
                topic = absolute(connection.topic)
                counts[topic] += 1
                yield BagMessage(topic, arrival, data)
        except Exception as error:
            warn(f"{self.path}: damaged: {_first_line(error)}")
        for topic in topics:
            if counts[topic] < (held := self.topics[topic].messages):
                warn(f"{self.path}: {topic}: only {counts[topic]} of {held} messages could be read")

    def deserialize(self, message: BagMessage) -> Any:
        try:
            return self._deserialize(message.data, self.topics[message.topic].type)
        except Exception as error:  # the type depends on where the bytes run out
            raise InputError(f"malformed message: {_first_line(error)}") from None

    def close(self) -> None:
        self._reader.close()

    def __exit__(self, *_: object) -> None:
        self.close()


def absolute(topic: str) -> str:
    return "/" + topic.removeprefix("/")


def _first_line(error: Exception) -> str:
    return (str(error).strip() or type(error).__name__).splitlines()[0][:200]
