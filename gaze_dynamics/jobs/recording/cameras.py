"""Matches videos and bag topics to the cameras in the settings."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from gaze_dynamics.core.errors import InputError
from gaze_dynamics.io.bags.reader import BagReader
from gaze_dynamics.io.bags.storage import absolute
from gaze_dynamics.io.messages.sensors import FRAME_DECODERS
from gaze_dynamics.io.settings import check_settings
from gaze_dynamics.pipeline.config import MAX_CAMERAS, Config
from gaze_dynamics.pipeline.sensors import EYE, ROAD, Camera, Video
from gaze_dynamics.pipeline.topics import OVERLAY_TOPIC, image_topic

_LISTED_TOPICS = 20


class Feed(NamedTuple):
    path: Path
    topic: str = ""
    bag: BagReader | None = None


def with_cameras(config: Config, count: int) -> Config:
    """`config`, with a camera for each of `count` inputs unless the user named their own."""
    if count > MAX_CAMERAS:
        raise InputError(f"{count} inputs: each is a camera, and {MAX_CAMERAS} is the limit")
    if count <= 1 or "cameras" in config.model_fields_set:
        return config
    return config.changed(cameras={f"cabin{n + 1}": Camera() for n in range(count)})


def with_frame_rate(config: Config, frame_rate_hz: float | None) -> Config:
    """`config`, with every camera's frame rate set to `frame_rate_hz` if that is given."""
    if frame_rate_hz is None:
        return config
    rate = {"frame_rate_hz": frame_rate_hz}
    check_settings(Video, rate, "--frame-rate")
    for name, video in config.videos.items():
        config = config.with_video(name, video.model_copy(update=rate))
    return config


def with_cameras_in(bags: Sequence[BagReader], config: Config) -> Config:
    """`config`, with a road or eye camera added if a bag has our default topic for it."""
    topics = [topic for bag in bags for topic in image_topics(bag)]
    taken = {_topic_of(camera, config, topics) for camera in config.videos}
    for camera in (ROAD, EYE):
        if camera not in config.videos and not (camera == EYE and config.eye_tracker):
            wider = config.with_sensor(f"{camera}_camera", {})
            if _topic_of(camera, wider, topics) not in (None, *taken):
                config = wider
    return config


def match_cameras(
    videos: Sequence[Path], bags: Sequence[BagReader], config: Config
) -> dict[str, Feed]:
    """Match by topic or name first; what remains goes to the remaining cameras in order."""
    cameras = list(config.videos)
    feeds: dict[str, Feed] = {}
    unnamed: list[Feed] = []
    for bag in bags:
        path, topics = bag.path, image_topics(bag)
        named = {
            camera: Feed(path, topic, bag)
            for camera in cameras
            if camera not in feeds and (topic := _topic_of(camera, config, topics))
        }
        feeds |= named
        taken = {feed.topic for feed in named.values()}
        rest = [topic for topic in topics if not {topic, topic.rpartition("/")[0]} & taken]
        if rest and not named.keys() & config.cameras:
            unnamed.append(Feed(path, _only_topic(path, rest), bag))
    for path in videos:
        if camera := _camera_named(path, config, cameras):
            if camera in feeds:
                raise InputError(f"{path}: camera {camera} is already {feeds[camera].path}")
            feeds[camera] = Feed(path)
        else:
            unnamed.append(Feed(path))
    for feed in unnamed:
        feeds[_next_camera(feed, config, [c for c in config.cameras if c not in feeds])] = feed
    return {camera: feeds[camera] for camera in cameras if camera in feeds}


def match_only(
    camera: str, videos: Sequence[Path], bags: Sequence[BagReader], config: Config
) -> dict[str, Feed]:
    """Match the one input whose pictures the user has declared to be the road's or an eye's."""
    feeds = [Feed(video) for video in videos]
    for bag in filter(image_topics, bags):
        path, topics = bag.path, image_topics(bag)
        topic = _topic_of(camera, config, topics)
        if not topic and (wanted := config.videos[camera].topic):
            raise InputError(f"{path}: no images on {wanted}; it has {listed(topics)}")
        feeds.append(Feed(path, topic or _only_topic(path, topics, f"{camera}_camera"), bag))
    if feeds[1:]:
        raise InputError(f"{feeds[1].path}: a recording has only one {camera} camera")
    return {camera: feeds[0]} if feeds else {}


def unnamed_videos(videos: Sequence[Path], config: Config) -> list[Path]:
    return [video for video in videos if not _camera_named(video, config, list(config.videos))]


def is_cabin_video(video: Path, config: Config) -> bool:
    return _camera_named(video, config, list(config.videos)) in (None, *config.cameras)


def has_cabin_images(bag: BagReader, config: Config) -> bool:
    topics = image_topics(bag)
    others = {_topic_of(name, config, topics) for name in config.videos.keys() - config.cameras}
    return any(not {topic, topic.rpartition("/")[0]} & others for topic in topics)


def image_topics(bag: BagReader) -> list[str]:
    return [name for name in bag.topics_of(*FRAME_DECODERS) if f"/{OVERLAY_TOPIC}" not in name]


def topic_named(name: str, topics: Sequence[str]) -> str | None:
    """Find the topic called `name`. A relative name matches in any namespace, if only once."""
    wanted = absolute(name)
    if wanted in topics:
        return wanted
    within = [topic for topic in topics if topic.endswith(wanted)]
    return within[0] if len(within) == 1 and not name.startswith("/") else None


def _topic_of(camera: str, config: Config, topics: Sequence[str]) -> str | None:
    name = image_topic(config, camera).name
    return topic_named(name, topics) or topic_named(f"{name}/compressed", topics)


def _only_topic(path: Path, topics: Sequence[str], block: str = "cameras.NAME") -> str:
    # Skip a raw topic's compressed copy.
    cameras = [t for t in topics if t.rpartition("/")[0] not in topics]
    if len(cameras) > 1:
        raise InputError(
            f"{path}: several image topics; set {block}.topic to one of {listed(topics)}"
        )
    return cameras[0]


def _camera_named(video: Path, config: Config, cameras: Sequence[str]) -> str | None:
    sources = [
        name for name in cameras if Path(config.videos[name].source or "").name == video.name
    ]
    words = f"_{re.sub('[^a-z0-9]+', '_', video.stem.lower())}_"
    exact = [name for name in cameras if f"_{name.lower()}_" == words]
    within = [name for name in cameras if f"_{name.lower()}_" in words]
    return next((names[0] for names in (sources, exact, within) if len(names) == 1), None)


def _next_camera(feed: Feed, config: Config, free: Sequence[str]) -> str:
    if not free:
        raise InputError(
            f"{feed.path}: no camera is left for it; the settings have {', '.join(config.cameras)}"
        )
    # A camera whose topic is given in the settings is never matched to another topic.
    for camera in free:
        if not (feed.topic and config.cameras[camera].topic):
            return camera
    wanted = config.cameras[free[0]].topic
    raise InputError(f"{feed.path}: no images on {wanted}; its image topic is {feed.topic}")


def listed(topics: Sequence[str]) -> str:
    rest = len(topics) - _LISTED_TOPICS
    return ", ".join(topics[:_LISTED_TOPICS]) + (f" and {rest} more" if rest > 0 else "")
