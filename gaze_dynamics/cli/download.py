"""`gaze-dynamics download`."""

from pathlib import Path
from typing import Annotated

import typer

from gaze_dynamics.cli.terminal import say


def download(
    folder: Annotated[
        Path | None,
        typer.Argument(metavar="[DIR]", help="Where to put them; the folder in use if unset."),
    ] = None,
) -> None:
    """Fetch the networks' weights and the demo clip, for use without a network."""
    from gaze_dynamics.io.models.downloads import FOLDER_VARIABLE
    from gaze_dynamics.jobs.download import download

    for path in download(folder):
        say(path)
    if folder:
        say(f"To use them, set {FOLDER_VARIABLE} to that folder or a copy of it.")
