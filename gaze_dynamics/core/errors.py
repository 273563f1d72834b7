"""The one error that users are meant to read."""

from collections.abc import Callable

from gaze_dynamics.core.text import without_passwords

Warn = Callable[[str], object]  # hears of a problem that the work goes on despite


class InputError(Exception):
    """A file, message or setting cannot be used. The text names it and says why."""

    def __init__(self, text: str) -> None:
        super().__init__(without_passwords(text))
