"""The graph on live cameras, in one process."""

from collections.abc import Mapping

from gaze_dynamics.core.stage import Stage
from gaze_dynamics.nodes.camera_node import CameraNode
from gaze_dynamics.nodes.session import Session
from gaze_dynamics.nodes.stage_node import StageNode
from gaze_dynamics.pipeline.config import Config
from gaze_dynamics.pipeline.graph import NodeSpec
from gaze_dynamics.pipeline.offline import Sink


class LiveGraph:
    """A camera with a source hands its frames straight to its face node; the rest are topics."""

    def __init__(
        self, session: Session, stages: Mapping[NodeSpec, Stage], config: Config, sink: Sink
    ) -> None:
        self._session = session
        self._nodes = []
        for spec, stage in stages.items():
            own_camera = spec.camera and config.cameras[spec.camera].source
            direct = spec.inputs if own_camera else ()
            node = StageNode(
                session.create_node(spec.name), spec, stage, config, direct=direct, sink=sink
            )
            session.on_close(node.save)
            self._nodes.append(node)
            if own_camera:
                images, _ = node.inputs.values()
                camera = session.create_node(f"{spec.camera}_camera")
                session.on_close(CameraNode(camera, config, spec.camera, images.receive).stop)

    def run(self, duration_s: float) -> None:
        self._session.spin(duration_s)
        for node in self._nodes:
            node.finish()
