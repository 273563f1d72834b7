"""The graph on live sensors, in one process."""

from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from math import inf

from gaze_dynamics.nodes.camera.node import CameraNode
from gaze_dynamics.nodes.runtime.session import Session
from gaze_dynamics.nodes.stage.group import NodeGroup
from gaze_dynamics.nodes.warm_up import warm_up
from gaze_dynamics.pipeline.config import Config
from gaze_dynamics.pipeline.declaration import Builder, NodeSpec
from gaze_dynamics.pipeline.router import Sink
from gaze_dynamics.pipeline.topics import image_topic, intrinsics_topic


def start_live(
    session: Session, builders: Mapping[NodeSpec, Builder], config: Config, sink: Sink
) -> NodeGroup:
    """Start the stages' nodes, then the cameras that have a source; a signal cuts that short.

    The last stage comes first, so that readiness says unknown while the others compile.
    """
    own = {name: image_topic(config, name) for name, v in config.videos.items() if v.source}
    outputs = [topic for spec in builders for topic in spec.outputs]
    direct = [*outputs, *own.values(), *map(intrinsics_topic, own.values())]
    group = NodeGroup(config, direct, sink)
    *others, last = builders
    with ThreadPoolExecutor(1) as compiler:
        for spec in (last, *others):
            stage = compiler.submit(builders[spec])
            stage.add_done_callback(lambda _: session.executor.call_soon(lambda: None))
            session.spin_until(stage.done, inf)
            if session.stopping:
                return group
            node = group.add(session.create_node(spec.name), spec, stage.result())
            session.on_close(node.save)
    warm_up(session)
    for name, topic in own.items():
        readers = [node.inputs[topic].receive for node in group.nodes if topic in node.inputs]
        camera = session.create_node(f"{name}_camera")
        session.on_close(CameraNode(camera, config, name, readers).stop)
    group.nodes.append(group.nodes.pop(0))  # back in the graph's order, in which they finish
    return group
