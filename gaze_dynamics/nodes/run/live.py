"""Starts the graph on live sensors in one process, and tells live inputs from files."""

from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from math import inf
from pathlib import Path

from gaze_dynamics.core.errors import InputError
from gaze_dynamics.core.roles import Role
from gaze_dynamics.core.text import public_name
from gaze_dynamics.io.media.video import VideoReader, is_live
from gaze_dynamics.jobs.recording.cameras import with_cameras
from gaze_dynamics.jobs.recording.open import with_role
from gaze_dynamics.nodes.camera.node import CameraNode
from gaze_dynamics.nodes.runtime.session import Session, warm_up
from gaze_dynamics.nodes.stage.group import NodeGroup
from gaze_dynamics.pipeline.config import Config
from gaze_dynamics.pipeline.declaration import Builder, NodeSpec
from gaze_dynamics.pipeline.router import Sink
from gaze_dynamics.pipeline.topics import image_topic, intrinsics_topic


def start_live(
    session: Session, builders: Mapping[NodeSpec, Builder], config: Config, sink: Sink
) -> NodeGroup:
    """Start the stage nodes, then the cameras that have a source. A stop signal ends this early.

    The last stage starts first, so that readiness is published as unknown while the others compile.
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
    # Restore the graph's order, in which the nodes must finish.
    group.nodes.append(group.nodes.pop(0))
    return group


def sort_inputs(config: Config, inputs: list[str], role: Role) -> tuple[Config, list[Path]]:
    """Sort the inputs of `run` or `calibrate` into live sources and files.

    Returns the settings, with any live inputs as their cameras' sources, and the files to play.
    Live inputs and files cannot be mixed.
    """
    if not inputs:
        cameras = config.videos.values()
        files = [Path(c.source) for c in cameras if c.source and not (c.loop or is_live(c.source))]
        live = config.can or config.lidar or config.autoware or config.eye_tracker
        return config, [] if live or len(files) < len(cameras) else files
    files = [Path(source) for source in inputs if not is_live(source)]
    if len(files) == len(inputs):
        return config, files
    if files:
        raise InputError(f"{files[0]}: a file cannot be played beside a device or a stream")
    config = with_role(config, role)
    names: list[str] = [role]
    if role == "cabin":
        config = with_cameras(config, len(inputs))
        names = list(config.cameras)
    if extra := inputs[len(names) :]:
        known = ", ".join(names)
        raise InputError(f"{public_name(extra[0])}: no camera is left; the settings have {known}")
    for device in (source for source in inputs if "://" not in source):
        # Fail now on a mistyped device; only one in the settings is waited for.
        VideoReader(device).close()
    for name, source in zip(names, inputs, strict=False):
        config = config.with_video(name, config.videos[name].model_copy(update={"source": source}))
    return config, []
