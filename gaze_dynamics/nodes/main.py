"""The entry point of one node under `ros2 run` or a launch file, configured by ROS parameters."""

from collections.abc import Callable
from functools import partial

from rclpy.node import Node

from gaze_dynamics.core.errors import InputError
from gaze_dynamics.core.parameters import Parameters, parameter
from gaze_dynamics.core.records.base import Trait
from gaze_dynamics.core.text import public_name
from gaze_dynamics.nodes import require_overlay
from gaze_dynamics.nodes.acting.minimum_risk import MinimumRiskNode
from gaze_dynamics.nodes.acting.sound import SoundNode
from gaze_dynamics.nodes.camera.node import CameraNode
from gaze_dynamics.nodes.dds.privacy import require_private_topics
from gaze_dynamics.nodes.dds.settings import picture_profile
from gaze_dynamics.nodes.runtime.parameters import (
    block_overrides,
    check_undeclared,
    declare,
    overridden,
    sensor_parameters,
)
from gaze_dynamics.nodes.runtime.session import Session, run_process, warm_up
from gaze_dynamics.nodes.stage.node import StageNode
from gaze_dynamics.pipeline.config import Config, load_config
from gaze_dynamics.pipeline.graph import build_graph, build_stage, for_live_use
from gaze_dynamics.pipeline.sensors import Camera
from gaze_dynamics.pipeline.stages import STAGES

Closer = Callable[[], None]
# These only read what the stages publish, and so take no settings.
_ACTING: dict[str, type[SoundNode | MinimumRiskNode]] = {
    "sound": SoundNode,
    "minimum_risk": MinimumRiskNode,
}


class NodeParameters(Parameters):
    """The ROS parameters that every node takes."""

    config: str | None = parameter(None, "Settings file; the other ROS parameters override it")
    camera: str | None = parameter(
        None, "Which of the settings' cameras, by default the first; without settings, its name"
    )


def main(kind: str) -> int:
    # Only nodes that send images need the profile, which enlarges the sender's shared memory.
    variables = {} if kind in STAGES or kind in _ACTING else picture_profile()
    return run_process(kind, variables, partial(_run, kind))


def _run(kind: str, session: Session) -> None:
    session.on_close(start_node(session.create_node(kind, parameter_services=True), kind))
    warm_up(session)
    session.spin()


def start_node(node: Node, kind: str) -> Closer:
    """Turn a plain rclpy node into one of ours. `kind` is the name of its executable.

    Any executor can spin the node. Call the returned function before destroying it: that stops the
    camera, or saves the state that the stage keeps on disk.
    """
    if kind in _ACTING:
        check_undeclared(node)
        return _ACTING[kind](node).stop
    config, camera = _configure(node, kind)
    check_undeclared(node)
    if kind == "camera":
        require_private_topics()
        return CameraNode(node, config, camera).stop
    if kind == "overlay":
        require_private_topics()
        require_overlay()
        from gaze_dynamics.nodes.overlay.node import OverlayNode

        OverlayNode(node, config, camera)
        return lambda: None
    stage = STAGES[kind]
    specs = (spec for spec in build_graph(config) if spec.declaration is stage)
    spec = next((spec for spec in specs if spec.camera == camera or not stage.per_camera), None)
    if spec is None:
        raise InputError(f"no input: set {' or '.join(stage.sensors)} in the settings")
    if any(Trait.PRIVATE in topic.record.traits for topic in spec.outputs):
        require_private_topics()
    return StageNode(node, spec, build_stage(spec, config), config).save


def _configure(node: Node, kind: str) -> tuple[Config, str]:
    """Return the settings, overridden by the node's ROS parameters, and its camera's name."""
    takes = sensor_parameters(kind)
    own = overridden(node, NodeParameters())
    config = overridden(node, for_live_use(load_config(own.config)), ["drive_side"])
    name = takes.camera or own.camera or next(iter(config.cameras))
    if name in takes.outside_cameras and (takes.camera or name not in config.cameras):
        config = config.with_sensor(f"{name}_camera", {})
    elif not own.config:
        config = config.changed(cameras={name: Camera()})
    elif name not in config.cameras:
        raise InputError(f"{own.config}: no camera {name!r} among {', '.join(config.cameras)}")
    declare(node, NodeParameters(config=own.config, camera=name))
    declare(node, config, ["drive_side"])

    camera = overridden(node, config.videos[name], takes.camera_keys)
    # Hide any password, since anyone can read a parameter.
    source = camera.source and public_name(camera.source)
    declare(node, camera.model_copy(update={"source": source}), takes.camera_keys)
    config = config.with_video(name, camera)

    for block in takes.sensors:
        if values := block_overrides(node, block):
            config = config.with_sensor(block, values)
        if sensor := getattr(config, block):
            declare(node, sensor, prefix=f"{block}.")

    if kind in STAGES:
        config = config.changed(**{kind: overridden(node, getattr(config, kind))})
        declare(node, getattr(config, kind), tunable=STAGES[kind].tunable)
    return config, name
