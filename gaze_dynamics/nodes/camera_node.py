"""The camera node: `Image` and `CameraInfo` from a device, a file or a stream."""

import time
from collections.abc import Callable
from functools import partial
from math import inf

from rclpy.node import Node

from gaze_dynamics.core.records import Frame
from gaze_dynamics.io.camera_info import read_camera_info
from gaze_dynamics.nodes.capture import Capture
from gaze_dynamics.nodes.heartbeat import PERIOD_S, Health, Heartbeat, Rate
from gaze_dynamics.nodes.publishers import ImagePublisher
from gaze_dynamics.pipeline.config import Config
from gaze_dynamics.pipeline.graph import image_topic


class CameraNode:
    """Publishes the camera `name`. A node in the same process can get the frames by `deliver`."""

    def __init__(
        self,
        node: Node,
        config: Config,
        name: str,
        deliver: Callable[[Frame], None] | None = None,
    ) -> None:
        camera, clock = config.videos[name], node.get_clock()
        model = read_camera_info(camera.camera_info, camera.topic) if camera.camera_info else None
        self._calibrated = bool(model and model.intrinsics())
        self._name = name
        self._deliver = deliver
        self._publisher = ImagePublisher(node, image_topic(config, name), model)
        self._published = 0
        self._published_at = -inf
        self._rate = Rate()
        wake = partial(node.executor.call_soon, self._publish)
        self._capture = Capture(camera, lambda: clock.now().nanoseconds, wake)
        Heartbeat(node, self._health)
        node.executor.call_soon(self._capture.start)  # not before anything takes its frames

    def stop(self) -> None:
        self._capture.stop()

    def _publish(self) -> None:
        frame = self._capture.take()
        if frame is not None:
            frame.frame_id = self._name
            self._published += 1
            self._published_at = time.monotonic()
            self._publisher.publish(frame)
            if self._deliver:
                self._deliver(frame)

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
