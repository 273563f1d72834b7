"""A job's settings: the file, under the command's options."""

from pathlib import Path

from gaze_dynamics.core.errors import InputError
from gaze_dynamics.core.parameters import DriveSide
from gaze_dynamics.pipeline.config import Config, load_config

_MISSED_SAMPLES = 1.4
_SLOWEST_S = 2.0


def patient_enough(config: Config, interval_s: float) -> Config:
    """Lengthen default timeouts that would take each step of a slow recording for a dropout."""
    needed_s = _MISSED_SAMPLES * min(interval_s, _SLOWEST_S)
    for name in ("zone_classifier", "driver_state"):
        block = getattr(config, name)
        if needed_s > block.timeout_s and "timeout_s" not in block.model_fields_set:
            config = config.changed(**{name: block.model_copy(update={"timeout_s": needed_s})})
    return config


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
    return settings.with_sensor("can", given) if given else settings
