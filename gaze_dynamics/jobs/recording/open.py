"""Opens the user's files as one recording: works out what each is, and creates its source."""

import os
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Literal

from gaze_dynamics.core.errors import InputError, Warn
from gaze_dynamics.core.records import CanFrame, VehicleReport
from gaze_dynamics.core.roles import Role
from gaze_dynamics.core.text import is_url
from gaze_dynamics.io.bags.files import is_bag
from gaze_dynamics.io.bags.reader import BagReader
from gaze_dynamics.io.media.images import is_still, stills_in
from gaze_dynamics.io.tables.reader import TABLE_SUFFIXES
from gaze_dynamics.io.trackers.open import holds_gaze, is_gaze_file
from gaze_dynamics.io.vehicle.can_log import is_can_log
from gaze_dynamics.jobs.recording.bag_sources import BagCameraSource, BagTopicSource, Route
from gaze_dynamics.jobs.recording.bag_topics import TopicFinder
from gaze_dynamics.jobs.recording.cameras import (
    Feed,
    has_cabin_images,
    is_cabin_video,
    listed,
    match_cameras,
    match_only,
    unnamed_videos,
    with_cameras,
    with_cameras_in,
    with_frame_rate,
)
from gaze_dynamics.jobs.recording.gaze_source import GazeFileSource
from gaze_dynamics.jobs.recording.logs import CanLogSource, ZoneLogSource
from gaze_dynamics.jobs.recording.merge import Recording
from gaze_dynamics.jobs.recording.road_video import shows_road
from gaze_dynamics.jobs.recording.sources import Source, StillsSource, VideoSource
from gaze_dynamics.pipeline.config import Config
from gaze_dynamics.pipeline.sensors import EYE, ROAD
from gaze_dynamics.pipeline.stages.vehicle import VEHICLE_STATE

Kind = Literal["video", "bag", "stills", "gaze", "zone log", "CAN log"]
Kinds = dict[Kind, list[Path]]


def by_kind(paths: Iterable[Path | str], config: Config) -> Kinds:
    """Group the paths by kind of input. A kind with no paths maps to an empty list."""
    kinds: Kinds = defaultdict(list)
    for path in map(Path, paths):
        kinds[_kind_of(path, config)].append(path)
    return kinds


def _kind_of(path: Path, config: Config) -> Kind:
    if is_url(str(path)):
        raise InputError(f"{path}: a stream is not a recording; `gaze-dynamics run` reads streams")
    try:
        size = path.stat().st_size
        if not os.access(path, os.R_OK):
            raise InputError(f"{path}: Permission denied")
        if is_gaze_file(path, config.gaze_columns):
            return "gaze"
        if is_bag(path):
            return "bag"
        if path.is_dir():
            return "stills"
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error
    if not path.is_file():
        raise InputError(f"{path}: not a file or a folder")
    if is_still(path):
        return "stills"
    if not size:
        raise InputError(f"{path}: the file is empty")
    if is_can_log(path):
        return "CAN log"
    if path.suffix.lower() in TABLE_SUFFIXES:
        return "zone log"
    return "video"


def open_recording(
    paths: Sequence[Path | str],
    config: Config,
    warn: Warn = lambda _: None,
    role: Role = "cabin",
    paced: bool = False,
    frame_rate_hz: float | None = None,
) -> Recording:
    """Check the inputs and open them. `warn` is called about damage and dropped records.

    `role` says what the pictures show. With "cabin", the settings may still name a road or eye
    camera. Gaze is read in long blocks, unless there are other inputs or `paced` asks for the
    timing of a live sensor. `frame_rate_hz` overrides that setting of every camera.
    """
    kinds = by_kind(paths, config)
    if not kinds:
        raise InputError("no input: give a video, a bag, stills, an eye tracker's file or a log")
    if not kinds.get("gaze") and role != EYE:  # one table may hold both
        kinds["gaze"] = [log for log in kinds.get("zone log", ()) if holds_gaze(log, None)]
    if role == EYE and kinds.get("gaze") and not kinds.keys() & {"video", "bag", "stills"}:
        role = "cabin"  # there are no pictures, so the role does not apply
    config = with_role(config, role)
    if stills := kinds.get("stills"):
        if sum(map(bool, kinds.values())) > 1:
            raise InputError(f"{stills[0]}: stills have no clock, so they cannot join other inputs")
        camera = next(iter(config.cameras)) if role == "cabin" else role
        return Recording(config, [_stills(stills, config, camera, warn)], warn)
    with ExitStack() as stack:
        bags = [stack.enter_context(BagReader(path, warn)) for path in kinds["bag"]]
        may_be_road = role == "cabin" and ROAD not in config.cameras
        unnamed = unnamed_videos(kinds["video"], config) if may_be_road else []
        rated = with_frame_rate(config, frame_rate_hz)
        roads = [video for video in unnamed if shows_road(video, rated)]
        config, feeds = _cameras([v for v in kinds["video"] if v not in roads], bags, config, role)
        for video in roads:
            if ROAD in feeds:
                raise InputError(f"{video}: shows the road, and {feeds[ROAD].path} is that camera")
            config, feeds[ROAD] = with_role(config, "road"), Feed(video)
            warn(f"{video}: shows a road and no face, so it is read as the road camera")
        config = with_frame_rate(config, frame_rate_hz)
        _check_logs(kinds, feeds, config)
        found = _find_topics(kinds, feeds, bags, config, warn)
        _check_use(bags, feeds, found, alone=not any(kinds[k] for k in kinds if k != "bag"))
        _warn_of_unfed(kinds, feeds, found.blocks, config, warn)
        tracked = bool(kinds["gaze"]) or "eye_tracker" in found.blocks
        config = _with_gaze_at_hand(found.config, feeds, tracked)
        company = sum(map(len, kinds.values())) > 1
        sources = _sources(kinds, feeds, found.routes, config, warn, paced or company)
        recording = Recording(config, sources, warn, bags)
        stack.pop_all()
    return recording


def with_role(config: Config, role: Role) -> Config:
    """`config`, with the camera that `role` names."""
    if role == EYE:
        config = config.changed(eye_tracker=None)
    return config if role == "cabin" else config.with_sensor(f"{role}_camera", {})


def _cameras(
    videos: Sequence[Path], bags: Sequence[BagReader], config: Config, role: Role
) -> tuple[Config, dict[str, Feed]]:
    if role != "cabin":
        return config, match_only(role, videos, bags, config)
    config = with_cameras_in(bags, config)
    in_cabin = sum(has_cabin_images(bag, config) for bag in bags)
    config = with_cameras(config, in_cabin + sum(is_cabin_video(v, config) for v in videos))
    return config, match_cameras(videos, bags, config)


def _find_topics(
    kinds: Kinds, feeds: Mapping[str, Feed], bags: Sequence[BagReader], config: Config, warn: Warn
) -> TopicFinder:
    """Search the bags for each sensor that no file or camera already provides."""
    finder = TopicFinder(bags, config, warn)
    if not kinds["CAN log"]:
        finder.vehicle()
    finder.surroundings()
    if ROAD not in feeds:
        finder.lane()
    has_gaze = bool(kinds["gaze"]) or EYE in feeds or finder.eye_tracker()
    if not (kinds["zone log"] or feeds.keys() & config.cameras):
        if not has_gaze:
            finder.cabin_gaze()
        finder.zones()
    if kinds["zone log"] or feeds.keys() & config.cameras or finder.has_zones:
        finder.requests_and_commands()
    return finder


def _check_use(
    bags: Sequence[BagReader], feeds: Mapping[str, Feed], found: TopicFinder, alone: bool
) -> None:
    used = [feed.bag for feed in feeds.values()] + [route.bag for route in found.routes]
    for bag in bags:
        reasons = [reason for reason in found.unread if reason.startswith(f"{bag.path}: ")]
        if bag in used or (reasons and (used or not alone)):
            continue
        held = f"its topics are {listed(list(bag.topics))}" if bag.topics else "it is empty"
        unused = f"{bag.path}: no camera, CAN, LIDAR, vehicle or gaze messages to read; {held}"
        raise InputError(reasons[0] if reasons else unused)


def _with_gaze_at_hand(config: Config, feeds: Mapping[str, Feed], tracked: bool) -> Config:
    """Use the gaze input that the recording has, whichever one the settings name."""
    if EYE in feeds:
        return config
    config = config.changed(eye_camera=None)
    return config.with_sensor("eye_tracker", {}) if tracked else config.changed(eye_tracker=None)


def _check_logs(kinds: Kinds, feeds: Mapping[str, Feed], config: Config) -> None:
    filmed = feeds.keys() & config.cameras
    for kind in ("zone log", "CAN log"):
        if extra := kinds[kind][1:]:
            raise InputError(f"{extra[0]}: a recording has only one {kind}")
    if extra := kinds["gaze"][0 if EYE in feeds else 1 :]:
        raise InputError(f"{extra[0]}: a recording has only one eye tracker's file or eye camera")
    if kinds["zone log"] and filmed:
        raise InputError(f"{kinds['zone log'][0]}: a zone log replaces cabin video; give just one")
    if kinds["CAN log"] and not config.can:
        raise InputError(f"{kinds['CAN log'][0]}: a CAN log needs --vehicle and --dbc")


def _warn_of_unfed(
    kinds: Kinds, feeds: Mapping[str, Feed], in_bags: Collection[str], config: Config, warn: Warn
) -> None:
    absent = [camera for camera in config.cameras if camera not in feeds]
    if 0 < len(absent) < len(config.cameras):
        warn(f"no input for camera {', '.join(absent)}")
    unfed = {
        "road_camera": ROAD not in feeds,
        "eye_camera": EYE not in feeds,
        "eye_tracker": not kinds["gaze"],
        "can": not kinds["CAN log"],
        "lidar": True,
        "autoware": True,
    }
    lacking = (name for name, lacks in unfed.items() if lacks and name not in in_bags)
    if absent := [name for name in lacking if getattr(config, name)]:
        warn(f"no input was read for {', '.join(absent)}")


def _sources(
    kinds: Kinds,
    feeds: Mapping[str, Feed],
    routes: Sequence[Route],
    config: Config,
    warn: Warn,
    paced: bool,
) -> Iterator[Source]:
    """Yield the cabin's sources last, so that at equal stamps the other records come first."""
    if config.can:
        yield from (CanLogSource(path, config.can, warn) for path in kinds["CAN log"])
    yield from (GazeFileSource(path, config, warn, paced) for path in kinds["gaze"])
    from_bags = [BagTopicSource(route, warn) for route in routes]
    yield from (source for source in from_bags if not source.is_cabin)
    for camera in sorted(feeds, key=lambda name: name in config.cameras):
        path, topic, bag = feeds[camera]
        if bag:
            yield BagCameraSource(bag, topic, config, camera, warn)
        else:
            yield VideoSource(path, config, camera, warn)
    yield from (source for source in from_bags if source.is_cabin)
    supplied = {source.topics[0] for source in from_bags}
    if kinds["CAN log"] or any(topic.record in (CanFrame, VehicleReport) for topic in supplied):
        supplied.add(VEHICLE_STATE)
    yield from (ZoneLogSource(path, config.vehicle, warn, supplied) for path in kinds["zone log"])


def _stills(paths: Sequence[Path], config: Config, camera: str, warn: Warn) -> StillsSource:
    files = []
    for path in paths:
        if not (found := stills_in(path) if path.is_dir() else [path]):
            raise InputError(f"{path}: the folder is not a bag and holds no pictures")
        files += found
    name = str(paths[0]) + (f" and {len(paths) - 1} more" if paths[1:] else "")
    return StillsSource(name, files, config, camera, warn)
