"""A rosbag2 SQLite file, opened so that SQLite writes nothing beside it."""

import shutil
import sqlite3
import struct
from collections.abc import Callable, Collection, Iterator
from contextlib import closing
from pathlib import Path
from typing import Any

from gaze_dynamics.io.bags.storage import CUT_SHORT, Block, Channel, Storage, Stored

_HEADER = struct.Struct(">16xH10xI")  # page size, page count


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
            self._address = (folder / path.name).absolute().as_uri()
        else:
            self._address = f"{path.absolute().as_uri()}?immutable=1"
            self.damage = CUT_SHORT if _is_cut(path) else ""
        self._read_topics()
        self._index(
            self._select(
                "SELECT topic_id, timestamp, length(data), id, id + 1 FROM messages ORDER BY id"
            )
        )

    def read(self, block: Block, channels: Collection[int]) -> Iterator[Stored]:
        return self._select(
            "SELECT topic_id, timestamp, CAST(ifnull(data, '') AS BLOB) FROM messages "
            f"WHERE id >= ? AND id < ? AND +topic_id IN ({','.join('?' * len(channels))}) "
            "ORDER BY id",
            block.start,
            block.stop,
            *channels,
        )

    def _select(self, query: str, *values: int) -> Iterator[Any]:
        """Run a query on a new connection. None is kept, as a bag may have hundreds of files."""
        with closing(sqlite3.connect(self._address, uri=True)) as database:
            # Without this, SQLite refuses a file that is shorter than its header says.
            database.execute("PRAGMA writable_schema = ON")
            database.set_authorizer(_without_views)
            yield from database.execute(query, values)

    def _read_topics(self) -> None:
        query = "SELECT topic_type, encoded_message_definition FROM message_definitions"
        try:
            definitions = dict(self._select(query))
        except sqlite3.DatabaseError:  # before Iron there is no such table
            definitions = {}
        query = "SELECT id, name, type, serialization_format FROM topics"
        for number, topic, kind, encoding in self._select(query):
            self._add_channel(number, Channel(topic, kind, encoding, definitions.get(kind, "")))


def _without_views(*request: object) -> int:
    """Deny any access through a view; this is an SQLite authorizer.

    rosbag2 makes no views, and one could be a query that never ends. The last argument is the
    view's name.
    """
    return sqlite3.SQLITE_DENY if request[-1] else sqlite3.SQLITE_OK


def _has_content(file: Path) -> bool:
    return file.is_file() and file.stat().st_size > 0


def _is_cut(path: Path) -> bool:
    with path.open("rb") as file:
        page_size, pages = _HEADER.unpack(file.read(_HEADER.size).ljust(_HEADER.size, b"\0"))
    return bool(path.stat().st_size < pages * (2**16 if page_size == 1 else page_size))
