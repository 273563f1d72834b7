"""A process with one node: what `ros2 run` and the launch files start."""

import signal
import sys

from rclpy.node import Node

from gaze_dynamics.core.errors import InputError
from gaze_dynamics.core.parameters import Parameters, parameter
from gaze_dynamics.nodes.camera_node import CameraNode
from gaze_dynamics.nodes.capture import public_name
from gaze_dynamics.nodes.dds import image_profile
from gaze_dynamics.nodes.parameters import declare, overridden, refuse_undeclared
from gaze_dynamics.nodes.session import STOP_SIGNALS, Session, ros_session
from gaze_dynamics.nodes.stage_node import StageNode
from gaze_dynamics.pipeline.config import Camera, Config, load_config
from gaze_dynamics.pipeline.graph import build_graph
from gaze_dynamics.pipeline.stages import build_stage

# The settings of its camera that a node also takes as ROS parameters.
_CAMERA_PARAMETERS = {
    "camera": (
        *("source", "topic", "camera_info", "loop"),
        *("video_size", "frame_rate_hz", "input_format"),
    ),
    "face": ("topic", "camera_info", "time_offset_s"),
}


class NodeParameters(Parameters):
    """What every node takes."""

    config: str | None = parameter(None, "Settings file; the other ROS parameters override it")
    camera: str | None = parameter(
        None, "Which of the settings' cameras, by default the first; without settings, its name"
    )


def main(kind: str) -> int:
    # The segment that the profile enlarges is the sender's, and only the camera sends images.
    variables = image_profile() if kind == "camera" else {}
    # These handlers come back after the session, when a second signal is likely: `ros2 launch`
    # passes on a Ctrl-C that the terminal has already sent.
    for number in STOP_SIGNALS:
        signal.signal(number, signal.SIG_IGN)
    try:
        with ros_session(sys.argv, variables) as session:
            _start(session, kind)
            session.spin()
    except InputError as error:
        print(f"{kind}: {error}", file=sys.stderr)
        return 1
    return 0


def _start(session: Session, kind: str) -> None:
    node = session.create_node(kind, parameter_services=True)
    config, camera = _configure(node, kind)
    refuse_undeclared(node)
    if kind == "camera":
        session.on_close(CameraNode(node, config, camera).stop)
        return
    graph = build_graph(config)
    spec = next(spec for spec in graph if spec.kind == kind and spec.camera in ("", camera))
    session.on_close(StageNode(node, spec, build_stage(spec, config), config).save)


def _configure(node: Node, kind: str) -> tuple[Config, str]:
    """The settings under the node's ROS parameters, and the name of its camera."""
    own = overridden(node, NodeParameters())
    config = overridden(node, load_config(own.config), ["drive_side"])
    name = own.camera or next(iter(config.cameras))
    if not own.config:
        config = config.changed(cameras={name: Camera()})
    if name not in config.cameras:
        raise InputError(f"{own.config}: no camera {name!r} among {', '.join(config.cameras)}")
    declare(node, NodeParameters(config=own.config, camera=name))
    declare(node, config, ["drive_side"])

    names = _CAMERA_PARAMETERS.get(kind, ())
    camera = overridden(node, config.cameras[name], names)
    source = camera.source and public_name(camera.source)  # anyone can read a parameter
    declare(node, camera.model_copy(update={"source": source}), names)
    config = config.changed(cameras=config.cameras | {name: camera})

    if kind != "camera":
        config = config.changed(**{kind: overridden(node, getattr(config, kind))})
        declare(node, getattr(config, kind))
    return config, name
