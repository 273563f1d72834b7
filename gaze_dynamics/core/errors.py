"""The one error that users are meant to read."""


class InputError(Exception):
    """A file, message or setting cannot be used. The text names it and says why."""
