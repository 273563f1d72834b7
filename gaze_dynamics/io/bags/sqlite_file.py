"""A rosbag2 SQLite file, opened so that SQLite writes nothing beside it."""

import shutil
import sqlite3
import struct
from collections.abc import Callable, Collection, Iterator
from pathlib import Path

from gaze_dynamics.io.bags.storage import CUT_SHORT, Block, Channel, Storage, Stored

_HEADER = struct.Struct(">16xH10xI")  # page size, page count
_CACHE_KIB = 2048


class SqliteFile(Storage):
    """`scratch` gives a new folder, for a file that must be repaired."""

    def __init__(self, path: Path, scratch: Callable[[], Path]) -> None:
        super().__init__(path)
        # A recorder that was killed leaves its last messages in a log, which `immutable` ignores.
        logs = [log for end in ("-wal", "-journal") if _has_content(log := Path(f"{path}{end}"))]
        if logs:
            folder = scratch()
            for file in (path, *logs):
                shutil.copyfile(file, folder / file.name)
            address = (folder / path.name).absolute().as_uri()
        else:
            address = f"{path.absolute().as_uri()}?immutable=1"
            self.damage = CUT_SHORT if _is_cut(path) else ""
        self._database = sqlite3.connect(address, uri=True, check_same_thread=False)
        try:
            # Without this, SQLite refuses a file that is shorter than its header says.
            self._database.execute("PRAGMA writable_schema = ON")
            self._database.execute(f"PRAGMA cache_size = -{_CACHE_KIB}")
            self._read_topics()
        except BaseException:
            self.close()
            raise
        self._index(self._rows())

    def read(self, block: Block, channels: Collection[int]) -> Iterator[Stored]:
        yield from self._database.execute(
            "SELECT topic_id, timestamp, CAST(ifnull(data, '') AS BLOB) FROM messages "
            f"WHERE id >= ? AND id < ? AND topic_id IN ({','.join('?' * len(channels))}) "
            "ORDER BY id",
            (block.start, block.stop, *channels),
        )

    def close(self) -> None:
        self._database.close()

    def _rows(self) -> Iterator[tuple[int, int, int, int, int]]:
        yield from self._database.execute(
            "SELECT topic_id, timestamp, length(data), id, id + 1 FROM messages ORDER BY id"
        )

    def _read_topics(self) -> None:
        execute = self._database.execute
        try:
            definitions = dict(
                execute("SELECT topic_type, encoded_message_definition FROM message_definitions")
            )
        except sqlite3.DatabaseError:  # before Iron there is no such table
            definitions = {}
        for number, topic, kind, encoding in execute(
            "SELECT id, name, type, serialization_format FROM topics"
        ):
            self._add_channel(number, Channel(topic, kind, encoding, definitions.get(kind, "")))


def _has_content(file: Path) -> bool:
    return file.is_file() and file.stat().st_size > 0


def _is_cut(path: Path) -> bool:
    with path.open("rb") as file:
        page_size, pages = _HEADER.unpack(file.read(_HEADER.size).ljust(_HEADER.size, b"\0"))
    return bool(path.stat().st_size < pages * (2**16 if page_size == 1 else page_size))
