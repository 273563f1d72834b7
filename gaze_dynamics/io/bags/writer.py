"""Our records as an MCAP file that carries its own message definitions."""

import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from mcap.writer import Writer

from gaze_dynamics.core.records import Record
from gaze_dynamics.io.bags.definitions import known_store
from gaze_dynamics.io.bags.storage import absolute
from gaze_dynamics.io.messages import MessageMaker, message_name

FLUSH_S = 2.0
_CHUNK_BYTES = 2**20
_MESSAGES = MessageMaker(lambda kind: known_store(kind).types[kind])
_Pending = tuple[str, str, int, bytes]  # topic, type, log time, data


class BagWriter:
    """What was added over `FLUSH_S` before the latest record outlives a kill."""

    def __init__(self, path: Path) -> None:
        self._file = path.open("wb")
        self._writer: Any = Writer(self._file, chunk_size=2 * _CHUNK_BYTES)
        self._writer.start(profile="ros2", library="gaze_dynamics")
        # Ctrl-C interrupts only the main thread, so there it cannot leave half a record.
        self._worker = ThreadPoolExecutor(1)
        self._channels: dict[str, int] = {}
        self._latest: dict[str, int] = {}
        self._pending: list[_Pending] = []
        self._pending_bytes = 0
        self._flush_at = 0.0

    def add(self, topic: str, record: Record) -> None:
        """Its log time is its stamp, but never goes back: players sort by it."""
        kind = message_name(type(record))
        data = bytes(known_store(kind).serialize_cdr(_MESSAGES.message(record), kind))
        log_time = self._latest[topic] = max(int(record.stamp), self._latest.get(topic, 0))
        self._pending.append((topic, kind, log_time, data))
        self._pending_bytes += len(data)
        if self._pending_bytes >= _CHUNK_BYTES or time.monotonic() >= self._flush_at:
            self._flush()

    def close(self) -> None:
        with self._file, self._worker:
            self._flush()
            self._worker.submit(self._writer.finish).result()

    def _flush(self) -> None:
        self._pending_bytes, self._flush_at = 0, time.monotonic() + FLUSH_S
        self._worker.submit(self._write_pending).result()

    def _write_pending(self) -> None:
        pending, self._pending = self._pending, []
        for topic, kind, log_time, data in pending:
            channel = self._channels.get(topic) or self._open_channel(topic, kind)
            self._writer.add_message(channel, log_time, data, log_time)
        self._writer.flush()

    def _open_channel(self, topic: str, kind: str) -> int:
        store: Any = known_store(kind)
        definition, _ = store.generate_msgdef(kind, ros_version=2)
        schema = self._writer.register_schema(kind, "ros2msg", definition.encode())
        metadata = {"offered_qos_profiles": "", "topic_type_hash": store.hash_rihs01(kind)}
        self._channels[topic] = self._writer.register_channel(
            absolute(topic), "cdr", schema, metadata
        )
        return self._channels[topic]
