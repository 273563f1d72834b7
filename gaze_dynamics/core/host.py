"""Changes to the whole process, which only our own commands, nodes and workers make.

A stage leaves its host alone, so a program that imports this package keeps its own settings.
"""

import ctypes
import os
import platform
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from threading import Event, Lock

_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3
_MEBIBYTE = 1 << 20
_STDERR = 2
_STDERR_LOCK = Lock()
_is_ours = Event()


def own_process() -> None:
    """Say that this process is ours, so that the functions below may change it."""
    _is_ours.set()


def limit_opencv_if_ours() -> None:
    """On pictures as small as ours, OpenCV's spare threads spin for longer than they work."""
    if _is_ours.is_set():
        import cv2

        cv2.setNumThreads(1)


def reuse_freed_pictures() -> None:
    """Set the allocator to keep memory: fresh pages for a picture cost as much as its tracking."""
    if platform.libc_ver()[0] == "glibc":
        set_option = ctypes.CDLL(None).mallopt
        set_option(_M_MMAP_THRESHOLD, 32 * _MEBIBYTE)
        set_option(_M_TRIM_THRESHOLD, 64 * _MEBIBYTE)


@contextmanager
def quiet_if_ours() -> Iterator[None]:
    """Drop what a C++ library prints on stderr meanwhile, if the process is ours."""
    if not _is_ours.is_set():
        yield
        return
    with _STDERR_LOCK, Path(os.devnull).open("wb") as nowhere:
        stderr = os.dup(_STDERR)
        os.dup2(nowhere.fileno(), _STDERR)
        try:
            yield
        finally:
            os.dup2(stderr, _STDERR)
            os.close(stderr)
