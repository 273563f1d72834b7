"""Tells a video of the road from one of the cabin, where the settings do not say."""

import re
from math import isfinite
from pathlib import Path
from typing import Any

from gaze_dynamics.core.records import Tracking
from gaze_dynamics.core.stamps import SECOND
from gaze_dynamics.io.video import VideoReader
from gaze_dynamics.pipeline.config import Config
from gaze_dynamics.pipeline.graph import build_graph, build_stages
from gaze_dynamics.pipeline.sensors import ROAD

_LOOKED_AT_S = 60


def shows_road(path: Path, config: Config) -> bool:
    """It takes no face in a picture of each second, and a lane in a third or `road` in the name."""
    trial = Config(lane=config.lane, face=config.face).with_sensor("road_camera", {})
    specs = {spec.kind: spec for spec in build_graph(trial)}
    face: Any = build_stages([specs["face"]], trial)[specs["face"]]
    lane: Any = None
    pictures = lanes = 0
    stated = (video.frame_rate_hz for video in config.videos.values())
    with VideoReader(path, raw_rate_hz=next(filter(None, stated), None)) as video:
        for frame in video:
            if pictures == _LOOKED_AT_S:
                break
            if frame.stamp >= pictures * SECOND:
                if face.still(frame).tracking != Tracking.UNKNOWN:
                    return False
                lane = lane or build_stages([specs["lane"]], trial)[specs["lane"]]
                pictures, lanes = pictures + 1, lanes + isfinite(lane.still(frame).offset)
    return 3 * lanes >= pictures or ROAD in re.split("[^a-z]+", path.stem.lower())
