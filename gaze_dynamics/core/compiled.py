"""Compiling, with numba, the loops where NumPy's cost per call would outweigh the work."""

import hashlib
import pickle
import shutil
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from threading import Lock
from typing import Any, TypeVar, cast

import numba
from numba.core import event

from gaze_dynamics.core.cache_folder import cache_folder

Function = TypeVar("Function", bound=Callable[..., Any])
_CORE = Path(__file__).parent
_LEAST_FREE_BYTES = 100_000_000
_config: Any = numba.config
_uncached: list[Any] = []
_switching = Lock()


def compiled(function: Function) -> Function:
    """Compile on the first call, and keep the result on disk. Dividing by zero gives inf or NaN.

    A stage calls its kernels when it is built, and always with the same types and array layouts.
    """
    kernel = numba.njit(error_model="numpy")(function)
    _uncached.append(kernel)
    return cast(Function, kernel)


class _CacheSwitch(event.Listener):
    """Turns on numba's cache just before it first compiles. `cache=True` would do so at import,
    which makes folders, and in a place that other users may be able to write."""

    def on_start(self, _: Any) -> None:
        with _switching:
            while _uncached:
                _enable_caching(_uncached.pop())

    def on_end(self, _: Any) -> None:
        pass


_register: Any = event.register
_register("numba:compiler_lock", _CacheSwitch())


def _enable_caching(kernel: Any) -> None:
    usual = _config.CACHE_DIR
    with suppress(OSError, RuntimeError):  # it is then compiled at every start
        if folder := _folder_for(_subpackage(kernel.py_func)):
            _config.CACHE_DIR = str(folder)
            kernel.enable_caching()
    _config.CACHE_DIR = usual


def _subpackage(function: Callable[..., Any]) -> Path:
    """The folder, directly below its top package, that holds the function."""
    return Path(function.__code__.co_filename).parents[function.__module__.count(".") - 2]


@cache
def _folder_for(subpackage: Path) -> Path | None:
    """A folder for these sources as they are now, in place of any for their earlier versions.

    numba watches only a kernel's own file, yet it builds in the kernels and constants of others.
    So a kernel may use only what is in its own subpackage or in `core`.
    """
    base = cache_folder()
    if base is None or shutil.disk_usage(base).free < _LEAST_FREE_BYTES:
        return None
    sources = sorted({*subpackage.rglob("*.py"), *_CORE.rglob("*.py")})
    versions = base / f"{subpackage.name}-{_digest(bytes(subpackage))}"
    folder = versions / _digest(*map(Path.read_bytes, sources))
    for outdated in set(versions.glob("*")) - {folder}:
        shutil.rmtree(outdated, ignore_errors=True)
    folder.mkdir(parents=True, exist_ok=True)
    # A power cut can leave a file empty or short, and numba would then fail at every start.
    for file in folder.rglob("*.nb[ic]"):
        if not file.read_bytes().endswith(pickle.STOP):
            file.unlink(missing_ok=True)
    return folder


def _digest(*contents: bytes) -> str:
    return hashlib.sha256(b"\0".join(contents)).hexdigest()[:16]
