"""`gaze-dynamics evaluate`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from gaze_dynamics.cli.options import Overwrite
from gaze_dynamics.cli.terminal import say, warn


def evaluate(
    kind: Annotated[
        Literal["zones", "maneuver", "events", "task"], typer.Argument(help="What to score.")
    ],
    study: Annotated[Path, typer.Argument(metavar="STUDY", help="The study's manifest.")],
    out: Annotated[Path, typer.Option(metavar="DIR", help="Folder for the tables and the report.")],
    protocol: Annotated[
        Literal["default", "paper"],
        typer.Option(case_sensitive=False, help="Our models, or the papers' models and protocols."),
    ] = "default",
    model: Annotated[
        str | None,
        typer.Option(metavar="shipped|FILE", help="Score this model as it is, and train nothing."),
    ] = None,
    label: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="A maneuver or task to score; repeat it. All if unset."),
    ] = None,
    window: Annotated[
        list[float] | None,
        typer.Option(metavar="SECONDS", help="A window length to compare; repeatable."),
    ] = None,
    overwrite: Overwrite = False,
) -> None:
    """Score a study with one driver left out at a time, and draw the papers' figures."""
    from gaze_dynamics.jobs.evaluate import evaluate

    summary = evaluate(
        kind,
        study,
        out,
        protocol=protocol,
        model=model,
        labels=label or (),
        windows=window or (),
        overwrite=overwrite,
    )
    warn(*summary["warnings"])
    for lack in dict.fromkeys(summary["lacks"].values()):
        say(f"left out of the report: {lack}", err=True)
    say(f"Report: {out / 'report.html'}")
