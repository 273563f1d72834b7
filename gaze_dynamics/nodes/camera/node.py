"""The camera node: `Image` and `CameraInfo` from a device, a file or a stream."""

import time
from collections.abc import Callable, Sequence
from math import inf

from rclpy.node import Node

from gaze_dynamics.core.records import Frame
from gaze_dynamics.io.messages.camera_info import read_camera_info
from gaze_dynamics.nodes.camera.capture import Capture
from gaze_dynamics.nodes.runtime.executor import waker
from gaze_dynamics.nodes.runtime.heartbeat import PERIOD_S, Health, Heartbeat, Rate
from gaze_dynamics.nodes.topics.publishers import ImagePublisher
from gaze_dynamics.pipeline.config import Config
from gaze_dynamics.pipeline.topics import image_topic


class CameraNode:
    """Publishes the images of the camera `name`.

    `readers` are callbacks in this process. They receive each frame directly, without DDS.
    """

    def __init__(
        self,
        node: Node,
        config: Config,
        name: str,
        readers: Sequence[Callable[[Frame], None]] = (),
    ) -> None:
        camera, clock = config.videos[name], node.get_clock()
        model = read_camera_info(camera.camera_info, camera.topic) if camera.camera_info else None
        self._calibrated = bool(model and model.intrinsics())
        self._name = name
        self._readers = readers
        self._publisher = ImagePublisher(node, image_topic(config, name), model)
        self._published = 0
        self._published_at = -inf
        self._rate = Rate()
        wake = waker(node, self._publish)
        self._capture = Capture(camera, lambda: clock.now().nanoseconds, wake)
        Heartbeat(node, self._health)
        waker(node, self._capture.start)()  # start only once the executor is spinning

    def stop(self) -> None:
        self._capture.stop()

    def _publish(self) -> None:
        frame = self._capture.take()
        if frame is not None:
            frame.frame_id = self._name
            self._published += 1
            self._published_at = time.monotonic()
            self._publisher.publish(frame)
            for reader in self._readers:
                reader(frame)

    def _health(self) -> Health:
        capture = self._capture
        working = time.monotonic() - self._published_at <= PERIOD_S
        problem = capture.problem or ("" if working else f"no frames from {capture.name}")
        values = {
            "source": capture.name,
            "published": self._published,
            "rate_hz": self._rate.of(self._published),
            "age_s": round(time.monotonic() - self._published_at, 3),
            "dropped": capture.dropped,
            "openings": capture.openings,
            "calibrated": self._calibrated,
        }
        return Health(working, [problem] if problem else [], values)
