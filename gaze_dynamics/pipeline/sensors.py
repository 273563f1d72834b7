"""The settings of each sensor: where its data comes from, and on which clock."""

from pathlib import Path
from typing import Annotated

from pydantic import AfterValidator, StringConstraints, ValidationInfo

from gaze_dynamics.core.mount import Mount
from gaze_dynamics.core.orientation import Orientation
from gaze_dynamics.core.parameters import Parameters, parameter
from gaze_dynamics.io.settings import SettingsPath, VideoSource, beside_file
from gaze_dynamics.io.trackers.columns import Columns
from gaze_dynamics.vision.face.seat import SeatRegion

ROAD, EYE = "road", "eye"  # the names of the two cameras that do not film the cabin


def _name_or_file(vehicle: str, info: ValidationInfo) -> str:
    return vehicle if vehicle.isidentifier() else str(beside_file(Path(vehicle), info))


class Sensor(Parameters):
    time_offset_s: float = parameter(
        0.0, "Added to this sensor's stamps", unit="s", low=-4e9, high=4e9
    )


class Video(Sensor):
    """Any camera."""

    source: VideoSource | None = parameter(
        None, "Device, video file or stream for our camera node; unset if a driver publishes it"
    )
    loop: bool = parameter(False, "Play a video file again when it ends")
    video_size: Annotated[str, StringConstraints(pattern=r"^\d+x\d+$")] | None = parameter(
        None, "Size to ask of a device, such as 1280x720"
    )
    frame_rate_hz: float | None = parameter(
        None,
        "Rate to ask of a device, or the rate of a raw stream such as an .hevc file",
        unit="Hz",
        low=1,
        high=1000,
    )
    input_format: str | None = parameter(
        None, "Pixel format to ask of a device, such as mjpeg or gray16le"
    )
    topic: str | None = parameter(
        None, "Image or CompressedImage topic, live or in a bag; unset means NAME/image_raw"
    )
    camera_info: SettingsPath | None = parameter(
        None, "Calibration file: ROS, Kalibr or OpenCV YAML"
    )


class Camera(Video):
    """One cabin camera."""

    mount: Mount | None = parameter(None, "Where the camera looks from; setting it confirms Front")
    mirrored: bool = parameter(
        False, "Whether its pictures are flipped left to right, as a selfie's or a mirror's are"
    )
    seat_region: SeatRegion | None = parameter(
        None,
        "Where the driver's face can be in the image as it arrives; unset follows the drive side",
    )

    @property
    def orientation(self) -> Orientation:
        return Orientation(self.mount.turns if self.mount else 0, self.mirrored)


class EyeTracker(Sensor):
    """Gaze from a tracker of the user's own, as a file or as a topic."""

    topic: str = parameter("eye/gaze_sample", "GazeSample topic")
    columns: Columns | None = parameter(None, "What a table of no known format holds where")


class CanBus(Sensor):
    """A CAN bus, with the files that turn its frames into the vehicle's state."""

    dbc: SettingsPath = parameter(..., "The bus's DBC file")
    vehicle: Annotated[str, AfterValidator(_name_or_file)] = parameter(
        ..., "Which signals to read: a vehicle file, or a shipped name such as rav4"
    )
    topic: str = parameter("from_can_bus", "Classic or FD frames")


class Lidar(Sensor):
    """A LIDAR, whose sweeps the surroundings stage reads."""

    topic: str = parameter("points", "PointCloud2 topic")


class Autoware(Sensor):
    """Its reports are used unless `can` is set, and its objects unless `lidar` is."""

    status_namespace: str = parameter("/vehicle/status", "Where the four vehicle reports are")
    objects_topic: str = parameter(
        "/perception/object_recognition/objects", "PredictedObjects topic"
    )
