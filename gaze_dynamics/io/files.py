"""Reads users' files within size limits, and writes small files atomically."""

import gzip
import os
import tempfile
import zlib
from collections.abc import Generator
from functools import partial
from io import StringIO
from pathlib import Path

import webencodings

from gaze_dynamics.core.errors import InputError
from gaze_dynamics.io.interrupts import uninterrupted

MAX_LINE_LENGTH = 1_000_000
UNPACKING_ERRORS = gzip.BadGzipFile, EOFError, zlib.error
_CHUNK_BYTES = 2**16


def read_whole(path: Path, max_bytes: int, kind: str) -> bytes:
    """Return a file's bytes, or raise InputError if it has more than `max_bytes`.

    The read itself is bounded, because a pipe or a device reports no size. `kind` names the sort of
    file in the error.
    """
    try:
        if path.stat().st_size <= max_bytes:
            with path.open("rb") as file:
                if len(content := file.read(max_bytes + 1)) <= max_bytes:
                    return content
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error
    raise InputError(f"{path}: larger than the {max_bytes:,} bytes allowed for {kind}")


def read_lines(path: Path) -> Generator[str, None, None]:
    """Like `raw_lines`, but raise InputError if the file is unreadable or is not text."""
    number = 0
    try:
        for number, line in enumerate(raw_lines(path), 1):
            if "\0" in line or len(line) >= MAX_LINE_LENGTH:
                cause = "it holds a zero byte" if "\0" in line else "the line has no end"
                raise InputError(
                    f"{path}: line {number}: not a text table, as {cause}; save it as UTF-8 CSV"
                )
            yield line
    except UNPACKING_ERRORS as error:
        raise InputError(f"{path}: line {number + 1}: cannot be unpacked: {error}") from error
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error


def raw_lines(path: Path) -> Generator[str, None, None]:
    """Yield lines with their endings, and very long ones in pieces. `.gz` files are unpacked."""
    with gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb") as file:
        texts, _ = webencodings.iter_decode(iter(partial(file.read1, _CHUNK_BYTES), b""), "utf-8")
        rest = ""
        for text in texts:
            # Files that were joined each bring their byte order mark.
            lines = StringIO(rest + text.replace("\ufeff", ""), newline="").readlines()
            unfinished = lines and lines[-1][-1] != "\n" and len(lines[-1]) < MAX_LINE_LENGTH
            rest = lines.pop() if unfinished else ""
            yield from lines
        if rest:
            yield rest


def write_atomically(path: Path, content: bytes) -> None:
    """Write a file so that even a power cut leaves either the old one or the whole new one."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with uninterrupted(), tempfile.TemporaryDirectory(dir=path.parent) as folder:
            draft = Path(folder, path.name)
            with draft.open("wb") as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(path)
    except OSError as error:
        raise InputError(f"{path}: cannot write: {error.strerror}") from error


def refuse_to_replace(path: Path) -> None:
    if path.exists():
        raise InputError(f"{path}: already exists; choose another name, or pass --overwrite")
