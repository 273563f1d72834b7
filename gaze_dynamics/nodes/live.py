"""The graph on live sensors, in one process."""

from collections.abc import Callable, Mapping

from gaze_dynamics.core.records import Frame
from gaze_dynamics.core.stage import Stage
from gaze_dynamics.nodes.camera_node import CameraNode
from gaze_dynamics.nodes.session import Session
from gaze_dynamics.nodes.stage_node import StageNode
from gaze_dynamics.pipeline.config import Config
from gaze_dynamics.pipeline.graph import NodeSpec, image_topic, intrinsics_topic
from gaze_dynamics.pipeline.offline import Sink


class LiveGraph:
    """A camera with a source hands its frames straight to its stage's node; the rest are topics."""

    def __init__(
        self, session: Session, stages: Mapping[NodeSpec, Stage], config: Config, sink: Sink
    ) -> None:
        self._session = session
        self._nodes = []
        own = {name: image_topic(config, name) for name, v in config.videos.items() if v.source}
        direct = [*own.values(), *map(intrinsics_topic, own.values())]
        readers: dict[str, Callable[[Frame], None]] = {}
        for spec, stage in stages.items():
            node = StageNode(
                session.create_node(spec.name), spec, stage, config, direct=direct, sink=sink
            )
            session.on_close(node.save)
            self._nodes.append(node)
            if spec.camera in own:
                readers[spec.camera] = node.inputs[own[spec.camera]].receive
        for name in own:
            camera = session.create_node(f"{name}_camera")
            session.on_close(CameraNode(camera, config, name, readers.get(name)).stop)

    def run(self, duration_s: float) -> None:
        self._session.spin(duration_s)
        for node in self._nodes:
            node.finish()
