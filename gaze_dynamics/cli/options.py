"""The options that several commands share."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from gaze_dynamics.core import roles

Settings = Annotated[Path | None, typer.Option(metavar="FILE", help="Settings, in YAML.")]
DriveSide = Annotated[
    Literal["left", "right"] | None,
    typer.Option(case_sensitive=False, help="Where the driver sits; left if unset."),
]
Role = Annotated[
    roles.Role,
    typer.Option("--as", case_sensitive=False, help="What the pictures show."),
]
Vehicle = Annotated[
    str | None,
    typer.Option(metavar="NAME_OR_FILE", help="Which CAN signals to read, such as rav4."),
]
Dbc = Annotated[Path | None, typer.Option(metavar="FILE", help="The CAN bus's DBC file.")]
FrameRate = Annotated[
    float | None,
    typer.Option(metavar="HZ", help="The rate of raw streams, such as .hevc files, or of devices."),
]
Overwrite = Annotated[bool, typer.Option("--overwrite", help="Replace earlier results.")]
ModelOut = Annotated[Path, typer.Option(metavar="FILE", help="The model file to write.")]
