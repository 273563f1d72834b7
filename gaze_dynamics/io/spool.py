"""Records parked on disk between two passes, so that memory stays flat."""

import pickle
from collections.abc import Iterator
from contextlib import AbstractContextManager
from pathlib import Path
from tempfile import TemporaryFile
from typing import Generic, TypeVar

Item = TypeVar("Item")
_BLOCK = 256


class Spool(AbstractContextManager["Spool[Item]"], Generic[Item]):
    """Add items, then iterate as often as needed.

    The file has no name, so nothing is left behind and only our own pickles are ever loaded.
    """

    def __init__(self, folder: Path) -> None:
        self._file = TemporaryFile(dir=folder)  # noqa: SIM115 - closed on exit
        self._pending: list[Item] = []
        self._blocks = 0

    def add(self, item: Item) -> None:
        self._pending.append(item)
        if len(self._pending) == _BLOCK:
            pickle.dump(self._pending, self._file, pickle.HIGHEST_PROTOCOL)
            self._pending = []
            self._blocks += 1

    def __len__(self) -> int:
        return self._blocks * _BLOCK + len(self._pending)

    def __iter__(self) -> Iterator[Item]:
        self._file.seek(0)
        for _ in range(self._blocks):
            yield from pickle.load(self._file)
        yield from self._pending

    def __exit__(self, *_: object) -> None:
        self._file.close()
