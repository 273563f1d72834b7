"""The processes that a launch file starts, from the graph and the launch arguments."""

import json
import sys
from collections.abc import Mapping
from typing import Any

from gaze_dynamics.core.errors import InputError
from gaze_dynamics.io.camera_info import read_camera_info
from gaze_dynamics.io.settings import check_settings
from gaze_dynamics.io.video import VideoReader, is_live
from gaze_dynamics.nodes.publishers import check_topic_name
from gaze_dynamics.pipeline.config import Camera, load_config
from gaze_dynamics.pipeline.graph import build_graph
from gaze_dynamics.pipeline.stages import build_stages


def plan_launch(
    settings: Mapping[str, str], cameras: Mapping[str, Mapping[str, str]]
) -> list[dict[str, Any]]:
    """Each node's `executable`, `name` and `parameters`.

    `settings` may hold `config` and `drive_side`; `cameras` holds settings of cameras by name,
    where "" is the first. Everything is checked here, as a respawning node would fail for ever.
    """
    config = load_config(settings.get("config"))
    if "drive_side" in settings:
        config = config.changed(drive_side=settings["drive_side"])
    given = {name or next(iter(config.cameras)): own for name, own in cameras.items() if own}
    if unknown := given.keys() - config.cameras.keys():
        raise InputError(f"{settings.get('config')}: has no camera {min(unknown)}")

    def process(kind: str, name: str, camera: str = "", **own: Any) -> dict[str, Any]:
        parameters = {**settings, **({"camera": camera} if camera else {}), **own}
        return {"executable": kind, "name": name, "parameters": parameters}

    plan = []
    for name, configured in config.cameras.items():
        own = given.get(name, {})
        camera = check_settings(Camera, {**dict(configured), **own}, "launch arguments")
        _check(camera)
        if camera.source:
            values = camera.model_dump(mode="json", include=set(own))
            plan.append(process("camera", f"{name}_camera", name, **values))
    for spec in build_stages(build_graph(config), config):
        own = given.get(spec.camera, {})
        values = {key: own[key] for key in ("topic", "camera_info") if key in own}
        plan.append(process(spec.kind, spec.name, spec.camera, **values))
    return plan


def _check(camera: Camera) -> None:
    if camera.source and not is_live(camera.source):
        VideoReader(camera.source).close()
    if camera.camera_info:
        read_camera_info(camera.camera_info)
    if camera.topic:
        check_topic_name(camera.topic)


if __name__ == "__main__":
    try:
        json.dump(plan_launch(**json.load(sys.stdin)), sys.stdout)
    except InputError as error:
        sys.exit(str(error))
