"""`gaze-dynamics analyze`."""

from pathlib import Path
from typing import Annotated

import typer

from gaze_dynamics.cli.options import Dbc, DriveSide, FrameRate, Overwrite, Role, Settings, Vehicle
from gaze_dynamics.cli.terminal import say, warn


def analyze(
    inputs: Annotated[
        list[Path],
        typer.Argument(metavar="INPUT...", help="Videos, bags, stills, gaze or logs of one drive."),
    ],
    out: Annotated[Path, typer.Option(metavar="DIR", help="Folder for the tables and the report.")],
    config: Settings = None,
    drive_side: DriveSide = None,
    role: Role = "cabin",
    vehicle: Vehicle = None,
    dbc: Dbc = None,
    frame_rate: FrameRate = None,
    video: Annotated[bool, typer.Option("--video", help="Write annotated videos.")] = False,
    overwrite: Overwrite = False,
) -> None:
    """Analyze a recording as fast as possible. Needs no ROS."""
    from gaze_dynamics.core.host import reuse_freed_pictures
    from gaze_dynamics.jobs.analyze import analyze

    reuse_freed_pictures()
    summary = analyze(
        inputs,
        out,
        config=config,
        drive_side=drive_side,
        role=role,
        vehicle=vehicle,
        dbc=dbc,
        frame_rate_hz=frame_rate,
        video=video,
        overwrite=overwrite,
    )
    warn(*summary["warnings"])
    say(f"Report: {out / 'report.html'}")
