"""Lists the processes that `replay.launch.py` starts: the nodes that a bag feeds, and a player."""

import json
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from gaze_dynamics.core.errors import InputError, Warn
from gaze_dynamics.io.bags.files import is_bag
from gaze_dynamics.io.messages.camera_info import is_rectified
from gaze_dynamics.jobs.recording.bag_sources import BagCameraSource
from gaze_dynamics.jobs.recording.merge import Recording
from gaze_dynamics.jobs.recording.open import open_recording
from gaze_dynamics.jobs.settings import run_settings, with_clips
from gaze_dynamics.nodes.dds.privacy import require_private_topics
from gaze_dynamics.nodes.topics.publishers import check_topic_name
from gaze_dynamics.nodes.topics.subscriptions import readable_types
from gaze_dynamics.pipeline.config import Config
from gaze_dynamics.pipeline.graph import build_graph, downstream, load_stages


def open_bag(path: Path, config: Config, warn: Warn) -> Recording:
    """Open a bag as a recording, and refuse any other kind of input."""
    if path.exists() and not is_bag(path):
        raise InputError(f"{path}: not a bag; `gaze-dynamics run` plays other recordings")
    return open_recording([path], config, warn)


def plan_replay(
    settings: Mapping[str, Any], player: Mapping[str, Any], scratch: str
) -> list[dict[str, Any]]:
    """Return each process's `executable`, `name` and `parameters`. The player comes last.

    `settings` are the arguments of `run_settings`, and `player` holds the player's parameters and
    any `clips_mb`. The bag's contents decide which sensors are enabled. The resulting settings are
    written to one file in the folder `scratch`, which every process reads.
    """
    require_private_topics()
    player = dict(player)
    given = run_settings(**{"config": None, **settings})
    given = with_clips(given, player.pop("clips_mb", None), player.get("record"))
    with open_bag(Path(player["bag"]), given, lambda _: None) as recording:
        config = _with_rectified_topics(recording)
        fed = downstream(build_graph(recording.config), recording.topics)
        specs = load_stages(fed, recording.config)
    for topic in (topic for spec in specs for topic in spec.inputs):
        check_topic_name(topic.name)
        readable_types(topic)
    # Drop the sources, which are unused here and may hold a password.
    for name, video in config.videos.items():
        config = config.with_video(name, video.model_copy(update={"source": None}))
    file = Path(scratch, "settings.yaml")
    content = config.model_dump(mode="json", exclude_unset=True)
    if can := config.can:  # the command line's paths are relative to the working folder
        content["can"]["dbc"] = str(can.dbc.absolute())
        if not can.vehicle.isidentifier():
            content["can"]["vehicle"] = str(Path(can.vehicle).absolute())
    file.write_text(json.dumps(content, ensure_ascii=False), encoding="utf-8")
    shared = {"config": str(file)}
    nodes = [
        {
            "executable": spec.kind,
            "name": spec.name,
            "parameters": shared
            | {"use_sim_time": True}
            | ({"camera": spec.camera} if spec.camera else {}),
        }
        for spec in specs
    ]
    return [*nodes, {"executable": "replay", "name": "replay", "parameters": {**player, **shared}}]


def _with_rectified_topics(recording: Recording) -> Config:
    """Keep the bag's topic names for rectified images, which the nodes recognise by name."""
    config = recording.config
    for source in recording.sources:
        if isinstance(source, BagCameraSource):
            video, topic = config.videos[source.camera], next(iter(source.route.topics))
            if is_rectified(topic) and not video.topic:
                named = video.model_copy(update={"topic": topic.lstrip("/")})
                config = config.with_video(source.camera, named)
    return config


if __name__ == "__main__":
    try:
        json.dump(plan_replay(**json.load(sys.stdin)), sys.stdout)
    except InputError as error:
        sys.exit(str(error))
