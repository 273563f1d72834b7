"""`gaze-dynamics train`."""

import json
from pathlib import Path
from typing import Annotated, Literal

import typer

from gaze_dynamics.cli.options import ModelOut, Overwrite
from gaze_dynamics.cli.terminal import listed, say, warn
from gaze_dynamics.core.errors import InputError

train = typer.Typer(help="Fit a model.", no_args_is_help=True, rich_markup_mode=None)
Study = Annotated[Path, typer.Argument(metavar="STUDY", help="The study's manifest, in YAML.")]
Labels = Annotated[
    list[str] | None,
    typer.Option("--label", metavar="NAME", help="Learn only these; give it once for each."),
]


def _show_model(out: Path, setting: str) -> None:
    say(f"Model: {out}. To use it, name it as `{setting}` in the settings.")


@train.command()
def zones(
    recordings: Annotated[
        list[Path],
        typer.Argument(
            metavar="STUDY | RESULTS LABELS...",
            help="A study; or pairs of a folder from `analyze` and its table of start,end,zone.",
        ),
    ],
    out: ModelOut,
    method: Annotated[
        Literal["blend", "paper"], typer.Option(help="`paper` is the random forest alone.")
    ] = "blend",
    overwrite: Overwrite = False,
) -> None:
    """Fit the gaze zones to labelled recordings."""
    from gaze_dynamics.io.study import STUDY_SUFFIXES
    from gaze_dynamics.jobs.train_zones import train_zones

    is_study = len(recordings) == 1 and recordings[0].suffix.lower() in STUDY_SUFFIXES
    if len(recordings) % 2 and not is_study:
        raise InputError(f"{recordings[-1]}: give each results folder with its table of labels")
    given = recordings[0] if is_study else zip(recordings[::2], recordings[1::2], strict=True)
    frames = train_zones(given, out, method=method, overwrite=overwrite, warn=warn)
    say(f"Frames: {listed(frames)}")
    _show_model(out, "zone_model")


@train.command()
def maneuver(
    study: Study,
    out: ModelOut,
    labels: Labels = None,
    false_alarms: Annotated[
        float, typer.Option(min=0.1, max=1000, help="Target number of false alarms an hour.")
    ] = 20.0,
    overwrite: Overwrite = False,
) -> None:
    """Fit the forecast of lane changes, turns or any other maneuvers."""
    from gaze_dynamics.jobs.train_maneuver import train_maneuver

    card = train_maneuver(
        study, out, labels=labels or (), false_per_hour=false_alarms, overwrite=overwrite, warn=warn
    )
    say(f"Maneuvers in {card['hours']:g} h: {listed(card['examples'])}")
    _show_model(out, "maneuver_model")


@train.command()
def task(
    study: Study,
    out: ModelOut,
    labels: Labels = None,
    method: Annotated[
        Literal["patterns", "paper"], typer.Option(help="`paper` is the 90 features and the SVM.")
    ] = "patterns",
    overwrite: Overwrite = False,
) -> None:
    """Fit secondary tasks, such as phone use, to eye movements."""
    from gaze_dynamics.jobs.train_task import train_task

    card = train_task(
        study, out, labels=labels or (), method=method, overwrite=overwrite, warn=warn
    )
    say(f"Seconds: {listed(card['seconds'])}")
    _show_model(out, "task_model")


@train.command()
def takeover(
    tables: Annotated[
        list[Path], typer.Argument(metavar="TABLE...", help="The takeovers.csv of each drive.")
    ],
    out: ModelOut,
    overwrite: Overwrite = False,
) -> None:
    """Fit the takeover times to your own drivers."""
    from gaze_dynamics.jobs.train_takeover import train_takeover

    times = train_takeover(tables, out, overwrite=overwrite, warn=warn)
    say(*json.dumps(times, indent=2).splitlines())
    _show_model(out, "takeover_model")
