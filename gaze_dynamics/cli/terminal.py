"""Prints the commands' output safely, since a name from a file may hold control codes."""

from collections.abc import Mapping

import typer

from gaze_dynamics.core.text import printable


def say(*lines: object, err: bool = False) -> None:
    for line in lines:
        typer.echo(printable(str(line)), err=err)


def warn(*warnings: str) -> None:
    from tqdm import tqdm

    with tqdm.external_write_mode():
        say(*(f"warning: {warning}" for warning in warnings), err=True)


def listed(counts: Mapping[str, int]) -> str:
    return ", ".join(f"{label} {count}" for label, count in counts.items())
