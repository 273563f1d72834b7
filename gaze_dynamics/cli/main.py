"""The command line. Each command imports its job when it runs, so that `--help` is instant."""

import json
import sys
from pathlib import Path
from typing import Annotated, Literal

import typer

from gaze_dynamics.core.errors import InputError
from gaze_dynamics.nodes import require_ros

app = typer.Typer(
    help="Where the driver looks, what they are about to do, and whether they can take over.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
train = typer.Typer(help="Fit a model.", no_args_is_help=True, rich_markup_mode=None)
app.add_typer(train, name="train")


Settings = Annotated[Path | None, typer.Option(metavar="FILE", help="Settings, in YAML.")]
DriveSide = Annotated[
    Literal["left", "right"] | None,
    typer.Option(case_sensitive=False, help="Where the driver sits; left if unset."),
]
Role = Annotated[
    Literal["cabin", "eye", "road"],
    typer.Option("--as", case_sensitive=False, help="What the pictures show."),
]
Vehicle = Annotated[
    str | None,
    typer.Option(metavar="NAME_OR_FILE", help="Which CAN signals to read, such as rav4."),
]
Dbc = Annotated[Path | None, typer.Option(metavar="FILE", help="The CAN bus's DBC file.")]
Overwrite = Annotated[bool, typer.Option("--overwrite", help="Replace earlier results.")]
ModelOut = Annotated[Path, typer.Option(metavar="FILE", help="The model file to write.")]


@app.command()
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
    video: Annotated[bool, typer.Option("--video", help="Write annotated videos.")] = False,
    overwrite: Overwrite = False,
) -> None:
    """Analyze a recording as fast as possible. Needs no ROS."""
    from gaze_dynamics.jobs.analyze import analyze

    summary = analyze(
        inputs,
        out,
        config=config,
        drive_side=drive_side,
        role=role,
        vehicle=vehicle,
        dbc=dbc,
        video=video,
        overwrite=overwrite,
    )
    for warning in summary["warnings"]:
        typer.echo(f"warning: {warning}", err=True)
    typer.echo(f"Report: {out / 'report.html'}")


@app.command()
def run(
    inputs: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[INPUT...]",
            help="Devices, streams, videos or logs; none means the settings' cameras.",
        ),
    ] = None,
    config: Settings = None,
    drive_side: DriveSide = None,
    role: Role = "cabin",
    vehicle: Vehicle = None,
    dbc: Dbc = None,
    record: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Also write the tables and the report.")
    ] = None,
    overwrite: Overwrite = False,
    namespace: Annotated[str, typer.Option(help="ROS namespace of the nodes and topics.")] = "",
    speed: Annotated[
        float, typer.Option(min=0.01, max=1000, help="Play files this many times as fast.")
    ] = 1.0,
) -> None:
    """Run all the ROS 2 nodes in one process."""
    require_ros()
    from gaze_dynamics.nodes.run import run

    run(
        inputs or [],
        config=config,
        drive_side=drive_side,
        role=role,
        vehicle=vehicle,
        dbc=dbc,
        record=record,
        overwrite=overwrite,
        namespace=namespace,
        speed=speed,
    )


@app.command()
def demo(
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Folder for the reports; a new one if unset.")
    ] = None,
    overwrite: Overwrite = False,
) -> None:
    """Play a real face clip, then a simulated drive, through the ROS 2 nodes."""
    require_ros()
    from gaze_dynamics.nodes.demo import demo

    demo(out, overwrite=overwrite)


@train.command()
def zones(
    recordings: Annotated[
        list[Path],
        typer.Argument(
            metavar="RESULTS LABELS...",
            help="Pairs: a folder from `analyze`, and its table of start,end,zone.",
        ),
    ],
    out: ModelOut,
    overwrite: Overwrite = False,
) -> None:
    """Fit the random forest of gaze zones to labelled recordings."""
    from gaze_dynamics.jobs.train_zones import train_zones

    if len(recordings) % 2:
        raise InputError(f"{recordings[-1]}: give each results folder with its table of labels")
    pairs = zip(recordings[::2], recordings[1::2], strict=True)
    counts = train_zones(pairs, out, overwrite=overwrite)
    typer.echo("Frames: " + ", ".join(f"{zone} {count}" for zone, count in counts.items()))
    typer.echo(f"Model: {out}. To use it, name it as `zone_model` in the settings.")


@train.command()
def maneuver(
    data: Annotated[Path, typer.Argument(metavar="DATA", help="The labelled DR(eye)VE folder.")],
    out: ModelOut,
    overwrite: Overwrite = False,
) -> None:
    """Fit the lane-change models, as they ship."""
    from gaze_dynamics.jobs.train_maneuver import train_maneuver

    card = train_maneuver(data, out, overwrite=overwrite)
    typer.echo(f"Held out: {json.dumps(card['held_out'], indent=2)}")
    typer.echo(f"Model: {out}. To use it, name it as `maneuver_model` in the settings.")


@train.command()
def takeover(
    table: Annotated[Path, typer.Argument(metavar="TABLE", help="Your measured takeovers.")],
    out: ModelOut,
    overwrite: Overwrite = False,
) -> None:
    """Fit the takeover times to your own drivers."""
    from gaze_dynamics.jobs.train_takeover import train_takeover

    typer.echo(json.dumps(train_takeover(table, out, overwrite=overwrite), indent=2))
    typer.echo(f"Model: {out}. To use it, name it as `takeover_model` in the settings.")


def main() -> None:
    try:
        app()
    except InputError as error:
        sys.exit(f"error: {error}")
    except OSError as error:
        sys.exit(
            f"error: {error.filename}: {error.strerror}" if error.filename else f"error: {error}"
        )
