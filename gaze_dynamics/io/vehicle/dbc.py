"""DBC files, which describe the messages on a CAN bus."""

from collections.abc import Collection
from difflib import get_close_matches
from pathlib import Path

import webencodings
from cantools.database import Database, Message, Signal
from cantools.errors import Error

from gaze_dynamics.core.errors import InputError
from gaze_dynamics.io.files import read_whole

MAX_BYTES = 20_000_000


class Dbc:
    """A fault in a message matters only if one of the signals that we read is part of it."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._messages = {message.name: message for message in _parse(path).messages}
        self._signals = {
            f"{message.name}.{signal.name}": signal
            for message in self._messages.values()
            for signal in message.signals
        }

    def has(self, name: str) -> bool:
        return name in self._signals

    def signal(self, name: str) -> Signal:
        """By MESSAGE.SIGNAL; raises ValueError for a name that the file lacks."""
        if name in self._signals:
            return self._signals[name]
        close = [known for known in self._signals if known.endswith(f".{name}")]
        close = close or get_close_matches(name.upper(), self._signals, n=1, cutoff=0.8)
        hint = f"; did you mean {close[0]}?" if close else ""
        raise ValueError(f"{self.path} has no signal {name}{hint}")

    def messages(self, names: Collection[str]) -> list[Message]:
        """The messages that carry these signals, cut down to what decoding them takes."""
        carriers = sorted({name.partition(".")[0] for name in names})
        return [self._cut_down(self._messages[carrier], names) for carrier in carriers]

    def _cut_down(self, message: Message, names: Collection[str]) -> Message:
        signals = [
            signal
            for signal in message.signals
            if f"{message.name}.{signal.name}" in names or signal.is_multiplexer
        ]
        # One signal stays on every other page, or its multiplexer value would count as unknown.
        pages = {page for signal in signals for page in _pages(signal)}
        for signal in message.signals:
            if not _pages(signal) <= pages:
                pages |= _pages(signal)
                signals.append(signal)
        try:
            return Message(
                message.frame_id,
                message.name,
                message.length,
                signals,
                is_extended_frame=message.is_extended_frame,
                strict=True,
            )
        except Error as error:
            raise InputError(f"{self.path}: {error}") from error


def _pages(signal: Signal) -> set[tuple[str | None, int]]:
    return {(signal.multiplexer_signal, value) for value in signal.multiplexer_ids or ()}


def _parse(path: Path) -> Database:
    text, _ = webencodings.decode(read_whole(path, MAX_BYTES, "a DBC file"), "windows-1252")
    database = Database(strict=False)
    try:
        database.add_dbc_string(text)
    except Exception as error:  # cantools lets through whatever a bad file causes
        raise InputError(f"{path}: not a valid DBC file: {_problem(error, text)}") from error
    return database


def _problem(error: Exception, text: str) -> str:
    """A missing semicolon is noticed only at the next statement, so name the line before it too."""
    line, column = getattr(error, "line", None), getattr(error, "column", None)
    if line is None:
        return f"{type(error).__name__}: {error}".splitlines()[0][:200]
    before = "\n".join(text.split("\n")[: line - 1]).rstrip()
    problem = f"syntax error at line {line}, column {column}"
    if column == 1 and before and not before.endswith(";"):
        previous = before.count("\n") + 1
        problem += f"; does line {previous} lack its closing `;`?"
    return problem
