"""A folder of results that overwrites nothing without consent, and marks unfinished runs."""

import json
import os
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from fnmatch import fnmatchcase
from pathlib import Path
from threading import RLock
from typing import Any, NamedTuple

from filelock import FileLock, Timeout

from gaze_dynamics.core.errors import InputError

SUMMARY_FILE = "summary.json"
_LOCK_FILE = ".gaze_dynamics.lock"


def refuse_to_replace_input(file: Path, resolved_inputs: Collection[Path]) -> None:
    if file.resolve() in resolved_inputs:
        raise InputError(f"{file}: an input would be replaced; choose another folder")


def not_ours(file: Path) -> InputError:
    """Return the error for an existing file that this command did not write."""
    return InputError(
        f"{file}: already exists, and this command did not write it, so it is never replaced; "
        "move it, or write elsewhere"
    )


def cannot_write(folder: Path, error: OSError) -> InputError:
    return InputError(f"{folder}: cannot write results: {error.strerror}")


@contextmanager
def writing(folder: Path) -> Iterator[None]:
    """Turn an OSError from writing in `folder` into an InputError."""
    try:
        yield
    except OSError as error:
        raise cannot_write(folder, error) from error


def read_summary(folder: Path) -> dict[str, Any]:
    """Return the folder's summary.json, or an empty dict if it is missing or unreadable."""
    try:
        return dict(json.loads((folder / SUMMARY_FILE).read_bytes()))
    except (OSError, ValueError, TypeError, RecursionError):
        return {}


class Author(NamedTuple):
    """Recognises one command's results among those of other commands and tools."""

    keys: Collection[str]  # every finished summary of that command has these, in every release
    patterns: Collection[str]  # of all the other files that it ever writes

    def files_in(self, folder: Path) -> set[str]:
        """Return the files that the folder's summary lists, if this command wrote that summary."""
        summary = read_summary(folder)
        listed = summary.get("files")
        if not isinstance(listed, list) or SUMMARY_FILE not in listed:
            return set()
        own = set(filter(self._writes, map(str, listed)))
        unfinished = summary == {"complete": False, "files": sorted(own)}
        return own if unfinished or summary.keys() >= {"complete", *self.keys} else set()

    def _writes(self, name: str) -> bool:
        known = any(fnmatchcase(name, pattern) for pattern in (SUMMARY_FILE, *self.patterns))
        return known and Path(name).name == name


class ResultFolder:
    """The folder that a job writes to. The constructor only checks it, and changes nothing.

    `names` are the files that the job may write. summary.json lists those written so far, so that a
    later run with `overwrite` can tell them from the user's own files. No other file is ever
    replaced, nor any of the `inputs`.
    """

    def __init__(
        self,
        path: Path,
        author: Author,
        names: Collection[str],
        inputs: Iterable[Path],
        overwrite: bool,
    ) -> None:
        self.path = path
        self._author = author
        self._names = SUMMARY_FILE, *names
        self._overwrite = overwrite
        self._files = [SUMMARY_FILE]
        self._listing = RLock()  # clips are claimed in another thread
        self._synced: dict[str, tuple[int, int]] = {}
        self._inputs = {file.resolve() for file in inputs}
        self._check()

    @contextmanager
    def held(self) -> Iterator[None]:
        """Create and lock the folder, then check it again, as another run may have filled it."""
        self.path.mkdir(parents=True, exist_ok=True)
        file = self.path / _LOCK_FILE
        lock = FileLock(file, timeout=0, thread_local=False)
        try:
            lock.acquire()
        except Timeout:
            raise InputError(f"{self.path}: another run is writing its results there") from None
        try:
            self._check()
            yield
        finally:
            with suppress(OSError):
                file.unlink()
            lock.release()

    def clear(self) -> None:
        """Remove what an earlier run wrote. Call it while the folder is `held`."""
        for name in self._author.files_in(self.path) - {SUMMARY_FILE}:
            file = self.path / name
            if file.is_file() and file.resolve() not in self._inputs:
                file.unlink()
        self.write_summary({"complete": False})

    def claim(self, name: str) -> Path:
        """List one of `names` in the summary, and return the path at which to write it."""
        with self._listing:
            self._files.append(name)
            self.write_summary({"complete": False})
        (self.path / name).unlink(missing_ok=True)  # never write through a link
        return self.path / name

    def release(self, name: str) -> None:
        """Delete a claimed file. The next summary no longer lists it."""
        (self.path / name).unlink(missing_ok=True)
        with self._listing:
            self._files.remove(name)

    def sync(self) -> None:
        """Return once all that the claimed files were given would outlast a power cut."""
        for name in self._files.copy():
            with suppress(FileNotFoundError):  # not yet created, or already deleted
                status = (self.path / name).stat()
                if self._synced.get(name) != (version := (status.st_size, status.st_mtime_ns)):
                    _sync(self.path / name)
                    self._synced[name] = version
        with suppress(OSError):  # not every file system can sync a folder
            _sync(self.path)
            _sync(self.path.parent)

    def write_summary(self, summary: Mapping[str, Any]) -> dict[str, Any]:
        """Write the summary atomically, with the list of files added, and return its content."""
        content = {**summary, "files": sorted(self._files)}
        draft = self.path / f".{SUMMARY_FILE}.draft"
        draft.unlink(missing_ok=True)  # never write through a link
        draft.write_text(json.dumps(content, indent=2, allow_nan=False) + "\n", encoding="utf-8")
        draft.replace(self.path / SUMMARY_FILE)
        return content

    def discard(self) -> None:
        for name in self._files:
            (self.path / name).unlink(missing_ok=True)

    def _check(self) -> None:
        if self.path.exists() and not self.path.is_dir():
            raise InputError(f"{self.path}: not a folder")
        files = [self.path / name for name in self._names]
        for file in files:
            refuse_to_replace_input(file, self._inputs)
        present = [file for file in files if file.exists()]
        earlier = self._author.files_in(self.path)
        if foreign := [file for file in present if file.name not in earlier]:
            raise not_ours(foreign[0])
        if present and not self._overwrite:
            raise InputError(
                f"{self.path}: already holds {present[0].name}; --overwrite replaces results"
            )


def _sync(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
