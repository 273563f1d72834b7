"""The user's settings file: the car, its cameras, and each stage's parameters."""

from pathlib import Path
from typing import Annotated, Any

from pydantic import Field, StringConstraints

from gaze_dynamics.core.parameters import DriveSide, Parameters, parameter
from gaze_dynamics.dynamics.predictor import PredictorParameters
from gaze_dynamics.dynamics.windower import WindowerParameters
from gaze_dynamics.io.settings import SettingsPath, VideoSource, check_settings, read_settings
from gaze_dynamics.vision.face_parameters import FaceParameters
from gaze_dynamics.vision.mount import Mount
from gaze_dynamics.vision.seat import SeatRegion
from gaze_dynamics.vision.selector import SelectorParameters
from gaze_dynamics.zones.classifier import ZoneParameters

MAX_CAMERAS = 16
# A camera's name becomes part of node and topic names.
CameraName = Annotated[str, StringConstraints(pattern=r"^[A-Za-z](_?[A-Za-z0-9])*$", max_length=64)]


class Camera(Parameters):
    """One cabin camera."""

    source: VideoSource | None = parameter(
        None, "Device, video file or stream for our camera node; unset if a driver publishes it"
    )
    loop: bool = parameter(False, "Play a video file again when it ends")
    video_size: Annotated[str, StringConstraints(pattern=r"^\d+x\d+$")] | None = parameter(
        None, "Size to ask of a device, such as 1280x720"
    )
    frame_rate_hz: float | None = parameter(
        None, "Rate to ask of a device", unit="Hz", low=1, high=1000
    )
    input_format: str | None = parameter(
        None, "Pixel format to ask of a device, such as mjpeg or gray16le"
    )
    topic: str | None = parameter(
        None, "Image or CompressedImage topic, live or in a bag; unset means NAME/image_raw"
    )
    camera_info: SettingsPath | None = parameter(None, "Standard ROS camera calibration file")
    mount: Mount | None = parameter(None, "Where the camera looks from; setting it confirms Front")
    seat_region: SeatRegion | None = parameter(
        None, "Where the driver's face can be in the image; unset follows the drive side"
    )
    time_offset_s: float = parameter(
        0.0, "Added to this camera's stamps", unit="s", low=-4e9, high=4e9
    )


class Config(Parameters):
    """Everything a runner needs. Each stage's block is named after its node."""

    drive_side: DriveSide = parameter("left", "The side of the car where the driver sits")
    cameras: Annotated[dict[CameraName, Camera], Field(min_length=1, max_length=MAX_CAMERAS)] = (
        parameter({"cabin": Camera()}, "The cabin cameras, by name")
    )
    layout: SettingsPath | None = parameter(None, "Cabin layout; unset means the shipped car")
    calibration: SettingsPath | None = parameter(
        None, "File that holds Front; live runners also save it there"
    )
    zone_model: SettingsPath | None = parameter(None, "Random forest from `train zones`")
    maneuver_model: SettingsPath | None = parameter(None, "Replaces the shipped maneuver model")
    face: FaceParameters = FaceParameters()
    perspective_selector: SelectorParameters = SelectorParameters()
    zone_classifier: ZoneParameters = ZoneParameters()
    windower: WindowerParameters = WindowerParameters()
    maneuver_predictor: PredictorParameters = PredictorParameters()

    @property
    def mounts(self) -> dict[str, Mount]:
        return {name: camera.mount for name, camera in self.cameras.items() if camera.mount}

    def changed(self, **settings: Any) -> "Config":
        """A checked copy with some top-level settings replaced."""
        current = {name: getattr(self, name) for name in self.model_fields_set}
        return check_settings(Config, current | settings, "settings")


def load_config(path: Path | str | None = None) -> Config:
    """Read a settings file, or give the defaults. Its paths are relative to its folder."""
    return read_settings(Config, Path(path)) if path else Config()
