"""Tells a video of the road from one of the cabin, where the settings do not say."""

import re
from math import isfinite
from pathlib import Path
from typing import Any

from gaze_dynamics.core.records import Tracking
from gaze_dynamics.core.stamps import SECOND
from gaze_dynamics.io.media.video import VideoReader
from gaze_dynamics.pipeline.config import Config
from gaze_dynamics.pipeline.graph import build_graph, build_stages
from gaze_dynamics.pipeline.sensors import ROAD

_LOOKED_AT_S = 60
_PER_SECOND = 4  # pictures searched for a lane; a face is searched for in one of them
_LANE_SHARE = 0.05  # the largest share of a road video's pictures that may show a face
_PASSERS_BY = 0.2  # the share of a road's pictures that may show a face


def shows_road(path: Path, config: Config) -> bool:
    """Whether the first minute of a video shows the road.

    It does if some pictures have a lane and few have a face, or if none has a face and the file's
    name contains the word `road`.
    """
    trial = Config().changed(lane=config.lane, face=config.face, road_camera={})
    specs = {spec.kind: spec for spec in build_graph(trial)}
    face: Any = build_stages([specs["face"]], trial)[specs["face"]]
    lane: Any = build_stages([specs["lane"]], trial)[specs["lane"]]
    pictures = lanes = faces = 0
    stated = (video.frame_rate_hz for video in config.videos.values())
    with VideoReader(path, raw_rate_hz=next(filter(None, stated), None)) as video:
        for frame in video:
            if pictures == _LOOKED_AT_S * _PER_SECOND:
                break
            if frame.stamp * _PER_SECOND < pictures * SECOND:
                continue
            lanes += isfinite(lane.still(frame).offset)
            if not pictures % _PER_SECOND:
                faces += face.still(frame).tracking != Tracking.UNKNOWN
            if faces and not lanes:
                return False
            pictures += 1
    if lanes and lanes >= _LANE_SHARE * pictures:
        return faces * _PER_SECOND <= _PASSERS_BY * pictures
    return not faces and ROAD in re.split("[^a-z]+", path.stem.lower())
