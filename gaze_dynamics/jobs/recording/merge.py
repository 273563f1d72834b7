"""Several sources as one stream of records, merged by stamp."""

import heapq
from collections import deque
from collections.abc import Generator, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, ExitStack
from itertools import chain, islice
from pathlib import Path

from gaze_dynamics.core.errors import InputError, Warn
from gaze_dynamics.core.records import Frame
from gaze_dynamics.core.stamps import seconds
from gaze_dynamics.io.bags.reader import BagReader
from gaze_dynamics.jobs.recording.bag_sources import BagSource, BagTopicSource
from gaze_dynamics.jobs.recording.gaze_source import GazeFileSource
from gaze_dynamics.jobs.recording.laps import merge_laps
from gaze_dynamics.jobs.recording.logs import CanLogSource, ZoneLogSource
from gaze_dynamics.jobs.recording.sources import CameraSource, Source, StillsSource
from gaze_dynamics.jobs.recording.told import among_sensors
from gaze_dynamics.jobs.settings import for_normalised_gaze, for_slow_recording
from gaze_dynamics.pipeline.config import Config
from gaze_dynamics.pipeline.router import Fed
from gaze_dynamics.pipeline.stages.zone_classifier import GAZE_ZONE

_PICTURES = 6  # how many to read ahead: enough to smooth over key frames and detector runs
_MOST_BETWEEN_PICTURES = 100


class Recording(AbstractContextManager["Recording"]):
    """A recording, which can be iterated once for its `(topic, record)` pairs in stamp order.

    `topics` are the topics that it feeds, and `cameras` names its cabin cameras. Leaving the
    context closes the sources and the `bags` that they read.
    """

    def __init__(
        self, config: Config, sources: Iterable[Source], warn: Warn, bags: Sequence[BagReader] = ()
    ) -> None:
        with ExitStack() as stack:
            for bag in bags:
                stack.enter_context(bag)
            started = _start([stack.enter_context(source) for source in sources], warn)
            _settle_dates(started)
            self.starts = {source: first[1].stamp for source, (first, _) in started.items()}
            self._told = _told_beside_the_cabin(list(started))
            if len(started) > 1:
                timed = {s: start for s, start in self.starts.items() if s not in self._told}
                kept = {*_overlapping(timed, warn), *self._told}
                self.starts = {s: start for s, start in self.starts.items() if s in kept}
            self._close = stack.pop_all().close
        self._bags = bags
        self._warn = warn
        self.sources = list(self.starts)
        self._streams: list[Iterator[Fed]] = [
            chain([first], rest) for first, rest in map(started.__getitem__, self.sources)
        ]
        self.topics = tuple(topic for source in self.sources for topic in source.topics)
        self.cameras = [
            s.camera
            for s in self.sources
            if isinstance(s, CameraSource) and s.camera in config.cameras
        ]
        self.is_stills = isinstance(self.sources[0], StillsSource)
        if any(isinstance(s, GazeFileSource) and s.normalised for s in self.sources):
            config = for_normalised_gaze(config)
        self.config = for_slow_recording(
            config, self.sources[-1].interval_s
        )  # the cabin comes last

    @property
    def partial(self) -> bool:
        """Whether part of a bag has been found to be unreadable so far."""
        return any(bag.partial for bag in self._bags)

    @property
    def padded(self) -> bool:
        """Whether `no_input` zones were filled in by a stage, not read from a user's log."""
        return not any(isinstance(s, ZoneLogSource) and s.is_plain for s in self.sources)

    @property
    def may_outlast_cabin(self) -> bool:
        """Whether records may fall before or after the time that the cabin input covers.

        They may come from another input, or from one that was present when stored zones were made.
        """
        zones = GAZE_ZONE in self.topics
        return bool(zones or self.cameras) if self.sources[1:] else zones and self.padded

    @property
    def has_pictures(self) -> bool:
        return any(isinstance(source, CameraSource) for source in self.sources)

    @property
    def bag_files(self) -> list[Path]:
        return [file for bag in self._bags for file in bag.files]

    def check_output(self, folder: Path) -> None:
        """Refuse a bag's own folder, since the bag of results would become part of that bag."""
        for bag in self._bags:
            if folder.resolve() == bag.path.resolve():
                raise InputError(f"{folder}: the results cannot go into the bag's own folder")

    def __iter__(self) -> Iterator[Fed]:
        if len(self._streams) == 1:
            return self._streams[0]
        from_bags = [source for source in self.sources if isinstance(source, BagSource)]
        if len(from_bags) < len(self.sources):
            return heapq.merge(*self._streams, key=lambda fed: fed[1].stamp)
        streams = dict(zip(from_bags, self._streams, strict=True))
        told = {source: streams.pop(source) for source in self._told}
        return among_sensors(merge_laps(streams, self._warn), told)

    def __exit__(self, *_: object) -> None:
        self._close()


def _start(sources: Sequence[Source], warn: Warn) -> dict[Source, tuple[Fed, Iterator[Fed]]]:
    """Start each usable source, and return its first record and an iterator over the rest."""
    started: dict[Source, tuple[Fed, Iterator[Fed]]] = {}
    for source in sources:
        stream = iter(source)
        try:
            started[source] = next(stream), stream
        except InputError as error:
            if not source.dispensable or (source is sources[-1] and not started):
                raise
            warn(f"left out: {error}")
    return started


def _told_beside_the_cabin(sources: Sequence[Source]) -> list[BagSource]:
    """The requests and commands that need no clock, as the cabin's own bag shows their place."""
    from_bags = [source for source in sources if isinstance(source, BagSource)]
    if len(from_bags) < len(sources):
        return []
    bag = from_bags[-1].route.bag
    return [
        s for s in from_bags if isinstance(s, BagTopicSource) and s.is_told and s.route.bag is bag
    ]


def _settle_dates(started: dict[Source, tuple[Fed, Iterator[Fed]]]) -> None:
    """Choose each CAN log's clock: an `.asc` log has both a date and a time since its start."""
    starts = {source: first[1].stamp for source, (first, _) in started.items()}
    cabin = list(starts.values())[-1]
    for source, start in starts.items():
        if isinstance(source, CanLogSource) and source.drop_date(start - cabin):
            stream = iter(source)
            started[source] = next(stream), stream


def _overlapping(starts: dict[Source, int], warn: Warn) -> dict[Source, int]:
    """Keep the sources that overlap in time.

    One that does not is left out with a warning if it is dispensable, and is otherwise an error.
    """
    needed = {source: start for source, start in starts.items() if not source.dispensable}
    needed = needed or dict([starts.copy().popitem()])
    if problem := _gap(needed):
        raise InputError(problem)
    kept = {}
    for source, start in starts.items():
        if source not in needed and (problem := _gap(needed | {source: start})):
            warn(f"{source.name} is left out: {problem}")
        else:
            kept[source] = start
    return kept


def _gap(starts: dict[Source, int]) -> str:
    """Describe the first gap in time between the sources; empty if there is none."""
    starts_s = {source: seconds(start) for source, start in starts.items()}
    latest = max(starts_s.values())
    spans = sorted(
        (start, start + source.length_s(latest - start), source.name)
        for source, start in starts_s.items()
    )
    _, reached, earlier = spans[0]
    for start, end, name in spans[1:]:
        if start > reached:
            return (
                f"{name} starts at {start:.1f} s, after {earlier} ends at {reached:.1f} s; "
                "inputs are one recording, so align them with a sensor's time_offset_s"
            )
        reached, earlier = max((reached, earlier), (end, name))
    return ""


def read_ahead(records: Iterable[Fed]) -> Generator[Fed, None, None]:
    """Yield the same records, decoding the next pictures in a second thread meanwhile.

    An error is raised at its place in the stream. Close this generator before closing its source.
    """
    stream, reader = iter(records), ThreadPoolExecutor(1, "read_ahead")
    try:
        pending = deque(reader.submit(_through_picture, stream) for _ in range(_PICTURES))
        while batch := pending.popleft().result():
            pending.append(reader.submit(_through_picture, stream))
            yield from batch
    finally:
        reader.shutdown(cancel_futures=True)


def _through_picture(stream: Iterator[Fed]) -> list[Fed]:
    batch = []
    for fed in islice(stream, _MOST_BETWEEN_PICTURES):
        batch.append(fed)
        if isinstance(fed[1], Frame):
            break
    return batch
