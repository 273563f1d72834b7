"""An MCAP file: by its summary if it has one, and otherwise record by record."""

import struct
import zlib
from collections.abc import Collection, Iterator
from contextlib import suppress
from io import BytesIO
from pathlib import Path
from typing import Any

import lz4.frame
import zstandard
from mcap import records
from mcap.data_stream import ReadDataStream
from mcap.opcode import Opcode
from mcap.reader import SeekingReader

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

_MAGIC = b"\x89MCAP0\r\n"
_RECORD = struct.Struct("<BQ")  # opcode, length
_MESSAGE = struct.Struct("<H4xQ8x")  # channel, log time
_OF_MESSAGES = Opcode.SCHEMA, Opcode.CHANNEL, Opcode.MESSAGE, Opcode.CHUNK
_Record = tuple[int, memoryview]


class McapFile(Storage):
    """Walks the chunks itself, because the library's readers stop at the first damaged one."""

    def __init__(self, path: Path) -> None:
        super().__init__(path)
        self._size = path.stat().st_size
        self._schemas: dict[int, Any] = {}
        summary = None
        with path.open("rb") as file:
            if file.read(len(_MAGIC)) != _MAGIC:
                raise ValueError("not an MCAP file")
            file.seek(0)
            with suppress(Exception):  # the scan finds out what is wrong
                summary = SeekingReader(file).get_summary()
        if summary and _is_whole(summary):
            self._take(summary)
        else:
            self._index(self._scan())

    def read(self, block: Block, channels: Collection[int]) -> Iterator[Stored]:
        for _, _, outer in self._records(block.start, block.stop):
            for opcode, body in _unpacked(*outer):
                if opcode == Opcode.MESSAGE:
                    channel, arrival = _MESSAGE.unpack_from(body)
                    if channel in channels:
                        yield channel, arrival, bytes(body[_MESSAGE.size :])

    def _take(self, summary: Any) -> None:
        self._schemas = summary.schemas
        for channel in summary.channels.values():
            self._learn(channel)
        self.counts.update(summary.statistics.channel_message_counts)
        for chunk in summary.chunk_indexes:
            self._add_block(
                chunk.message_start_time,
                chunk.message_end_time,
                chunk.message_index_offsets or self.channels,
                chunk.chunk_start_offset,
                chunk.chunk_start_offset + chunk.chunk_length,
            )

    def _scan(self) -> Iterator[tuple[int, int, int, int, int]]:
        for start, stop, outer in self._records(len(_MAGIC), self._size):
            if outer[0] == Opcode.DATA_END:
                return
            try:
                for opcode, body in _unpacked(*outer):
                    if opcode == Opcode.MESSAGE:
                        channel, arrival = _MESSAGE.unpack_from(body)
                        yield channel, arrival, len(body), start, stop
                    elif opcode == Opcode.SCHEMA:
                        schema = records.Schema.read(_stream(body))
                        self._schemas[schema.id] = schema
                    elif opcode == Opcode.CHANNEL:
                        self._learn(records.Channel.read(_stream(body)))
            except Exception as error:
                self._skip_damage(CUT_SHORT if stop > self._size else first_line(error))
        raise EOFError(CUT_SHORT)

    def _records(self, start: int, stop: int) -> Iterator[tuple[int, int, _Record]]:
        """Yield records with their offsets. A truncated record is yielded only if it is a chunk."""
        with self.path.open("rb") as file:
            while start + _RECORD.size <= min(stop, self._size):
                file.seek(start)
                opcode, length = _RECORD.unpack(file.read(_RECORD.size))
                end = start + _RECORD.size + length
                if not opcode or (end > self._size and opcode != Opcode.CHUNK):
                    return  # a power cut also leaves zeros
                body = file.read(check_size(length)) if opcode in _OF_MESSAGES else b""
                yield start, end, (opcode, memoryview(body))
                start = end

    def _learn(self, channel: Any) -> None:
        schema = self._schemas.get(channel.schema_id)
        kind, text = (schema.name, schema.data.decode(errors="replace")) if schema else ("", "")
        self._add_channel(channel.id, Channel(channel.topic, kind, channel.message_encoding, text))


def _is_whole(summary: Any) -> bool:
    """Whether a summary has all that reading needs; each of its parts is optional in MCAP."""
    if not (summary.statistics and summary.chunk_indexes):
        return False
    counts = summary.statistics.channel_message_counts
    return (
        sum(counts.values()) == summary.statistics.message_count
        and counts.keys() <= summary.channels.keys()
        and all(c.schema_id in (0, *summary.schemas) for c in summary.channels.values())
    )


def _unpacked(opcode: int, body: memoryview) -> Iterator[_Record]:
    """The record, or those of a chunk."""
    if opcode != Opcode.CHUNK:
        return iter([(opcode, body)])
    return check_count(_inner(memoryview(_content(records.Chunk.read(_stream(body))))))


def _inner(content: memoryview) -> Iterator[_Record]:
    start = 0
    while start + _RECORD.size <= len(content):
        opcode, length = _RECORD.unpack_from(content, start)
        start += _RECORD.size + length
        if start > len(content):
            return
        yield opcode, content[start - length : start]


def _content(chunk: Any) -> bytes:
    """Decompress a chunk, or as much of it as survives if it is truncated."""
    size = check_size(chunk.uncompressed_size)
    content: bytes
    if chunk.compression == "zstd":
        content = zstandard.ZstdDecompressor().stream_reader(chunk.data).read(size)
    elif chunk.compression == "lz4":
        content = lz4.frame.LZ4FrameDecompressor().decompress(chunk.data, size)
    elif chunk.compression:
        raise ValueError(f"unknown compression {chunk.compression[:20]!r}")
    else:
        content = chunk.data
    if len(content) == size and chunk.uncompressed_crc not in (0, zlib.crc32(content)):
        raise ValueError("a chunk fails its checksum")
    return content


def _stream(body: memoryview) -> ReadDataStream:
    return ReadDataStream(BytesIO(body))
