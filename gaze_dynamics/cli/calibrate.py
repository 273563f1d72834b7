"""`gaze-dynamics calibrate`."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from gaze_dynamics.cli.options import DriveSide, FrameRate, Overwrite, Settings
from gaze_dynamics.cli.terminal import say, warn
from gaze_dynamics.core.errors import InputError
from gaze_dynamics.nodes import require_ros


def calibrate(
    out: Annotated[Path, typer.Option(metavar="DIR", help="Folder for the car's settings.")],
    inputs: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[INPUT...]",
            help="Devices or streams; none means the settings' cameras. With --labels, videos "
            "or a bag.",
        ),
    ] = None,
    labels: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A recording's table of start,end,zone.")
    ] = None,
    config: Settings = None,
    drive_side: DriveSide = None,
    frame_rate: FrameRate = None,
    zone: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="Live: zones to replace the usual six; repeatable."),
    ] = None,
    reaction: Annotated[
        float | None, typer.Option(metavar="S", help="Live: time to read and turn; 2 if unset.")
    ] = None,
    hold: Annotated[
        float | None, typer.Option(metavar="S", help="Live: time to hold a look; 2 if unset.")
    ] = None,
    method: Annotated[
        Literal["blend", "paper"], typer.Option(help="The zone model; paper is a random forest.")
    ] = "blend",
    overwrite: Overwrite = False,
    namespace: Annotated[str, typer.Option(help="Live: ROS namespace of the topics.")] = "",
) -> None:
    """Fit the camera mounts, the cabin and the zones in a guided minute in the parked car."""
    times = {"reaction_s": reaction, "hold_s": hold}
    pace = {key: value for key, value in times.items() if value is not None}
    shared: dict[str, Any] = {
        "config": config,
        "drive_side": drive_side,
        "frame_rate_hz": frame_rate,
        "method": method,
        "overwrite": overwrite,
    }
    if labels and (zone or pace or namespace):
        raise InputError(
            "--zone, --reaction, --hold and --namespace are for live use, not --labels"
        )
    if labels:
        from gaze_dynamics.jobs.calibrate import calibrate

        summary = calibrate(inputs or [], labels, out, **shared)
    else:
        if recording := next((name for name in inputs or [] if Path(name).is_file()), None):
            raise InputError(f"{recording}: a recording needs --labels, a table of start,end,zone")
        require_ros()
        from gaze_dynamics.io.settings import check_settings
        from gaze_dynamics.nodes.calibrate import calibrate_live
        from gaze_dynamics.zones.guided.guide import Pace

        shared |= {"pace": check_settings(Pace, pace, "options"), "namespace": namespace}
        summary = calibrate_live(inputs or [], out, zones=zone or [], **shared)
    warn(*summary["warnings"])
    say(*_findings(summary))
    say(f"Use it with --config {out / 'settings.yaml'}")


def _findings(summary: dict[str, Any]) -> Iterator[str]:
    for name, mount in summary["mounts"].items():
        angles = ", ".join(f"{key.removesuffix('_deg')} {deg:.0f}" for key, deg in mount.items())
        yield f"Camera {name}, in degrees: {angles}"
    yield "Frames given the right zone, in looks held out of the fit:"
    recalls = {name: zone["held_out_recall"] for name, zone in summary["zones"].items()}
    for name, recall in recalls.items():
        yield f"  {name:18}{'not checked: only one look' if recall is None else f'{recall:4.0%}'}"
    for pair in summary["confused"]:
        yield f"Cannot tell {pair['zone']} from {pair['read_as']} in {pair['share']:.0%} of frames."
    if not summary["confused"] and None not in recalls.values():
        yield "Every zone can be told from the others."
