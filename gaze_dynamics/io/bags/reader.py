"""Reads a bag of any format as a stream of messages, without ever modifying it."""

import heapq
import re
from collections import Counter
from collections.abc import Collection, Generator, Iterator
from contextlib import AbstractContextManager, ExitStack, suppress
from operator import attrgetter
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import zstandard

from gaze_dynamics.core.errors import InputError, Warn
from gaze_dynamics.core.stamps import SECOND, seconds
from gaze_dynamics.io.bags.definitions import (
    earlier_stores,
    is_current,
    known_store,
    ros2_name,
    store_for,
)
from gaze_dynamics.io.bags.files import list_files, open_storage
from gaze_dynamics.io.bags.storage import Block, Channel, Storage, check_size, first_line
from gaze_dynamics.io.bags.writer import serialized
from gaze_dynamics.io.messages.convert import record_from, record_named

_ZSTD_MAGIC = b"\x28\xb5\x2f\xfd"  # CDR starts with a zero
_WAITING_BYTES = 64 * 2**20
_SPLIT_NUMBER = re.compile(r"_(0|[1-9]\d{0,2})\..*")
_LONGEST_SPLIT_GAP = 10 * SECOND


class BagTopic(NamedTuple):
    type: str
    messages: int


class BagMessage(NamedTuple):
    """One message, still serialised. `arrival` is in nanoseconds."""

    topic: str
    arrival: int  # when the recorder received it
    data: bytes
    channel: Channel


class BagReader(AbstractContextManager["BagReader"]):
    """Reads a ROS 2 or ROS 1 bag, recovering what it can from a damaged one.

    `topics` lists those that hold messages, named with a leading slash. `warn` is called for
    everything that cannot be read, and `partial` is then true.
    """

    def __init__(self, path: Path, warn: Warn) -> None:
        self.path = path
        self.partial = False
        self.last_fault = ""
        self._warn = warn
        self._blocks: list[tuple[Storage, Block]] = []
        self._streams: Counter[str] = Counter()
        self._waiting: dict[tuple[int, str], list[BagMessage]] = {}
        self._waiting_bytes = 0
        with ExitStack() as self._cleanup:
            listing = list_files(path)
            self.files = listing.files
            self.topics = self._open(listing.files)
            if not listing.counts:
                self._refuse_separate_drives()
            for note in listing.notes:
                warn(f"{path}: {note}")
            for topic, listed in listing.counts.items():
                self._check_count(topic, self.topics.get(topic, BagTopic("", 0)).messages, listed)
            self._cleanup = self._cleanup.pop_all()
        self._blocks.sort(key=lambda item: item[1].earliest)
        blocks = [block for _, block in self._blocks]
        self.duration_s = seconds(
            max(b.latest for b in blocks) - blocks[0].earliest if blocks else 0
        )

    def _refuse_separate_drives(self) -> None:
        """Raise unless files without metadata are one bag: numbered parts, or adjoining times."""
        spans: dict[Storage, tuple[int, int]] = {}
        for storage, block in self._blocks:
            start, end = spans.get(storage, (block.earliest, block.latest))
            spans[storage] = min(start, block.earliest), max(end, block.latest)
        if len({_SPLIT_NUMBER.sub("", file.name) for file in self.files}) == 1:
            return
        reached = None
        for start, end in sorted(spans.values()):
            if reached is not None and start - reached > _LONGEST_SPLIT_GAP:
                raise InputError(
                    f"{self.path}: its files lie {seconds(start - reached):.0f} s apart, so they "
                    "are separate recordings; give one, or give them all to `batch`"
                )
            reached = max(end, reached or end)

    def topics_of(self, *types: str) -> list[str]:
        return [name for name, topic in self.topics.items() if topic.type in types]

    def messages(self, topics: Collection[str]) -> Generator[BagMessage, None, None]:
        """The messages in order of arrival.

        Streams that run side by side share their reading: a block is decompressed once for all.
        """
        topics = list(topics)
        counts: Counter[str] = Counter()
        self._streams.update(topics)
        try:
            for message in self._merged(topics):
                counts[message.topic] += 1
                yield message
        finally:
            self._streams -= Counter(topics)
        for topic in topics:
            self._check_count(topic, counts[topic], self.topics[topic].messages)

    def deserialize(self, message: BagMessage) -> Any:
        """Decode a message, or raise InputError if it is malformed.

        If it does not fit the expected definition, the earlier definitions are tried too.
        """
        channel = message.channel
        try:
            store = store_for(channel)
            if channel.encoding == "ros1":
                return store.deserialize_ros1(message.data, channel.type)
            return store.deserialize_cdr(_plain(message.data), channel.type)
        except Exception as error:  # the type depends on where the bytes run out
            for store in earlier_stores(channel):
                with suppress(Exception):
                    return store.deserialize_cdr(_plain(message.data), channel.type)
            raise InputError(f"malformed message: {first_line(error)}") from None

    def as_cdr(self, message: BagMessage) -> bytes:
        """Return the bytes that a ROS 2 publisher would send. Our old messages are upgraded."""
        channel = message.channel
        try:
            if (record := record_named(channel.type)) and not is_current(channel):
                return serialized(record_from(self.deserialize(message), record))
            if channel.encoding == "ros1":
                kind = ros2_name(channel.type)
                return bytes(known_store(kind).ros1_to_cdr(message.data, kind))
            return _plain(message.data)
        except InputError:
            raise
        except Exception as error:
            raise InputError(f"malformed message: {first_line(error)}") from None

    def close(self) -> None:
        self._cleanup.close()

    def __exit__(self, *_: object) -> None:
        self.close()

    def _open(self, files: Collection[Path]) -> dict[str, BagTopic]:
        topics: dict[str, BagTopic] = {}
        faults = []
        for file in files:
            name = "" if file == self.path else f"{file.name}: "
            try:
                storage = open_storage(file, self._scratch)
            except Exception as error:  # damage surfaces as any storage library's error
                faults.append(name + (getattr(error, "strerror", None) or first_line(error)))
                continue
            self._blocks += [(storage, block) for block in storage.blocks]
            faults += [name + storage.damage] if storage.damage else []
            for number, count in (+storage.counts).items():
                if channel := storage.channels.get(number):
                    kind, earlier = topics.get(channel.topic, (channel.type, 0))
                    topics[channel.topic] = BagTopic(kind, earlier + count)
                else:
                    faults.append(f"{name}{count} messages belong to no topic")
        if not files or (faults and not topics):
            cause = faults[0] if faults else "it has no storage file"
            raise InputError(f"{self.path}: cannot be read as a bag: {cause}")
        for fault in faults:
            self._fault(fault)
        return dict(sorted(topics.items()))

    def _scratch(self) -> Path:
        return Path(self._cleanup.enter_context(TemporaryDirectory(prefix="gaze_dynamics_")))

    def _merged(self, topics: Collection[str]) -> Iterator[BagMessage]:
        """Merge blocks by arrival. They may overlap, so each is read when its start is reached."""
        heads: list[tuple[int, int, BagMessage, Iterator[BagMessage]]] = []

        def drain(until: float) -> Iterator[BagMessage]:
            while heads and heads[0][0] <= until:
                _, index, message, rest = heads[0]
                if following := next(rest, None):
                    heapq.heapreplace(heads, (following.arrival, index, following, rest))
                else:
                    heapq.heappop(heads)
                yield message

        for index, (_, block) in enumerate(self._blocks):
            yield from drain(block.earliest)
            messages = iter(self._take(index, topics))
            if first := next(messages, None):
                heapq.heappush(heads, (first.arrival, index, first, messages))
        yield from drain(float("inf"))

    def _take(self, index: int, topics: Collection[str]) -> list[BagMessage]:
        storage, block = self._blocks[index]
        held = {storage.channels[n].topic for n in block.channels if n in storage.channels}
        mine = [topic for topic in topics if topic in held]
        if any((index, topic) not in self._waiting for topic in mine):
            self._read(
                index, {t for t in held if t in self._streams and (index, t) not in self._waiting}
            )
        messages = [message for topic in mine for message in self._remove((index, topic))]
        # A stream that lags this far will read them again.
        while self._waiting_bytes > _WAITING_BYTES:
            self._remove(next(iter(self._waiting)))
        return sorted(messages, key=attrgetter("arrival"))

    def _read(self, index: int, topics: Collection[str]) -> None:
        storage, block = self._blocks[index]
        channels = {
            n: channel for n, channel in storage.channels.items() if channel.topic in topics
        }
        found: dict[str, list[BagMessage]] = {topic: [] for topic in topics}
        try:
            for number, arrival, data in storage.read(block, channels):
                channel = channels[number]
                found[channel.topic].append(BagMessage(channel.topic, arrival, data, channel))
        except Exception as error:
            if not storage.damage:
                self._fault(f"{storage.path.name} is damaged: {first_line(error)}")
        for topic, messages in found.items():
            self._waiting[index, topic] = messages
            self._waiting_bytes += _size(messages)

    def _remove(self, key: tuple[int, str]) -> list[BagMessage]:
        messages = self._waiting.pop(key)
        self._waiting_bytes -= _size(messages)
        return messages

    def _check_count(self, topic: str, count: int, held: int) -> None:
        if count < held:
            self._fault(f"{topic}: only {count} of {held} messages could be read")

    def _fault(self, fault: str) -> None:
        self.partial = True
        self.last_fault = f"{self.path}: {fault}"
        self._warn(f"{self.last_fault}; the results are partial")


def _size(messages: list[BagMessage]) -> int:
    return sum(len(message.data) + 200 for message in messages) + 200  # 200 for Python's overhead


def _plain(data: bytes) -> bytes:
    """Decompress a message if it starts like zstd. The metadata that would say so may be lost."""
    if not data.startswith(_ZSTD_MAGIC):
        return data
    reader, parts, size = zstandard.ZstdDecompressor().stream_reader(data), [], 0
    while part := reader.read(2**20):
        parts.append(part)
        size = check_size(size + len(part))
    return b"".join(parts)
