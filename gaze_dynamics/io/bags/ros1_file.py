"""A ROS 1 bag: by its index if it has one, and otherwise record by record."""

import bz2
import struct
from collections import Counter
from collections.abc import Collection, Iterator
from functools import partial
from io import BytesIO
from pathlib import Path
from typing import BinaryIO

import lz4.frame
from rosbags.rosbag1.reader import Header, RecordType, read_uint32

from gaze_dynamics.io.bags.storage import (
    CUT_SHORT,
    Block,
    Channel,
    Storage,
    Stored,
    check_count,
    check_size,
    first_line,
)

_MAGIC = b"#ROSBAG V2.0\n"
_DECOMPRESSORS = {"bz2": bz2.BZ2Decompressor, "lz4": lz4.frame.LZ4FrameDecompressor}
_Record = tuple[Header, bytes]


class Ros1File(Storage):
    """Used instead of rosbags' reader, which needs the index and keeps all of it in memory."""

    def __init__(self, path: Path) -> None:
        super().__init__(path)
        self._size = path.stat().st_size
        with path.open("rb") as file:
            if file.read(len(_MAGIC)) != _MAGIC:
                raise ValueError("not a ROS 1 bag of version 2.0")
            head = Header.read(file, RecordType.BAGHEADER)
        if head.get("encryptor"):
            raise ValueError("it is encrypted")
        try:
            self._read_index(head)
        except Exception:
            self.blocks, self.counts = [], Counter()
            self._index(self._scan())
            # The recorder never closed it, or its end is lost. Either way, messages may be missing.
            self.damage = self.damage or CUT_SHORT

    def read(self, block: Block, channels: Collection[int]) -> Iterator[Stored]:
        for _, _, outer in self._records(block.start, block.stop):
            for header, data in _unpacked(*outer):
                is_message = header.get_uint8("op") == RecordType.MSGDATA
                if is_message and (channel := header.get_uint32("conn")) in channels:
                    yield channel, header.get_time("time"), data

    def _read_index(self, head: Header) -> None:
        if not len(_MAGIC) < (index := head.get_uint64("index_pos")) <= self._size:
            raise EOFError
        for _, _, (header, data) in self._records(index, self._size):
            if header.get_uint8("op") == RecordType.CONNECTION:
                self._learn(header, data)
            else:
                counts = dict(struct.iter_unpack("<II", data))
                self.counts.update(counts)
                times = header.get_time("start_time"), header.get_time("end_time")
                start = header.get_uint64("chunk_pos")
                self._add_block(*times, counts, start, start + 1)
        if len(self.blocks) != head.get_uint32("chunk_count"):
            raise EOFError

    def _scan(self) -> Iterator[tuple[int, int, int, int, int]]:
        for start, stop, outer in self._records(len(_MAGIC), self._size):
            try:
                for header, data in _unpacked(*outer):
                    kind = header.get_uint8("op")
                    if kind == RecordType.CONNECTION:
                        self._learn(header, data)
                    elif kind == RecordType.MSGDATA:
                        channel = header.get_uint32("conn")
                        yield channel, header.get_time("time"), len(data), start, stop
            except Exception as error:
                self._skip_damage(CUT_SHORT if stop >= self._size else first_line(error))

    def _records(self, start: int, stop: int) -> Iterator[tuple[int, int, _Record]]:
        """Those that start before `stop`, each with its start and stop."""
        with self.path.open("rb") as file:
            file.seek(start)
            while start < stop and (record := _record(file, self._size)):
                yield start, file.tell(), record
                start = file.tell()

    def _learn(self, header: Header, data: bytes) -> None:
        details = Header.read(BytesIO(struct.pack("<I", len(data)) + data))
        kind, text = details.get_string("type"), details["message_definition"]
        channel = Channel(header.get_string("topic"), kind, "ros1", text.decode(errors="replace"))
        self._add_channel(header.get_uint32("conn"), channel)


def _record(file: BinaryIO, size: int) -> _Record | None:
    """Read the next record. Return None at the end, or if it is truncated and not a chunk."""
    start = file.tell()
    if start + 8 > size or start + 8 + check_size(read_uint32(file)) > size:
        return None
    file.seek(start)
    header = Header.read(file)
    data = file.read(length := check_size(read_uint32(file)))
    usable = len(data) == length or header.get_uint8("op") == RecordType.CHUNK
    return (header, data) if usable else None


def _unpacked(header: Header, data: bytes) -> Iterator[_Record]:
    """The record, or as many of a chunk's as there are."""
    if header.get_uint8("op") != RecordType.CHUNK:
        yield header, data
        return
    if (compression := header.get_string("compression")) != "none":
        size = check_size(header.get_uint32("size"))
        data = _DECOMPRESSORS[compression]().decompress(data, size)
    yield from check_count(iter(partial(_record, BytesIO(data), len(data)), None))
