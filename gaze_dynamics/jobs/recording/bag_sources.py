"""One sensor's records from a topic of a bag."""

from collections import deque
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cached_property
from itertools import islice
from typing import Any, NamedTuple, cast

import numpy as np

from gaze_dynamics.core.errors import InputError, Warn
from gaze_dynamics.core.records import (
    CanFrame,
    Frame,
    GazeSample,
    GazeZone,
    Intrinsics,
    Record,
    VehicleReport,
    VehicleState,
)
from gaze_dynamics.core.stamps import InputClock
from gaze_dynamics.io.bags.reader import BagMessage, BagReader
from gaze_dynamics.io.messages.sensors import decoders_for
from gaze_dynamics.jobs.recording.gaze_source import between_ticks
from gaze_dynamics.jobs.recording.sources import RATE_SAMPLE, CameraSource, Source, usual_step_s
from gaze_dynamics.pipeline.config import Config
from gaze_dynamics.pipeline.router import Fed
from gaze_dynamics.pipeline.stages.zone_classifier import GAZE_SAMPLE, GAZE_ZONE
from gaze_dynamics.pipeline.topics import TOLD_TOPICS, Topic, intrinsics_topic

_SHARE_STAMPS = CanFrame, VehicleReport, VehicleState
_WAITING_TRANSFORMS = 10_000
_LONGEST_BLOCK_S = 3600


class Route(NamedTuple):
    """Maps a bag's topics to the graph's: the sensor's own first, then any that describe it."""

    bag: BagReader
    topics: Mapping[str, Topic]


class BagSource(Source):
    """A source that reads from a bag. It does not close the bag, which other sources share."""

    kind = "bag"
    route: Route
    first_arrival = 0  # when the bag received this source's first record
    arrival = 0  # when it received the latest one

    @property
    def duration_s(self) -> float:
        return self.route.bag.duration_s

    def _follow(self, route: Route) -> None:
        self.route = route
        self._own = next(iter(route.topics))
        self.expected = route.bag.topics[self._own].messages

    def _decoded(self) -> Iterator[tuple[BagMessage, Record]]:
        bag, topics = self.route
        decoders = {
            name: decoders_for(topic.record)[bag.topics[name].type]
            for name, topic in topics.items()
        }
        for raw in bag.messages(topics):
            try:
                record = decoders[raw.topic](bag.deserialize(raw))
                if isinstance(record, GazeSample):
                    _check_block(record)
            except InputError as error:
                self._drop(f"{bag.path}: {raw.topic}: {error}")
            except (AttributeError, TypeError, ValueError) as error:
                self._drop(
                    f"{bag.path}: {raw.topic}: the bag defines its type differently: {error}"
                )
            else:
                if record is not None:
                    if not self.taken:
                        self.first_arrival = raw.arrival
                    self.arrival = raw.arrival
                    yield raw, record
        self._first_fault = self._first_fault or bag.last_fault


class BagCameraSource(BagSource, CameraSource):
    def __init__(self, bag: BagReader, topic: str, config: Config, camera: str, warn: Warn) -> None:
        super().__init__(f"{bag.path}: {topic}", config, camera, warn)
        self._image_topic = topic
        topics = {topic: self.topics[0]}
        info = intrinsics_topic(Topic(topic, Frame)).name
        if info in bag.topics_of(*decoders_for(Intrinsics)) and not self._intrinsics:
            topics[info] = self.topics[1]
        self._follow(Route(bag, topics))

    def _frames(self) -> Iterator[tuple[Frame, int]]:
        for raw, record in self._decoded():
            if isinstance(record, Frame):
                yield record, raw.arrival
            else:
                self._intrinsics = cast(Intrinsics, record)


class BagTopicSource(BagSource):
    """Any sensor but a camera. Transforms are yielded just before the sensor's next record."""

    def __init__(self, route: Route, warn: Warn) -> None:
        name, topic = next(iter(route.topics.items()))
        super().__init__(f"{route.bag.path}: {name}", warn)
        self.is_told = topic in TOLD_TOPICS
        keep_late = self.is_told or topic.record in _SHARE_STAMPS
        self.clock = InputClock(self.name, warn, topic.time_offset_s, keep_late)
        self.topics = tuple(route.topics.values())
        self.dispensable = topic.record is not GazeZone
        self.is_cabin = topic in (GAZE_ZONE, GAZE_SAMPLE)
        self._follow(route)

    @cached_property
    def interval_s(self) -> float:  # type: ignore[override]
        if self.topics[0].record is not GazeZone:
            return 0.0
        opening = islice(self.route.bag.messages([self._own]), RATE_SAMPLE)
        return usual_step_s(message.arrival for message in opening)

    def __iter__(self) -> Iterator[Fed]:
        topics, own = self.route.topics, self.topics[0]
        waiting: dict[str, deque[Any]] = {
            name: deque(maxlen=_WAITING_TRANSFORMS) for name in topics if name != self._own
        }
        for raw, record in self._decoded():
            if raw.topic != self._own:
                waiting[raw.topic].append(record)
                continue
            if (stamp := self.clock.admit(record.stamp, raw.arrival)) is None:
                continue
            record.stamp = stamp
            for name, transforms in waiting.items():
                while transforms:
                    yield topics[name], replace(transforms.popleft(), stamp=stamp)
            self.taken += 1
            if isinstance(record, GazeSample) and len(record.offsets) > 1:
                yield from ((own, block) for block in between_ticks(record))
            else:
                yield own, record
        if not self.taken:
            raise InputError(self._first_fault or f"{self.name}: no message could be read")


def _check_block(gaze: GazeSample) -> None:
    """Reject a malformed block of gaze here, as its stage's error would end the analysis."""
    columns = gaze.offsets, gaze.azimuth, gaze.elevation, gaze.eye_opening, gaze.confidence
    if len(set(map(len, columns))) > 1:
        raise InputError("the arrays differ in length")
    if not (np.abs(gaze.offsets) <= _LONGEST_BLOCK_S).all():
        raise InputError("an offset is not a number of seconds")
