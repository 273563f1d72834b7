"""InputError, the exception for problems that the user can fix, and the type of a warner."""

from collections.abc import Callable

from gaze_dynamics.core.text import without_passwords

Warn = Callable[[str], object]  # called with each problem that does not stop the work


class InputError(Exception):
    """A file, message or setting cannot be used. The text names it and says why."""

    def __init__(self, text: str) -> None:
        super().__init__(without_passwords(text))
