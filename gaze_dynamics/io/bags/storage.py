"""The model shared by all bag formats: channels, and blocks of their messages."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple, TypeVar

from rosbags.typesys.msg import normalize_msgtype

MAX_BLOCK_BYTES = 2**30  # recorders write chunks of about a megabyte, or of one message
MAX_CHUNK_RECORDS = 2_000_000
CUT_SHORT = "the file is cut short"
_GATHERED_BYTES = 2**20

_Record = TypeVar("_Record")
Stored = tuple[int, int, bytes]  # a message's channel, time of arrival and data


class Channel(NamedTuple):
    topic: str
    type: str
    encoding: str  # of its messages: cdr or ros1
    definition: str = ""


class Block(NamedTuple):
    """Messages that are read together. `start` and `stop` are positions in their storage."""

    earliest: int
    latest: int
    channels: frozenset[int]
    start: int
    stop: int


class Storage:
    """One file of a bag. Opening it fills in what it holds, and `damage` if it is not whole."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.channels: dict[int, Channel] = {}
        self.counts: Counter[int] = Counter()
        self.blocks: list[Block] = []
        self.damage = ""
        self._after_damage = False
        self._channel_sets: dict[frozenset[int], frozenset[int]] = {}

    def read(self, block: Block, channels: Collection[int]) -> Iterator[Stored]:
        """Yield a block's messages on these channels. Damage raises the library's own errors."""
        raise NotImplementedError

    def _add_channel(self, number: int, channel: Channel) -> None:
        kind = channel.type and normalize_msgtype(channel.type)
        self.channels[number] = channel._replace(topic=absolute(channel.topic), type=kind)

    def _add_block(
        self, earliest: int, latest: int, channels: Collection[int], start: int, stop: int
    ) -> None:
        held = frozenset(channels)
        held = self._channel_sets.setdefault(held, held)  # many blocks, of few kinds
        self.blocks.append(Block(earliest, latest, held, start, stop))

    def _skip_damage(self, damage: str) -> None:
        """Record damage while indexing, and start a new block, since reading stops at damage."""
        self.damage, self._after_damage = damage, True

    def _index(self, messages: Iterator[tuple[int, int, int, int, int]]) -> None:
        """Make the index that the file lacks, from as many messages as can be read.

        Each gives its channel, arrival and size, then the start and stop of what holds it.
        """
        arrivals: list[int] = []
        channels: set[int] = set()
        first = last = size = 0
        try:
            for channel, arrival, length, start, stop in messages:
                if arrivals and start >= last and (size >= _GATHERED_BYTES or self._after_damage):
                    self._add_block(min(arrivals), max(arrivals), channels, first, last)
                    arrivals, channels, size = [], set(), 0
                if not arrivals:
                    first, self._after_damage = start, False
                arrivals.append(int(arrival))
                channels.add(channel)
                self.counts[channel] += 1
                last, size = stop, size + length + 100  # 100 for Python's overhead per message
        except Exception as error:
            self.damage = self.damage or first_line(error)
        if arrivals:
            self._add_block(min(arrivals), max(arrivals), channels, first, last)


def check_size(size: int) -> int:
    """Return a record's size in bytes, or raise ValueError if it is too large to read."""
    if size > MAX_BLOCK_BYTES:
        raise ValueError(f"a record of {size:,} bytes; the limit is {MAX_BLOCK_BYTES:,}")
    return size


def check_count(records: Iterable[_Record]) -> Iterator[_Record]:
    """Pass on a chunk's records, up to a limit: millions of tiny ones fit in a small file."""
    for count, record in enumerate(records):
        if count == MAX_CHUNK_RECORDS:
            raise ValueError(f"a chunk holds over {MAX_CHUNK_RECORDS:,} records")
        yield record


def absolute(topic: str) -> str:
    return "/" + topic.removeprefix("/")


def first_line(error: Exception) -> str:
    return (str(error).strip() or type(error).__name__).splitlines()[0][:200]
