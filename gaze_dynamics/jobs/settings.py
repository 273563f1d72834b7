"""A job's settings: the file, under the command's options."""

from pathlib import Path

from gaze_dynamics.core.errors import InputError
from gaze_dynamics.core.parameters import DriveSide
from gaze_dynamics.pipeline.config import Config, load_config


def run_settings(
    config: Config | Path | str | None,
    drive_side: DriveSide | None = None,
    vehicle: Path | str | None = None,
    dbc: Path | str | None = None,
) -> Config:
    settings = config if isinstance(config, Config) else load_config(config)
    if drive_side:
        settings = settings.changed(drive_side=drive_side)
    given = {key: str(value) for key, value in (("vehicle", vehicle), ("dbc", dbc)) if value}
    if len(given) == 1 and not settings.can:
        raise InputError("--vehicle and --dbc go together")
    return settings.changed(can=dict(settings.can or {}) | given) if given else settings
