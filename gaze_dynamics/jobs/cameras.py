"""Which video, or which topic of a bag, is which camera."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from gaze_dynamics.core.errors import InputError
from gaze_dynamics.io.bags import COMPRESSED_IMAGE, IMAGE, BagReader, absolute
from gaze_dynamics.pipeline.config import MAX_CAMERAS, Camera, Config
from gaze_dynamics.pipeline.graph import image_topic

_LISTED_TOPICS = 20


class Feed(NamedTuple):
    path: Path
    topic: str = ""  # set for a bag


def with_cameras(config: Config, count: int) -> Config:
    """`config`, with a camera for each of `count` inputs unless the user named their own."""
    if count > MAX_CAMERAS:
        raise InputError(f"{count} inputs: each is a camera, and {MAX_CAMERAS} is the limit")
    if count <= 1 or "cameras" in config.model_fields_set:
        return config
    return config.changed(cameras={f"cabin{n + 1}": Camera() for n in range(count)})


def match_cameras(videos: Sequence[Path], bags: Sequence[Path], config: Config) -> dict[str, Feed]:
    """Match by topic or name first; what remains goes to the remaining cameras in order."""
    cameras = list(config.videos)
    feeds: dict[str, Feed] = {}
    unnamed: list[Feed] = []
    for path in bags:
        topics = _image_topics(path)
        named = {
            camera: Feed(path, topic)
            for camera in cameras
            if camera not in feeds and (topic := _topic_of(camera, config, topics))
        }
        feeds |= named
        taken = {feed.topic for feed in named.values()}
        rest = [topic for topic in topics if not {topic, topic.rpartition("/")[0]} & taken]
        if rest and not named.keys() & config.cameras:
            unnamed.append(Feed(path, _only_topic(path, rest)))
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
    camera: str, videos: Sequence[Path], bags: Sequence[Path], config: Config
) -> dict[str, Feed]:
    """For pictures that the user says are the road camera's, or the eye camera's."""
    feeds = [Feed(video) for video in videos]
    for path in bags:
        topics = _image_topics(path)
        topic = _topic_of(camera, config, topics)
        if not topic and (wanted := config.videos[camera].topic):
            raise InputError(f"{path}: no images on {wanted}; it has {_listed(topics)}")
        feeds.append(Feed(path, topic or _only_topic(path, topics, f"{camera}_camera")))
    if feeds[1:]:
        raise InputError(f"{feeds[1].path}: a recording has only one {camera} camera")
    return {camera: feeds[0]} if feeds else {}


def is_cabin_video(video: Path, config: Config) -> bool:
    return _camera_named(video, config, list(config.videos)) in (None, *config.cameras)


def _image_topics(path: Path) -> list[str]:
    with BagReader(path) as bag:
        if topics := bag.topics_of(IMAGE, COMPRESSED_IMAGE):
            return topics
        found = f"its topics are {_listed(list(bag.topics))}" if bag.topics else "it is empty"
        raise InputError(f"{path}: no Image or CompressedImage messages; {found}")


def _topic_of(camera: str, config: Config, topics: Sequence[str]) -> str | None:
    name = image_topic(config, camera).name
    for wanted in (absolute(name), absolute(f"{name}/compressed")):
        if wanted in topics:
            return wanted
        # A relative name may have been recorded in any namespace.
        within = [topic for topic in topics if topic.endswith(wanted)]
        if len(within) == 1 and not name.startswith("/"):
            return within[0]
    return None


def _only_topic(path: Path, topics: Sequence[str], block: str = "cameras.NAME") -> str:
    cameras = [t for t in topics if t.rpartition("/")[0] not in topics]  # not RAW/compressed
    if len(cameras) > 1:
        raise InputError(
            f"{path}: several image topics; set {block}.topic to one of {_listed(topics)}"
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
    # A camera whose topic the user gave never takes another topic.
    for camera in free:
        if not (feed.topic and config.cameras[camera].topic):
            return camera
    wanted = config.cameras[free[0]].topic
    raise InputError(f"{feed.path}: no images on {wanted}; its image topic is {feed.topic}")


def _listed(topics: Sequence[str]) -> str:
    rest = len(topics) - _LISTED_TOPICS
    return ", ".join(topics[:_LISTED_TOPICS]) + (f" and {rest} more" if rest > 0 else "")
