"""Finds the bags' topics for the CAN bus, the LIDAR and the other sensors that are not cameras."""

from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from gaze_dynamics.core import records
from gaze_dynamics.core.errors import InputError, Warn
from gaze_dynamics.io.bags.reader import BagReader
from gaze_dynamics.io.messages.sensors import decoders_for
from gaze_dynamics.io.vehicle import autoware_reports
from gaze_dynamics.jobs.recording.bag_sources import Route
from gaze_dynamics.jobs.recording.cameras import listed, topic_named
from gaze_dynamics.pipeline.config import Config
from gaze_dynamics.pipeline.sensors import Autoware, CanBus, EyeTracker, Lidar
from gaze_dynamics.pipeline.stages.lane import LANE
from gaze_dynamics.pipeline.stages.surroundings import SURROUNDINGS
from gaze_dynamics.pipeline.stages.vehicle import VEHICLE_STATE, report_topics
from gaze_dynamics.pipeline.stages.zone_classifier import GAZE_SAMPLE, GAZE_ZONE
from gaze_dynamics.pipeline.topics import (
    STATIC_TRANSFORMS,
    TOLD_TOPICS,
    TRANSFORMS,
    Topic,
    sensor_topic,
)


class _Found(NamedTuple):
    bag: BagReader
    name: str


class TopicFinder:
    """Looks in the bags for the sensors that no other input provides.

    Call the method for each sensor wanted, then read `config` and `routes`. A sensor that is found
    is enabled in `config`. Raw sensor data is preferred to our own recorded outputs.
    """

    def __init__(self, bags: Sequence[BagReader], config: Config, warn: Warn) -> None:
        self.config = config
        self.routes: list[Route] = []
        self.blocks: set[str] = set()  # the settings blocks for which a topic was found
        self.unread: list[str] = []  # why each candidate topic was not read
        self.has_zones = False
        self._bags = bags
        self._warn = warn

    def vehicle(self) -> None:
        can = self.config.can
        if can and (found := self._choose(records.CanFrame, can.topic, "can.topic")):
            self._add("can", found, sensor_topic(can.topic, records.CanFrame, can))
            return
        if not can and (buses := self._candidates(decoders_for(records.CanFrame))):
            self._note_unread(buses, "CAN frames need --vehicle and --dbc; not read:")
        if not self._reports():
            self._recorded(VEHICLE_STATE)

    def surroundings(self) -> None:
        """Prefer Autoware's objects to an unconfigured LIDAR: its bags hold many clouds."""
        if not ((self.config.lidar and self._lidar()) or self._objects() or self._lidar()):
            self._recorded(SURROUNDINGS)

    def lane(self) -> None:
        self._recorded(LANE)

    def eye_tracker(self) -> bool:
        tracker = self.config.eye_tracker or EyeTracker()
        found = self._choose(records.GazeSample, tracker.topic, "eye_tracker.topic")
        if found:
            self._add(
                "eye_tracker", found, sensor_topic(tracker.topic, records.GazeSample, tracker)
            )
        return bool(found)

    def cabin_gaze(self) -> None:
        if any(_is_cabin_gaze(name) for bag in self._bags for name in bag.topics):
            self._recorded(GAZE_SAMPLE)

    def zones(self) -> None:
        self.has_zones = self._recorded(GAZE_ZONE)

    def requests_and_commands(self) -> None:
        for topic in TOLD_TOPICS:
            self._recorded(topic)

    def _reports(self) -> bool:
        topics = report_topics(self.config.autoware or Autoware())
        for topic, kind in zip(topics, autoware_reports.DECODERS, strict=True):
            key = "autoware.status_namespace"
            if found := self._choose(records.VehicleReport, topic.name, key, [kind]):
                self._add("autoware", found, topic)
                self.config = self.config.changed(can=None)
        return "autoware" in self.blocks

    def _lidar(self) -> bool:
        lidar = self.config.lidar or Lidar()
        if found := self._choose(records.Cloud, lidar.topic, "lidar.topic"):
            topic = sensor_topic(lidar.topic, records.Cloud, lidar)
            self._add("lidar", found, topic, STATIC_TRANSFORMS)
        return bool(found)

    def _objects(self) -> bool:
        autoware = self.config.autoware or Autoware()
        if found := self._choose(records.Objects, autoware.objects_topic, "autoware.objects_topic"):
            topic = sensor_topic(autoware.objects_topic, records.Objects, autoware)
            self._add("autoware", found, topic, STATIC_TRANSFORMS, TRANSFORMS)
            self.config = self.config.changed(lidar=None)
        return bool(found)

    def _recorded(self, topic: Topic) -> bool:
        if found := self._choose(topic.record, topic.name):
            self.routes.append(Route(found.bag, {found.name: topic}))
        return bool(found)

    def _add(self, block: str, found: _Found, topic: Topic, *transforms: Topic) -> None:
        topics = {found.name: topic}
        for frames in transforms:
            held = found.bag.topics_of(*decoders_for(frames.record))
            if name := topic_named(frames.name.removeprefix("/"), held):
                topics[name] = frames
        self.routes.append(Route(found.bag, topics))
        self.blocks.add(block)
        if not getattr(self.config, block):
            self.config = self.config.with_sensor(block, {})

    def _choose(
        self, record: type[records.Record], name: str, key: str = "", types: Collection[str] = ()
    ) -> _Found | None:
        """Find the topic `name`, or else the only one of its type. `key` is `name`'s setting."""
        choices = self._candidates(types or decoders_for(record))
        if not choices:
            self._note_other_type(name)
        block, _, field = key.partition(".")
        settings = getattr(self.config, block, None)
        chosen = (
            settings is not None and getattr(settings, field) != _DEFAULTS[block][field].default
        )
        if block == "eye_tracker" and not chosen:
            choices = [found for found in choices if not _is_cabin_gaze(found.name)]
        named = topic_named(name, [found.name for found in choices])
        fitting = [found for found in choices if found.name == named] or ([] if chosen else choices)
        if len(fitting) == 1 or not choices:
            return next(iter(fitting), None)
        problem = f"several {record.__name__} topics" if fitting else f"nothing on {name}"
        problem = problem.replace("CanFrame", "CAN").replace("Cloud", "point cloud")
        if len({found.name for found in fitting}) == 1:
            problem += "; the files of a split bag are given as their folder:"
        else:
            problem += f"; set {key} to one of" if key else f"; none is {name}:"
        if settings is not None:
            raise InputError(_naming(choices, problem))
        self._note_unread(choices, f"not read: {problem}")
        return None

    def _note_other_type(self, name: str) -> None:
        """Warn if the topic has a type that we cannot read, such as the old `autoware_auto_*`."""
        for bag in self._bags:
            if held := topic_named(name, list(bag.topics)):
                self._note_unread([_Found(bag, held)], f"{bag.topics[held].type} is not read:")

    def _candidates(self, types: Iterable[str]) -> list[_Found]:
        return [_Found(bag, name) for bag in self._bags for name in bag.topics_of(*types)]

    def _note_unread(self, choices: Sequence[_Found], text: str) -> None:
        self.unread.append(_naming(choices, text))
        self._warn(self.unread[-1])


_DEFAULTS = {
    "can": CanBus.model_fields,
    "lidar": Lidar.model_fields,
    "autoware": Autoware.model_fields,
    "eye_tracker": EyeTracker.model_fields,
}


def _is_cabin_gaze(name: str) -> bool:
    return name.endswith(f"/{GAZE_SAMPLE.name}")


def _naming(choices: Sequence[_Found], text: str) -> str:
    return f"{choices[0].bag.path}: {text} {listed([found.name for found in choices])}"
