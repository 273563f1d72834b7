"""Lists the processes that a live launch file starts, from the graph and the launch arguments."""

import json
import sys
from collections.abc import Collection, Mapping
from typing import Any

from gaze_dynamics.core.errors import InputError
from gaze_dynamics.io.media.video import VideoReader, is_live
from gaze_dynamics.io.messages.camera_info import read_camera_info
from gaze_dynamics.io.settings import check_settings
from gaze_dynamics.jobs.settings import with_clips
from gaze_dynamics.nodes import require_overlay
from gaze_dynamics.nodes.acting.minimum_risk import autoware_types
from gaze_dynamics.nodes.dds.privacy import require_private_topics
from gaze_dynamics.nodes.runtime.parameters import sensor_parameters
from gaze_dynamics.nodes.topics.publishers import check_topic_name
from gaze_dynamics.nodes.topics.subscriptions import readable_types
from gaze_dynamics.pipeline.config import Config, load_config
from gaze_dynamics.pipeline.graph import build_graph, load_stages
from gaze_dynamics.pipeline.sensors import EYE, ROAD, Camera, Video
from gaze_dynamics.pipeline.topics import image_topic


def plan_launch(
    settings: Mapping[str, str],
    cameras: Mapping[str, Mapping[str, str]],
    sensors: Mapping[str, Mapping[str, str]] | None = None,
    overlay: str | None = None,
    acting: Collection[str] = (),
    record: str = "",
    clips_mb: str | None = None,
) -> list[dict[str, Any]]:
    """Return each node's `executable`, `name` and `parameters`.

    `settings` may hold `config` and `drive_side`. `cameras` maps camera names to their settings,
    and `overlay` names the camera to annotate; in both, "" means the first camera. `sensors` holds
    the settings blocks to enable, such as `lidar`. `acting` may name `sound` and `minimum_risk`.

    Everything is validated here, because a node with bad settings would fail and respawn forever.
    """
    require_private_topics()
    config, sensors = load_config(settings.get("config")), sensors or {}
    if "drive_side" in settings:
        config = config.changed(drive_side=settings["drive_side"])
    for block, values in sensors.items():
        config = config.with_sensor(block, values)
    config = with_clips(config, clips_mb, record)
    first = next(iter(config.cameras))
    given = {name or first: own for name, own in cameras.items() if own}
    for name, own in given.items():
        if name in config.cameras:
            camera = check_settings(
                Camera, {**dict(config.cameras[name]), **own}, "launch arguments"
            )
            config = config.with_video(name, camera)
        elif name in (ROAD, EYE):
            config = config.with_sensor(f"{name}_camera", own)
        else:
            raise InputError(f"{settings.get('config')}: has no camera {name}")

    def process(kind: str, name: str, camera: str = "") -> dict[str, Any]:
        parameters: dict[str, Any] = dict(settings)
        takes = sensor_parameters(kind)
        if camera:
            changed = set(given.get(camera, ())) & set(takes.camera_keys)
            parameters["camera"] = camera
            parameters |= config.videos[camera].model_dump(mode="json", include=changed)
        for block in sensors.keys() & takes.sensors:
            values = getattr(config, block).model_dump(mode="json")
            parameters |= {f"{block}.{key}": value for key, value in values.items()}
        return {"executable": kind, "name": name, "parameters": parameters}

    plan = []
    for name, video in config.videos.items():
        _check(video)
        if video.source:
            plan.append(process("camera", f"{name}_camera", name))
    for spec in load_stages(build_graph(config), config):
        for topic in spec.inputs:
            check_topic_name(topic.name)
            readable_types(topic)
        plan.append(process(spec.kind, spec.name, spec.camera))
    if overlay is not None:
        require_overlay()
        if overlay and overlay not in config.cameras:
            raise InputError(f"overlay: no camera {overlay!r} among {', '.join(config.cameras)}")
        plan.append(process("overlay", "overlay", overlay or first))
    if "minimum_risk" in acting:
        autoware_types()
    plan += [{"executable": kind, "name": kind, "parameters": {}} for kind in acting]
    if record:
        plan.append(_plan_recorder(config, settings, record))
    return plan


def _plan_recorder(config: Config, settings: Mapping[str, str], record: str) -> dict[str, Any]:
    """The recorder's entry in a launch plan. `config` has the launch arguments applied.

    A folder that cannot be written is no reason to refuse the launch, since the monitor matters
    more. The node reports it.
    """
    cameras = [*config.cameras, *([EYE] if config.eye_camera else [])]
    parameters = {
        **settings,
        "record": record,
        "clips.budget_mb": config.clips.budget_mb,
        **{f"topics.{name}": image_topic(config, name).name for name in cameras},
    }
    return {"executable": "recorder", "name": "recorder", "parameters": parameters}


def _check(camera: Video) -> None:
    if camera.source and not is_live(camera.source):
        VideoReader(camera.source, raw_rate_hz=camera.frame_rate_hz).close()
    if camera.camera_info:
        read_camera_info(camera.camera_info, camera.topic)
    if camera.topic:
        check_topic_name(camera.topic)


if __name__ == "__main__":
    try:
        json.dump(plan_launch(**json.load(sys.stdin)), sys.stdout)
    except InputError as error:
        sys.exit(str(error))
