"""Our records as an MCAP file that carries its own message definitions."""

import json
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from mcap.writer import Writer

from gaze_dynamics.core.records import Record
from gaze_dynamics.io.bags.definitions import known_store
from gaze_dynamics.io.bags.storage import absolute
from gaze_dynamics.io.messages.convert import MessageMaker, message_name

FLUSH_S = 2.0
_CHUNK_BYTES = 2**20
_MESSAGES = MessageMaker(lambda kind: known_store(kind).types[kind])
# rosbag2 plays a topic as volatile unless the bag says otherwise, and wants every key.
_LATCHED = {
    **dict.fromkeys(("history", "depth", "reliability", "durability", "liveliness"), 1),
    **{
        duration: {"sec": 0, "nsec": 0}
        for duration in ("deadline", "lifespan", "liveliness_lease_duration")
    },
    "avoid_ros_namespace_conventions": False,
}


def serialized(record: Record) -> bytes:
    """Return the bytes of a record's message, in ROS 2's CDR encoding."""
    record_type: type = type(record)
    kind, serialize = _serializer(record_type)
    return bytes(serialize(_MESSAGES.message(record), kind))


@cache
def _serializer(record: type) -> tuple[str, Callable[[Any, str], memoryview]]:
    kind = message_name(record)
    return kind, known_store(kind).serialize_cdr


@dataclass(slots=True)
class _Channel:
    topic: str
    kind: str
    latched: bool
    log_time: int = 0
    number: int = 0  # once it is in the file


class BagWriter:
    """Writes records to an MCAP file.

    If the process is killed, everything that was added more than `FLUSH_S` before the latest record
    is still in the file.
    """

    def __init__(self, path: Path) -> None:
        self._file = path.open("wb")
        self._writer: Any = Writer(self._file, chunk_size=2 * _CHUNK_BYTES)
        self._writer.start(profile="ros2", library="gaze_dynamics")
        # Ctrl-C interrupts only the main thread, so there it cannot leave half a record.
        self._worker = ThreadPoolExecutor(1)
        self._channels: dict[str, _Channel] = {}
        self._pending: list[tuple[_Channel, int, bytes]] = []
        self._pending_bytes = 0
        self._flush_at = 0.0

    def add(self, topic: str, record: Record, latched: bool = False) -> None:
        """Add a record. Its log time is its stamp, kept from going back as players sort by it."""
        if (channel := self._channels.get(topic)) is None:
            channel = self._channels[topic] = _Channel(topic, message_name(type(record)), latched)
        data = serialized(record)
        if record.stamp > channel.log_time:
            channel.log_time = int(record.stamp)
        self._pending.append((channel, channel.log_time, data))
        self._pending_bytes += len(data)
        if self._pending_bytes >= _CHUNK_BYTES or time.monotonic() >= self._flush_at:
            self.flush()

    def close(self) -> None:
        with self._file, self._worker:
            self.flush()
            self._worker.submit(self._writer.finish).result()

    def flush(self) -> None:
        self._pending_bytes, self._flush_at = 0, time.monotonic() + FLUSH_S
        self._worker.submit(self._write_pending).result()

    def _write_pending(self) -> None:
        pending, self._pending = self._pending, []
        for channel, log_time, data in pending:
            number = channel.number or self._register(channel)
            self._writer.add_message(number, log_time, data, log_time)
        self._writer.flush()

    def _register(self, channel: _Channel) -> int:
        store: Any = known_store(channel.kind)
        definition, _ = store.generate_msgdef(channel.kind, ros_version=2)
        schema = self._writer.register_schema(channel.kind, "ros2msg", definition.encode())
        metadata = {
            "offered_qos_profiles": json.dumps([_LATCHED]) if channel.latched else "",
            "topic_type_hash": store.hash_rihs01(channel.kind),
        }
        topic = absolute(channel.topic)
        channel.number = int(self._writer.register_channel(topic, "cdr", schema, metadata))
        return channel.number
