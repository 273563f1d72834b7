"""`gaze-dynamics demo`."""

from pathlib import Path
from typing import Annotated

import typer

from gaze_dynamics.cli.options import Overwrite
from gaze_dynamics.nodes import require_ros


def demo(
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Folder for the reports; a new one if unset.")
    ] = None,
    overwrite: Overwrite = False,
) -> None:
    """Play a real face clip, then a simulated drive, through the ROS 2 nodes."""
    require_ros()
    from gaze_dynamics.nodes.run.demo import demo

    demo(out, overwrite=overwrite)
