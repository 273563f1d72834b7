"""Where a trained model may be written."""

from pathlib import Path

from gaze_dynamics.io.files import refuse_to_replace
from gaze_dynamics.io.results.folder import not_ours, writing

_DESCRIPTION = b'"__metadata__":{"gaze_dynamics":'  # it opens the header of each of our models


def check_model_out(out: Path, overwrite: bool) -> None:
    """`overwrite` replaces an earlier model, even a damaged one, and no other content."""
    if out.is_file() and out.stat().st_size:
        with writing(out), out.open("rb") as file:
            if _DESCRIPTION not in file.read(100):
                raise not_ours(out)
    if not overwrite:
        refuse_to_replace(out)
