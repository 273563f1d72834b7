"""`gaze-dynamics run`."""

from pathlib import Path
from typing import Annotated

import typer

from gaze_dynamics.cli.options import Dbc, DriveSide, FrameRate, Overwrite, Role, Settings, Vehicle
from gaze_dynamics.nodes import require_ros


def run(
    inputs: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[INPUT...]",
            help="Devices, streams, videos, bags or logs; none means the settings' cameras.",
        ),
    ] = None,
    config: Settings = None,
    drive_side: DriveSide = None,
    role: Role = "cabin",
    vehicle: Vehicle = None,
    dbc: Dbc = None,
    frame_rate: FrameRate = None,
    record: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Also write the results of analyze.")
    ] = None,
    clips_mb: Annotated[
        float | None,
        typer.Option(
            metavar="MB", help="With --record, keep video of each alert, up to this size."
        ),
    ] = None,
    overwrite: Overwrite = False,
    namespace: Annotated[str, typer.Option(help="ROS namespace of the nodes and topics.")] = "",
    speed: Annotated[
        float, typer.Option(min=0.01, max=1000, help="Play files this many times as fast.")
    ] = 1.0,
    sound: Annotated[bool, typer.Option("--sound", help="Sound the alerts.")] = False,
) -> None:
    """Run all the ROS 2 nodes in one process."""
    require_ros()
    from gaze_dynamics.nodes.run.command import run

    run(
        inputs or [],
        config=config,
        drive_side=drive_side,
        role=role,
        vehicle=vehicle,
        dbc=dbc,
        frame_rate_hz=frame_rate,
        record=record,
        clips_mb=clips_mb,
        overwrite=overwrite,
        namespace=namespace,
        speed=speed,
        sound=sound,
    )
