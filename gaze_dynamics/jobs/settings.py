"""A job's settings: the settings file, the command's options, and defaults suited to the input."""

from pathlib import Path

from gaze_dynamics.core.errors import InputError
from gaze_dynamics.core.parameters import DriveSide
from gaze_dynamics.pipeline.config import Config, Settings, load_config

_MISSED_SAMPLES = 1.4
_SLOWEST_S = 2.0


def for_slow_recording(config: Config, interval_s: float) -> Config:
    """Lengthen the default timeouts if the recording is so slow that each step exceeds them."""
    needed_s = _MISSED_SAMPLES * min(interval_s, _SLOWEST_S)
    for name in ("zone_classifier", "driver_state"):
        if needed_s > getattr(config, name).timeout_s:
            config = unless_set(config, name, "timeout_s", needed_s)
    return config


def for_normalised_gaze(config: Config) -> Config:
    """Set the field's width to 1, since normalised gaze is in fractions of the field of view."""
    return unless_set(config, "eye_events", "field_width", 1.0)


def unless_set(config: Config, name: str, key: str, value: float) -> Config:
    """`config`, with `key` of the block `name` set to `value` unless the user has set it."""
    block = getattr(config, name)
    if key in block.model_fields_set:
        return config
    return config.changed(**{name: block.model_copy(update={key: value})})


def run_settings(
    config: Settings,
    drive_side: DriveSide | None = None,
    vehicle: Path | str | None = None,
    dbc: Path | str | None = None,
) -> Config:
    """Load the settings, and apply the arguments that override them."""
    settings = load_config(config)
    if drive_side:
        settings = settings.changed(drive_side=drive_side)
    given = {key: str(value) for key, value in (("vehicle", vehicle), ("dbc", dbc)) if value}
    if len(given) == 1 and not settings.can:
        raise InputError("--vehicle and --dbc go together")
    return settings.with_sensor("can", given) if given else settings


def with_clips(config: Config, clips_mb: float | str | None, record: object) -> Config:
    """The settings, with the budget for clips that an argument gives."""
    if clips_mb is None:
        return config
    config = config.with_sensor("clips", {"budget_mb": clips_mb})
    if config.clips.budget_mb and not record:
        raise InputError("clips are kept among the results, so also name a folder to record in")
    return config
