"""The user's settings file: the car, its cameras, and each stage's parameters."""

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from pydantic import Field, StringConstraints, create_model, model_validator

from gaze_dynamics.core.mount import Mount
from gaze_dynamics.core.parameters import DriveSide, Parameters, parameter
from gaze_dynamics.io.settings import SettingsPath, check_settings, read_settings
from gaze_dynamics.io.trackers.columns import Columns
from gaze_dynamics.pipeline.clips import ClipSettings
from gaze_dynamics.pipeline.sensors import (
    EYE,
    ROAD,
    Autoware,
    Camera,
    CanBus,
    EyeTracker,
    Lidar,
    Video,
)
from gaze_dynamics.pipeline.stages import STAGES

MAX_CAMERAS = 16
# A camera's name becomes part of node and topic names.
CameraName = Annotated[str, StringConstraints(pattern=r"^[A-Za-z](_?[A-Za-z0-9])*$", max_length=64)]

if TYPE_CHECKING:

    class _StageBlocks(Parameters):
        def __getattr__(self, stage: str) -> Any: ...

else:
    _StageBlocks = create_model(
        "_StageBlocks",
        __base__=Parameters,
        **{name: (stage.settings, stage.settings()) for name, stage in STAGES.items()},
    )


class Config(_StageBlocks):
    """Everything a runner needs. Each stage's block is named after its node."""

    drive_side: DriveSide = parameter("left", "The side of the car where the driver sits")
    cameras: Annotated[dict[CameraName, Camera], Field(min_length=1, max_length=MAX_CAMERAS)] = (
        parameter({"cabin": Camera()}, "The cabin cameras, by name")
    )
    road_camera: Video | None = parameter(None, "Starts the lane node; its name is road")
    eye_camera: Video | None = parameter(None, "Head-worn; starts the pupil node; its name is eye")
    eye_tracker: EyeTracker | None = parameter(None, "Stands in for an eye camera")
    can: CanBus | None = parameter(None, "Starts the vehicle node on CAN frames")
    lidar: Lidar | None = parameter(None, "Starts the surroundings node on point clouds")
    autoware: Autoware | None = parameter(None, "Starts those two nodes on Autoware's topics")
    layout: SettingsPath | None = parameter(None, "Cabin layout; unset means the shipped car")
    calibration: SettingsPath | None = parameter(
        None, "File that holds Front; live runners also save it there"
    )
    zone_model: SettingsPath | None = parameter(None, "From `calibrate` or `train zones`")
    maneuver_model: SettingsPath | None = parameter(None, "Replaces the shipped maneuver model")
    event_model: SettingsPath | None = parameter(None, "Replaces the shipped eye-event model")
    task_model: SettingsPath | None = parameter(None, "Replaces the shipped task model")
    takeover_model: SettingsPath | None = parameter(None, "Times from `train takeover`")
    clips: ClipSettings = parameter(ClipSettings(), "Video of each alert, among recorded results")

    @model_validator(mode="after")
    def _distinct_sensors(self) -> "Config":
        if self.eye_camera and self.eye_tracker:
            raise ValueError("set eye_camera or eye_tracker, not both")
        for name, other in ((ROAD, self.road_camera), (EYE, self.eye_camera)):
            if other and name in self.cameras:
                raise ValueError(f"a cabin camera cannot be named {name} beside {name}_camera")
        return self

    @property
    def videos(self) -> dict[str, Video]:
        """Every camera by name: the cabin's, then the road and eye cameras if they are set."""
        others = {ROAD: self.road_camera, EYE: self.eye_camera}
        return {**self.cameras, **{name: video for name, video in others.items() if video}}

    def with_video(self, name: str, video: Video) -> "Config":
        """Return a copy with this camera's settings. `name` is a cabin camera, `road` or `eye`."""
        if name in self.cameras:
            return self.changed(cameras=self.cameras | {name: video})
        return self.changed(**{f"{name}_camera": video})

    def with_sensor(self, block: str, values: Mapping[str, Any]) -> "Config":
        """A copy with that block set, and `values` over what it held."""
        return self.changed(**{block: {**dict(getattr(self, block) or {}), **values}})

    @property
    def eye_sensor(self) -> str:
        """The name of whichever of the two blocks is set, if any."""
        return next((name for name in ("eye_camera", "eye_tracker") if getattr(self, name)), "")

    @property
    def gaze_columns(self) -> Columns | None:
        return self.eye_tracker.columns if self.eye_tracker else None

    @property
    def mounts(self) -> dict[str, Mount]:
        return {name: camera.mount for name, camera in self.cameras.items() if camera.mount}

    def changed(self, **settings: Any) -> "Config":
        """A checked copy with some top-level settings replaced."""
        current = {name: getattr(self, name) for name in self.model_fields_set}
        return check_settings(Config, current | settings, "settings")


Settings = Config | Mapping[str, Any] | Path | str | None


def load_config(settings: Settings = None) -> Config:
    """The settings of a YAML file or of a dict with the same keys; the defaults without either.

    A file's paths are relative to its folder, and a dict's to the working folder.
    """
    if isinstance(settings, Config):
        return settings
    if isinstance(settings, Mapping):
        return check_settings(Config, dict(settings), "settings")
    return read_settings(Config, Path(settings)) if settings else Config()
