"""Records parked on disk between two passes, so that memory stays flat."""

import pickle
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, ExitStack
from pathlib import Path
from tempfile import TemporaryFile
from typing import Generic, TypeVar

Item = TypeVar("Item")


class Spool(AbstractContextManager["Spool[Item]"], Generic[Item]):
    """Add items, then iterate as often as needed.

    The file has no name, so nothing is left behind and only our own pickles are ever loaded.
    """

    def __init__(self, folder: Path | None = None, block: int = 256) -> None:
        """Keep up to `block` items in memory, and the rest in `folder` or the temporary one."""
        self._block = block
        self._file = TemporaryFile(dir=folder)  # noqa: SIM115 - closed on exit
        self._pending: list[Item] = []
        self._blocks = 0

    def add(self, item: Item) -> None:
        self._pending.append(item)
        if len(self._pending) == self._block:
            pickle.dump(self._pending, self._file, pickle.HIGHEST_PROTOCOL)
            self._pending = []
            self._blocks += 1

    def __len__(self) -> int:
        return self._blocks * self._block + len(self._pending)

    def __iter__(self) -> Iterator[Item]:
        self._file.seek(0)
        for _ in range(self._blocks):
            yield from pickle.load(self._file)
        yield from self._pending

    def drain(self) -> Iterator[Item]:
        """Give every item, and then be empty."""
        yield from self if self._blocks else self._pending
        if self._blocks:
            self._file.seek(0)
        self._pending, self._blocks = [], 0

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._file.close()


def spooled(blocks: Iterable[Item]) -> Spool[Item]:
    """Return a Spool that holds these large items on disk. The caller must close it."""
    with ExitStack() as stack:
        spool = stack.enter_context(Spool[Item](block=1))
        for block in blocks:
            spool.add(block)
        stack.pop_all()
    return spool
