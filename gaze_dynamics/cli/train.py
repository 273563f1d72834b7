"""`gaze-dynamics train`."""

import json
from pathlib import Path
from typing import Annotated

import typer

from gaze_dynamics.cli.options import ModelOut, Overwrite
from gaze_dynamics.core.errors import InputError

train = typer.Typer(help="Fit a model.", no_args_is_help=True, rich_markup_mode=None)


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
