"""The `recorder` executable."""

from pathlib import Path

from rclpy.node import Node

from gaze_dynamics.core.errors import InputError
from gaze_dynamics.core.parameters import Parameters, parameter
from gaze_dynamics.nodes.recorder.node import RecorderNode
from gaze_dynamics.nodes.runtime.parameters import (
    block_overrides,
    check_undeclared,
    declare,
    overridden,
)
from gaze_dynamics.nodes.runtime.session import Session, run_process, warm_up
from gaze_dynamics.pipeline.config import Config, load_config
from gaze_dynamics.pipeline.graph import for_live_use
from gaze_dynamics.pipeline.sensors import EYE


class RecorderParameters(Parameters):
    config: str | None = parameter(None, "The settings file that the other nodes have")
    record: str | None = parameter(None, "Folder in which each start gets a folder of results")


def main() -> int:
    return run_process("recorder", {}, _record)


def _record(session: Session) -> None:
    node = session.create_node("recorder", parameter_services=True)
    own = overridden(node, RecorderParameters())
    declare(node, own)
    config = _configure(node, for_live_use(load_config(own.config)))
    check_undeclared(node)
    if not own.record:
        raise InputError("no folder: set the parameter record")
    session.on_close(RecorderNode(node, config, Path(own.record).expanduser()).close)
    warm_up(session)
    session.spin()


def _configure(node: Node, config: Config) -> Config:
    """Apply the parameters `drive_side`, `clips.KEY` and `topics.CAMERA`."""
    config = overridden(node, config, ["drive_side"])
    config = config.with_sensor("clips", block_overrides(node, "clips"))
    declare(node, config, ["drive_side"])
    declare(node, config.clips, prefix="clips.")
    for name, topic in block_overrides(node, "topics").items():
        if name in config.cameras:
            cameras = {**config.cameras, name: {**dict(config.cameras[name]), "topic": topic}}
            config = config.changed(cameras=cameras)
        elif name == EYE:
            config = config.with_sensor("eye_camera", {"topic": topic})
        else:
            raise InputError(f"topics.{name}: no such camera among {', '.join(config.cameras)}")
        node.declare_parameter(f"topics.{name}", topic)
    return config
