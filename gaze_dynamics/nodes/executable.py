"""A process with one node: what `ros2 run` and the launch files start."""

from functools import partial

from rclpy.node import Node

from gaze_dynamics.core.errors import InputError
from gaze_dynamics.core.parameters import Parameters, parameter
from gaze_dynamics.core.urls import public_name
from gaze_dynamics.nodes import require_overlay
from gaze_dynamics.nodes.camera_node import CameraNode
from gaze_dynamics.nodes.dds import picture_profile
from gaze_dynamics.nodes.parameters import block_overrides, check_undeclared, declare, overridden
from gaze_dynamics.nodes.privacy import require_private_topics
from gaze_dynamics.nodes.process import run_process
from gaze_dynamics.nodes.sensor_settings import (
    CAMERA_PARAMETERS,
    SENSOR_BLOCKS,
    for_live_use,
)
from gaze_dynamics.nodes.session import Session
from gaze_dynamics.nodes.stage_node import StageNode
from gaze_dynamics.nodes.warm_up import warm_up
from gaze_dynamics.pipeline.config import EYE, ROAD, Camera, Config, load_config
from gaze_dynamics.pipeline.graph import build_graph
from gaze_dynamics.pipeline.stages import build_stage

_CAMERA_OF = {"lane": ROAD, "pupil": EYE}
_PRIVATE_SENDERS = "camera", "face", "perspective_selector", "overlay"


class NodeParameters(Parameters):
    """What every node takes."""

    config: str | None = parameter(None, "Settings file; the other ROS parameters override it")
    camera: str | None = parameter(
        None, "Which of the settings' cameras, by default the first; without settings, its name"
    )


def main(kind: str) -> int:
    # The segment that the profile enlarges is the sender's, and only these send images.
    variables = picture_profile() if kind in ("camera", "overlay") else {}
    return run_process(kind, variables, partial(_run, kind))


def _run(kind: str, session: Session) -> None:
    node = session.create_node(kind, parameter_services=True)
    config, camera = _configure(node, kind)
    check_undeclared(node)
    if kind in _PRIVATE_SENDERS:
        require_private_topics()
    if kind == "camera":
        session.on_close(CameraNode(node, config, camera).stop)
    elif kind == "overlay":
        require_overlay()
        from gaze_dynamics.nodes.overlay_node import OverlayNode

        OverlayNode(node, config, camera)
    else:
        specs = [s for s in build_graph(config) if s.kind == kind and s.camera in ("", camera)]
        if not specs:
            raise InputError(f"no input: set {' or '.join(SENSOR_BLOCKS[kind])} in the settings")
        session.on_close(StageNode(node, specs[0], build_stage(specs[0], config), config).save)
    warm_up(session)
    session.spin()


def _configure(node: Node, kind: str) -> tuple[Config, str]:
    """The settings under the node's ROS parameters, and the name of its camera."""
    own = overridden(node, NodeParameters())
    config = overridden(node, for_live_use(load_config(own.config)), ["drive_side"])
    name = _CAMERA_OF.get(kind) or own.camera or next(iter(config.cameras))
    if kind in ("camera", "eye_events", "driver_state", *_CAMERA_OF) and name in (ROAD, EYE):
        config = config.with_sensor(f"{name}_camera", {})
    elif not own.config:
        config = config.changed(cameras={name: Camera()})
    elif name not in config.cameras:
        raise InputError(f"{own.config}: no camera {name!r} among {', '.join(config.cameras)}")
    declare(node, NodeParameters(config=own.config, camera=name))
    declare(node, config, ["drive_side"])

    names = CAMERA_PARAMETERS.get(kind, ())
    camera = overridden(node, config.videos[name], names)
    source = camera.source and public_name(camera.source)  # anyone can read a parameter
    declare(node, camera.model_copy(update={"source": source}), names)
    config = config.with_video(name, camera)

    for block in SENSOR_BLOCKS.get(kind, ()):
        if values := block_overrides(node, block):
            config = config.with_sensor(block, values)
        if sensor := getattr(config, block):
            declare(node, sensor, prefix=f"{block}.")

    if kind not in ("camera", "overlay"):
        config = config.changed(**{kind: overridden(node, getattr(config, kind))})
        declare(node, getattr(config, kind))
    return config, name
