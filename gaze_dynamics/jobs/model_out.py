"""Checks that a trained model may be written to a path."""

from pathlib import Path

from gaze_dynamics.io.files import refuse_to_replace
from gaze_dynamics.io.results.folder import not_ours, writing

_DESCRIPTION = b'"__metadata__":{"gaze_dynamics":'  # every model's header starts with this


def check_model_out(out: Path, overwrite: bool) -> None:
    """Raise `InputError` if `out` must be kept.

    `overwrite` allows replacing one of our models, even a damaged one, but no other file.
    """
    if out.is_file() and out.stat().st_size:
        with writing(out), out.open("rb") as file:
            if _DESCRIPTION not in file.read(100):
                raise not_ours(out)
    if not overwrite:
        refuse_to_replace(out)
