"""Stage nodes that share a process."""

from collections.abc import Collection

from rclpy.node import Node
from rclpy.parameter_service import ParameterService

from gaze_dynamics.core.records import Frame
from gaze_dynamics.core.stage import Stage
from gaze_dynamics.nodes.runtime.parameters import declare
from gaze_dynamics.nodes.stage.inputs import Input
from gaze_dynamics.nodes.stage.node import StageNode
from gaze_dynamics.pipeline.config import Config
from gaze_dynamics.pipeline.declaration import NodeSpec
from gaze_dynamics.pipeline.router import Router, Sink
from gaze_dynamics.pipeline.topics import Topic


class NodeGroup:
    """Passes records on the `direct` topics from node to node in memory, bypassing DDS.

    Other processes can still subscribe to every output. `sink` receives every output too. Of the
    nodes that read one camera's topic, only the first subscribes, so each image is decoded once.
    """

    def __init__(self, config: Config, direct: Collection[Topic], sink: Sink) -> None:
        self.nodes: list[StageNode] = []
        self._config = config
        self._direct = set(direct)
        self._cameras: dict[tuple[Topic, float], Input] = {}  # by topic and time offset
        self.router = Router(sink)

    def add(self, node: Node, spec: NodeSpec, stage: Stage, ticking: bool = True) -> StageNode:
        """Connect `stage` to its topics on `node`. `ticking` means the same as in `StageNode`."""
        if spec.declaration.tunable:  # the other nodes do without, as services slow every wait
            declare(node, getattr(self._config, spec.kind), tunable=True)
            ParameterService(node)
        shared = {
            topic: first
            for topic in spec.inputs
            if (first := self._cameras.get((topic, topic.time_offset_s)))
        }
        added = StageNode(
            node,
            spec,
            stage,
            self._config,
            direct=self._direct | shared.keys(),
            then=self.router.publish,
            ticking=ticking,
        )
        self.nodes.append(added)
        for topic, item in added.inputs.items():
            if topic in self._direct:
                self.router.subscribe(topic, item.deliver)
            elif topic in shared:
                shared[topic].share_with(item)
            elif topic.record is Frame:
                self._cameras[topic, topic.time_offset_s] = item
        return added

    def finish(self) -> None:
        for node in self.nodes:
            node.finish()
