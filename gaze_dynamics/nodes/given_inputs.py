"""The inputs of `run` and `calibrate`: live sources for the cameras, or files to play."""

from pathlib import Path

from gaze_dynamics.core.errors import InputError
from gaze_dynamics.core.roles import Role
from gaze_dynamics.core.urls import public_name
from gaze_dynamics.io.media.video import VideoReader, is_live
from gaze_dynamics.jobs.recording.cameras import with_cameras
from gaze_dynamics.jobs.recording.open import with_role
from gaze_dynamics.pipeline.config import Config


def sort_inputs(config: Config, inputs: list[str], role: Role) -> tuple[Config, list[Path]]:
    """The settings with live inputs as their cameras' sources, or else the files to play."""
    if not inputs:
        cameras = config.videos.values()
        files = [Path(c.source) for c in cameras if c.source and not (c.loop or is_live(c.source))]
        live = config.can or config.lidar or config.autoware or config.eye_tracker
        return config, [] if live or len(files) < len(cameras) else files
    files = [Path(source) for source in inputs if not is_live(source)]
    if len(files) == len(inputs):
        return config, files
    if files:
        raise InputError(f"{files[0]}: a file cannot be played beside a device or a stream")
    config = with_role(config, role)
    names: list[str] = [role]
    if role == "cabin":
        config = with_cameras(config, len(inputs))
        names = list(config.cameras)
    if extra := inputs[len(names) :]:
        known = ", ".join(names)
        raise InputError(f"{public_name(extra[0])}: no camera is left; the settings have {known}")
    for device in (source for source in inputs if "://" not in source):
        VideoReader(device).close()  # one in the settings is waited for; this may be a typing slip
    for name, source in zip(names, inputs, strict=False):
        config = config.with_video(name, config.videos[name].model_copy(update={"source": source}))
    return config, []
