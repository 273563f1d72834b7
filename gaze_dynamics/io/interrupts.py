"""Handles Ctrl-C, SIGTERM and a closed terminal, and defers them during critical work."""

import errno
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, redirect_stderr, redirect_stdout
from typing import Any, TextIO, cast


def stop_signals() -> list[signal.Signals]:
    """Return SIGINT, SIGTERM and, unless it is ignored as under `nohup`, SIGHUP."""
    hangup = getattr(signal, "SIGHUP", None)  # Windows has none
    heeded = [hangup] if hangup and signal.getsignal(hangup) != signal.SIG_IGN else []
    return [signal.SIGINT, signal.SIGTERM, *heeded]


def unwind_on_stop_signals() -> None:
    """Make SIGTERM and SIGHUP raise KeyboardInterrupt, so that temporary files are cleaned up."""
    for number in set(stop_signals()) - {signal.SIGINT}:
        signal.signal(number, _interrupt)


def _interrupt(number: int, _: object) -> None:
    if number != signal.SIGTERM:  # a hangup comes twice: from the shell, and as the shell ends
        signal.signal(number, signal.SIG_IGN)
    raise KeyboardInterrupt


@contextmanager
def on_stop_signal(handle: Callable[[int], object]) -> Iterator[None]:
    """Call `handle` on a stop signal within the block. Off the main thread this does nothing."""
    with ExitStack() as restore:
        if threading.current_thread() is threading.main_thread():
            for number in stop_signals():
                usual = signal.signal(number, lambda number, _: handle(number))
                restore.callback(signal.signal, number, usual)
        yield


@contextmanager
def uninterrupted() -> Iterator[None]:
    """Defer any stop signal until the end of the block."""
    held: list[int] = []
    try:
        with on_stop_signal(held.append):
            yield
    finally:
        if held:
            signal.raise_signal(held[0])


@contextmanager
def outliving_the_terminal() -> Iterator[None]:
    """Within the block, drop output instead of failing once the terminal or pipe has closed."""
    out, err = (stream and cast(TextIO, _Output(stream)) for stream in (sys.stdout, sys.stderr))
    with redirect_stdout(out), redirect_stderr(err):
        try:
            yield
        finally:
            print(end="", flush=True)


class _Output:
    def __init__(self, stream: TextIO) -> None:
        self._stream = stream

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)

    def write(self, text: str) -> int:
        self._attempt(self._stream.write, text)
        return len(text)

    def flush(self) -> None:
        self._attempt(self._stream.flush)

    def _attempt(self, action: Callable[..., object], *arguments: str) -> None:
        try:
            action(*arguments)
        except OSError as error:
            if error.errno not in (errno.EIO, errno.EPIPE):
                raise
            nowhere = os.open(os.devnull, os.O_WRONLY)
            os.dup2(nowhere, self._stream.fileno())
            os.close(nowhere)
