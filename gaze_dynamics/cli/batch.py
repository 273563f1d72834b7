"""`gaze-dynamics batch`."""

from pathlib import Path
from typing import Annotated

import typer

from gaze_dynamics.cli.options import Settings
from gaze_dynamics.cli.terminal import say


def batch(
    inputs: Annotated[
        list[Path],
        typer.Argument(
            metavar="STUDY | RECORDING...", help="A study, or one bag or video per drive."
        ),
    ],
    out: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Folder for all results; a study has its own."),
    ] = None,
    config: Settings = None,
    workers: Annotated[
        int | None, typer.Option(metavar="N", help="Local processes; one for each core if unset.")
    ] = None,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="A running Dask scheduler to use instead.")
    ] = None,
    overwrite: Annotated[
        bool, typer.Option("--overwrite", help="Replace results of other inputs or settings.")
    ] = False,
) -> None:
    """Analyze many recordings at once, and summarise them. Run it again to resume."""
    from gaze_dynamics.jobs.batch import batch

    fleet = batch(
        inputs, out, config=config, workers=workers, scheduler=scheduler, overwrite=overwrite
    )
    failures = [row for row in fleet["recordings"] if row["status"] == "failed"]
    for row in failures:
        say(f"error: {row['name']}: {row['error']}", err=True)
    counts = ", ".join(f"{count} {status}" for status, count in fleet["statuses"].items())
    say(f"{counts}; {fleet['reused']} were up to date.", f"Report: {fleet['report']}")
    if failures:
        raise typer.Exit(1)
