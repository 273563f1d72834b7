"""The user's files as one recording: records for the graph, merged by stamp."""

import heapq
import os
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, ExitStack
from itertools import chain
from math import inf
from pathlib import Path
from typing import Literal

from gaze_dynamics.core.errors import InputError
from gaze_dynamics.core.stamps import seconds
from gaze_dynamics.io.can_log import is_can_log
from gaze_dynamics.io.stills import is_still, stills_in
from gaze_dynamics.io.tables import TABLE_SUFFIXES
from gaze_dynamics.io.trackers.open import holds_gaze, is_gaze_file
from gaze_dynamics.jobs.cameras import Feed, is_cabin_video, match_cameras, match_only, with_cameras
from gaze_dynamics.jobs.gaze_source import GazeFileSource
from gaze_dynamics.jobs.logs import CanLogSource, ZoneLogSource
from gaze_dynamics.jobs.settings import patient_enough, unless_set
from gaze_dynamics.jobs.sources import (
    BagSource,
    CameraSource,
    Fed,
    Source,
    StillsSource,
    VideoSource,
    Warn,
)
from gaze_dynamics.pipeline.config import EYE, ROAD, Config

Role = Literal["cabin", "eye", "road"]
Kinds = dict[str, list[Path]]
_BAG_SUFFIXES = (".bag", ".mcap", ".db3")


class Recording(AbstractContextManager["Recording"]):
    """Iterates once over `(topic, record)`. `topics` are those fed; `cameras`, the cabin's."""

    def __init__(self, config: Config, sources: Iterable[Source]) -> None:
        with ExitStack() as stack:
            self.sources = [stack.enter_context(source) for source in sources]
            streams = [iter(source) for source in self.sources]
            firsts = [next(stream) for stream in streams]
            if firsts[1:]:
                _check_overlap(self.sources, firsts)
            self._close = stack.pop_all().close
        self._streams = [chain([first], rest) for first, rest in zip(firsts, streams, strict=True)]
        self.topics = tuple(topic for source in self.sources for topic in source.topics)
        self.cameras = [
            s.camera
            for s in self.sources
            if isinstance(s, CameraSource) and s.camera in config.cameras
        ]
        self.is_stills = isinstance(self.sources[0], StillsSource)
        if any(isinstance(s, GazeFileSource) and s.normalised for s in self.sources):
            config = unless_set(config, "eye_events", "field_width", 1.0)
        self.config = patient_enough(config, self.sources[-1].interval_s)  # the cabin's comes last

    def __iter__(self) -> Iterator[Fed]:
        if len(self._streams) == 1:
            return self._streams[0]
        if not all(isinstance(source, BagSource) for source in self.sources):
            return heapq.merge(*self._streams, key=lambda fed: fed[1].stamp)
        merged = heapq.merge(*map(_timed, self.sources, self._streams), key=lambda item: item[0])
        return (fed for _, fed in merged)

    def __exit__(self, *_: object) -> None:
        self._close()


def open_recording(
    paths: Sequence[Path | str],
    config: Config,
    warn: Warn = lambda _: None,
    role: Role = "cabin",
    paced: bool = False,
) -> Recording:
    """Check the inputs and open them. `warn` hears of damage and dropped records.

    `role` says what the pictures show. With "cabin", the settings may still name the others.
    Gaze comes in long blocks, unless it has company or is `paced` like a live sensor.
    """
    kinds: dict[str, list[Path]] = defaultdict(list)
    for path in map(Path, paths):
        kinds[_kind_of(path, config)].append(path)
    if not kinds:
        raise InputError("no input: give a video, a bag, stills, an eye tracker's file or a log")
    if not kinds.get("gaze") and role != EYE:  # one table may hold both
        kinds["gaze"] = [log for log in kinds.get("zone log", ()) if holds_gaze(log, None)]
    if role == EYE and kinds.get("gaze") and not kinds.keys() & {"video", "bag", "stills"}:
        role = "cabin"  # there are no pictures for it to describe
    config = with_role(config, role)
    if stills := kinds.get("stills"):
        if sum(map(bool, kinds.values())) > 1:
            raise InputError(f"{stills[0]}: stills have no clock, so they cannot join other inputs")
        camera = next(iter(config.cameras)) if role == "cabin" else role
        return Recording(config, [_stills(stills, config, camera, warn)])
    videos, bags = kinds["video"], kinds["bag"]
    if role != "cabin":
        feeds = match_only(role, videos, bags, config)
    else:
        in_cabin = len(bags) + sum(is_cabin_video(video, config) for video in videos)
        config = with_cameras(config, in_cabin)
        feeds = match_cameras(videos, bags, config)
    _check_logs(kinds, feeds, config, warn)
    config = _with_gaze_at_hand(config, kinds, feeds)
    company = sum(map(len, kinds.values())) > 1
    return Recording(config, _sources(kinds, feeds, config, warn, paced or company))


def with_role(config: Config, role: Role) -> Config:
    """`config`, with the camera that `role` names."""
    if role == EYE:
        config = config.changed(eye_tracker=None)
    return config if role == "cabin" else config.with_sensor(f"{role}_camera", {})


def _with_gaze_at_hand(config: Config, kinds: Kinds, feeds: Mapping[str, Feed]) -> Config:
    """Eye events come from the gaze that the recording has, whatever the car's settings name."""
    if EYE in feeds:
        return config
    config = config.changed(eye_camera=None)
    if kinds["gaze"]:
        return config.with_sensor("eye_tracker", {})
    return config.changed(eye_tracker=None)


def _check_logs(kinds: Kinds, feeds: Mapping[str, Feed], config: Config, warn: Warn) -> None:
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
    if filmed and (absent := [camera for camera in config.cameras if camera not in feeds]):
        warn(f"no input for camera {', '.join(absent)}")
    unfed = {
        "road_camera": ROAD not in feeds,
        "eye_camera": EYE not in feeds,
        "eye_tracker": not kinds["gaze"],
        "can": not kinds["CAN log"],
        "lidar": True,
        "autoware": True,
    }
    if absent := [name for name, lacks in unfed.items() if lacks and getattr(config, name)]:
        warn(f"no input was read for {', '.join(absent)}")


def _sources(
    kinds: Kinds, feeds: Mapping[str, Feed], config: Config, warn: Warn, paced: bool
) -> Iterator[Source]:
    """Context first, so that of records with one stamp, the cabin's finds it there."""
    if config.can:
        yield from (CanLogSource(path, config.can, warn) for path in kinds["CAN log"])
    yield from (GazeFileSource(path, config, warn, paced) for path in kinds["gaze"])
    for camera, (path, topic) in sorted(feeds.items(), key=lambda feed: feed[0] in config.cameras):
        if topic:
            yield BagSource(path, topic, config, camera, warn)
        else:
            yield VideoSource(path, config, camera, warn)
    yield from (ZoneLogSource(path, warn, not kinds["CAN log"]) for path in kinds["zone log"])


def _kind_of(path: Path, config: Config) -> str:
    try:
        size = path.stat().st_size
        if not os.access(path, os.R_OK):
            raise InputError(f"{path}: Permission denied")
        if is_gaze_file(path, config.gaze_columns):
            return "gaze"
        if path.is_dir():
            is_bag = (path / "metadata.yaml").exists() or any(
                file.suffix in (".mcap", ".db3") for file in path.iterdir()
            )
            return "bag" if is_bag else "stills"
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
    return "bag" if path.suffix in _BAG_SUFFIXES else "video"


def _stills(paths: Sequence[Path], config: Config, camera: str, warn: Warn) -> StillsSource:
    files = []
    for path in paths:
        if not (found := stills_in(path) if path.is_dir() else [path]):
            raise InputError(f"{path}: the folder is not a bag and holds no pictures")
        files += found
    name = str(paths[0]) + (f" and {len(paths) - 1} more" if paths[1:] else "")
    return StillsSource(name, files, config, camera, warn)


def _timed(source: Source, stream: Iterator[Fed]) -> Iterator[tuple[tuple[int, int], Fed]]:
    """Key records so that, when a bag loops, every camera ends one lap before any starts anew."""
    return (((source.clock.jumps, fed[1].stamp), fed) for fed in stream)


def _check_overlap(sources: Sequence[Source], firsts: Sequence[Fed]) -> None:
    starts = [seconds(record.stamp) for _, record in firsts]
    spans = sorted(
        (start, start + (source.duration_s or inf), source.name)
        for source, start in zip(sources, starts, strict=True)
    )
    _, reached, earlier = spans[0]
    for start, end, name in spans[1:]:
        if start > reached:
            raise InputError(
                f"{name} starts at {start:.1f} s, after {earlier} ends at {reached:.1f} s; "
                "inputs are one recording, so align them with a sensor's time_offset_s"
            )
        reached, earlier = max((reached, earlier), (end, name))
