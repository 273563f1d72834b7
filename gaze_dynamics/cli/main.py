"""The command line. Each command imports its job when it runs, so that `--help` is instant."""

import sys
from typing import Annotated

import typer

from gaze_dynamics.cli.analyze import analyze
from gaze_dynamics.cli.batch import batch
from gaze_dynamics.cli.calibrate import calibrate
from gaze_dynamics.cli.demo import demo
from gaze_dynamics.cli.doctor import doctor
from gaze_dynamics.cli.download import download
from gaze_dynamics.cli.evaluate import evaluate
from gaze_dynamics.cli.mine import mine
from gaze_dynamics.cli.run import run
from gaze_dynamics.cli.terminal import say
from gaze_dynamics.cli.train import train
from gaze_dynamics.core.errors import InputError
from gaze_dynamics.core.host import own_process
from gaze_dynamics.core.text import printable, without_passwords

app = typer.Typer(
    help="Where the driver looks, what they are about to do, and whether they can take over.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
app.add_typer(train, name="train")
app.command()(calibrate)
app.command()(evaluate)
app.command()(batch)
app.command()(mine)
app.command()(doctor)
app.command()(download)
app.command()(analyze)
app.command()(run)
app.command()(demo)


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        say(f"gaze-dynamics {version('gaze-dynamics')}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    pass


def main() -> None:
    from gaze_dynamics.io.interrupts import outliving_the_terminal, unwind_on_stop_signals

    own_process()
    unwind_on_stop_signals()
    try:
        with outliving_the_terminal():
            app()
    except InputError as error:
        sys.exit(printable(f"error: {error}"))
    except OSError as error:
        cause = f"{error.filename}: {error.strerror}" if error.filename else error
        sys.exit(printable(without_passwords(f"error: {cause}")))
